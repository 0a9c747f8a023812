#include "meter.h"

#include "paint.h"

namespace graft {

Meter::Meter()
{
    setFixedHeight(5);
}

void Meter::setShare(double share, Ink ink)
{
    share = std::clamp(share, 0.0, 1.0);
    if (share != m_share || ink != m_ink)
        update();
    m_share = share;
    m_ink = ink;
    setAccessibleDescription(Tr::tr("%1%").arg(qRound(100 * m_share)));
}

void Meter::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    paintBox(painter, rect(), height() / 2.0, Ink::Line);
    painter.setClipRect(0, 0, qCeil(width() * m_share), height());
    paintBox(painter, rect(), height() / 2.0, m_ink);
}

} // namespace graft
