#include "expander.h"

#include "button.h"
#include "layouts.h"
#include "linesview.h"
#include "transcriptview.h"

#include <QWheelEvent>

namespace graft {

void holdTranscriptAround(QWidget *widget)
{
    for (QWidget *around = widget; around; around = around->parentWidget()) {
        if (auto *transcript = qobject_cast<TranscriptView *>(around))
            transcript->holdPlace();
    }
}

Expander::Expander(LinesView *view, int collapsedLines)
    : m_view(view)
    , m_button(new Button({}, Button::Flat))
    , m_collapsedLines(collapsedLines)
{
    setLayout(column({view, m_button}, 0));
    view->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view->viewport()->installEventFilter(this);
    connect(view, &LinesView::linesChanged, this, &Expander::refresh);
    connect(m_button, &Button::clicked, this, &Expander::toggle);
    refresh();
}

void Expander::setHasMore(bool hasMore)
{
    m_hasMore = hasMore;
    refresh();
}

bool Expander::eventFilter(QObject *, QEvent *event)
{
    if (event->type() != QEvent::Wheel)
        return false;
    const QPoint turn = static_cast<QWheelEvent *>(event)->angleDelta();
    event->ignore();
    return std::abs(turn.y()) >= std::abs(turn.x());
}

void Expander::toggle()
{
    if (!m_isExpanded)
        holdTranscriptAround(this);
    m_isExpanded = !m_isExpanded;
    Q_EMIT toggled();
    refresh();
}

void Expander::refresh()
{
    // The button takes the room of two lines, so it never hides fewer.
    const int hidden = std::max(0, m_view->rowCount() - m_collapsedLines);
    const bool isLong = m_hasMore || hidden > 2;
    m_view->setMaximumLines(isLong && !m_isExpanded ? m_collapsedLines : m_view->rowCount());
    m_button->setText(m_isExpanded ? Tr::tr("Show less")
                      : m_hasMore  ? Tr::tr("Show all")
                                   : Tr::tr("Show %n more lines", nullptr, hidden));
    m_button->setVisible(isLong);
}

} // namespace graft
