#pragma once

#include <QWidget>

namespace graft {

class Button;
class LinesView;

/// Call it before a widget grows: a transcript that follows its tail would carry what is being read off the
/// top.
void holdTranscriptAround(QWidget *widget);

/// Shows some of a view's lines, with a button for the rest. The wheel goes to whatever scrolls around it.
class Expander : public QWidget
{
    Q_OBJECT

public:
    Expander(LinesView *view, int collapsedLines);

    bool isExpanded() const { return m_isExpanded; }
    /// Offers to expand even if the view's lines all fit, for an owner that then gives it more.
    void setHasMore(bool hasMore);

Q_SIGNALS:
    void toggled();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void toggle();
    void refresh();

    LinesView *m_view;
    Button *m_button;
    int m_collapsedLines;
    bool m_isExpanded = false;
    bool m_hasMore = false;
};

} // namespace graft
