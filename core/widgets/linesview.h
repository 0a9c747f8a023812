#pragma once

#include "theme.h"

#include <QAbstractScrollArea>
#include <QTextLayout>

namespace graft {

/// Behind a match of a search.
QColor matchColor(bool isCurrent);

/// Selectable monospace lines, of which only the visible ones are laid out. It asks for the height of its
/// lines, up to a limit, and scrolls beyond that.
class LinesView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    /// The most lines that it asks room for.
    void setMaximumLines(int lines);
    int rowCount() const { return lineCount(); }
    QString selectedText() const;
    QString text() const;

    /// Marks every match of the text, in any case. Empty for none.
    void setHighlight(const QString &text);
    int matchCount() const { return int(matches().size()); }
    /// Scrolls to a match, counted from 0, and makes it stand out. Out of range, none does.
    void showMatch(int index);
    /// Scrolls so that the line, counted from 0, is in the upper part of the view.
    void showLine(int line);

    /// Runs something that replaces the lines, and puts the scroll and the selection back.
    void keepingPlace(const std::function<void()> &replace);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void linesChanged();

protected:
    using Formats = QList<QTextLayout::FormatRange>;

    LinesView(int maximumLines, QWidget *parent);

    virtual int lineCount() const = 0;
    virtual QString lineText(int line) const = 0;
    virtual Formats lineFormats(int line) = 0;
    /// Whether to stay at the end, when already there, as lines arrive.
    virtual bool followsTail() const { return false; }
    /// Whether it is the rest of the line above, so that no line break is copied between them.
    virtual bool continuesLine(int /*line*/) const { return false; }
    /// Paints the line's background and gutter.
    virtual void paintBehind(QPainter &, int /*line*/, const QRect &) {}

    static QTextLayout::FormatRange inked(int start, int length, Ink ink);

    /// No fewer columns than the character takes on screen.
    static int columnsOf(QChar character);
    /// How many fit beside a gutter and a scroll bar.
    int columnsBeside(int gutterWidth) const;
    int topLine() const;
    void setTopLine(int line);

    /// Call one of these after any change.
    void linesReplaced(int gutterWidth = 0);
    /// `dropped` lines have gone from the start, and those from `firstChanged` on are new.
    void linesAppended(int dropped, int firstChanged);

    void changeEvent(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    using Place = std::pair<int, int>; // line, column

    QString textBetween(Place from, Place to) const;
    qreal columnWidth() const;
    std::vector<int> matchesIn(const QString &text) const;
    std::vector<Place> matches() const;
    void updateScrollBars();
    void layOut(QTextLayout &layout) const;
    int lineHeight() const;
    int textLeft() const;
    Place placeAt(QPoint position) const;

    int m_maximumLines;
    int m_gutterWidth = 0;
    int m_widestLine = 0; ///< In columns.
    Place m_selectionStart;
    Place m_selectionEnd;
    QString m_highlight;
    std::optional<Place> m_match;
};

} // namespace graft
