#include "boundedscroll.h"

#include <QEvent>

namespace graft {

BoundedScroll::BoundedScroll(QWidget *content)
{
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMaximumHeight(0);
}

bool BoundedScroll::event(QEvent *event)
{
    if (event->type() == QEvent::LayoutRequest)
        fit();
    return QScrollArea::event(event);
}

void BoundedScroll::resizeEvent(QResizeEvent *event)
{
    QScrollArea::resizeEvent(event);
    fit();
}

void BoundedScroll::fit()
{
    const QWidget *content = widget();
    const int wanted =
        content->hasHeightForWidth() ? content->heightForWidth(width()) : content->sizeHint().height();
    const int most = std::clamp(wanted, 0, window()->height() * 2 / 5);
    setMinimumHeight(std::min(most, 4 * fontMetrics().height()));
    setMaximumHeight(most);
}

} // namespace graft
