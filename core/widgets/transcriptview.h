#pragma once

#include "client/navigation.h"
#include "transcriptitem.h"

#include <QAbstractScrollArea>
#include <QTimer>
#include <QVariantAnimation>
#include <memory>
#include <optional>

class QMenu;

namespace graft {

namespace markdown {
class Document;
}

namespace transcript {
class Rows;
class Arranger;
class Selection;
class Finder;
class ActionStrip;
struct Item;
struct Row;
} // namespace transcript

class Button;

/// A conversation of any length. Only what is near the viewport is parsed, laid out or made into widgets,
/// and changes show together on the next frame, so every call here is cheap. It follows the tail while
/// scrolled to the bottom, and otherwise holds its place. Calls with an unknown id do nothing.
class TranscriptView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    static constexpr int columnWidth = 740;

    explicit TranscriptView(QWidget *parent = nullptr);
    ~TranscriptView() override;

    /// If the id is in use, that item is replaced where it stands.
    void append(const std::string &id, TranscriptItem item);
    /// Like append, but a new item goes before the item `before`, if there is one.
    void insert(const std::string &id, TranscriptItem item, const std::string &before);
    void remove(const std::string &id);
    void clear();
    bool contains(const std::string &id) const;

    void appendText(const std::string &id, std::string_view delta);
    /// Text that only adds to the present text costs no more than appendText.
    void setText(const std::string &id, std::string_view text);
    /// Ends a run of appends, which resolves links whose definitions came later.
    void finish(const std::string &id);

    /// The card's widget if it exists just now, to update in place.
    QWidget *cardWidget(const std::string &id) const;
    /// Drops the card's widget, so that its factory runs again. The card itself may call this.
    void remakeCard(const std::string &id);

    /// Keeps room under the item for buttons, which show while it is hovered or current. Empty for none.
    void setActions(const std::string &id, TranscriptItem::Actions actions);
    /// Has a screen reader speak the item, as when an answer is finished or a turn has failed.
    void announce(const std::string &id);

    /// Marks every match of the text, in any case. Empty for none.
    void setHighlight(const QString &text);
    /// How often the highlighted text is in the item as it is shown, or in a card's plain text.
    int matchCount(const std::string &id) const;
    /// Brings a match into view and makes it stand out. `index` counts from 0 in the item, and one past the
    /// end means the last. With no match there, the item itself is shown.
    void showMatch(const std::string &id, int index);
    /// Tints the item for a moment.
    void flash(const std::string &id);

    /// Puts the item at the top of the viewport.
    void scrollTo(const std::string &id);
    void scrollToEnd();
    /// Stops following the tail, as when a card is about to grow under the reader's eyes.
    void holdPlace();
    bool isFollowing() const;
    /// While there is more below than the view holds, its end is not followed and the jump button stays.
    void setHasMoreBelow(bool hasMore);
    /// The item at the top of the viewport; empty if there is none.
    std::string topId() const;
    /// The item that was last clicked or reached with the keyboard; empty if there is none.
    std::string currentId() const;

    void selectAll();
    QString selectedText() const;
    /// All of the text as it is shown. It parses every item.
    QString plainText() const;

    /// How many rows have been laid out so far: the measure of the view's work.
    qint64 layoutCount() const;

Q_SIGNALS:
    /// The first item has come into view: the time to insert older ones.
    void reachedTop();
    /// The last item has come into view: the time to append newer ones.
    void reachedBottom();
    /// The user asked for the very end, with the jump button or the End key. The view has gone to its own.
    void endRequested();
    /// A path in inline code, or a link to a file, was clicked. Web and mail links open by themselves.
    void fileActivated(const graft::FileLocation &location);

protected:
    bool viewportEvent(QEvent *event) override;
    void changeEvent(QEvent *event) override;
    void showEvent(QShowEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void scrollContentsBy(int dx, int dy) override;
    void focusOutEvent(QFocusEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;

private:
    void editText(const std::string &id, const std::function<void(markdown::Document &)> &edit);
    void scheduleFrame();
    void showFrame();
    void showActions();
    void paintRow(QPainter &painter, transcript::Row &row);
    QRect columnRect() const;

    void jumpToEnd();
    bool moveByKey(const QKeyEvent &event);
    void moveToItem(bool isForward);
    void addItemEntries(QMenu &menu, transcript::Item &item, bool listsContents);
    void openLink(const QString &link);
    bool shiftTable(transcript::Row *row, int distance);
    void dragSelection();
    void endDrag();
    void copyCode(const transcript::Row &row);
    void copySelection();

    std::unique_ptr<transcript::Rows> m_rows;
    std::unique_ptr<transcript::Arranger> m_arranger;
    std::unique_ptr<transcript::Selection> m_selection;
    std::unique_ptr<transcript::Finder> m_finder;
    transcript::ActionStrip *m_strip;
    Button *m_jumpButton;
    QTimer m_frameTimer;
    QTimer m_dragTimer;
    QTimer m_copiedTimer;
    const transcript::Row *m_copiedRow = nullptr; ///< Only compared, since it may have gone.
    QVariantAnimation m_flash;
    std::string m_flashedId;
    std::optional<QPoint> m_hover;
    std::optional<QPoint> m_press;
    QPoint m_dragPosition;
    bool m_isDraggingTable = false;
    bool m_isShowingFrame = false;
    bool m_wasAtTop = false;
    bool m_wasAtBottom = false;
    bool m_showsCurrent = false; ///< Since the keyboard was last to choose it.
};

} // namespace graft
