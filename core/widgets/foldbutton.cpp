#include "foldbutton.h"

#include "paint.h"

namespace graft {

FoldButton::FoldButton(QString heading, QString detail, bool isOpen)
    : m_heading(std::move(heading))
    , m_detail(std::move(detail))
{
    setAccessibleName((m_heading + ' ' + m_detail).trimmed());
    setCheckable(true);
    setChecked(isOpen);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
}

void FoldButton::paintEvent(QPaintEvent *)
{
    constexpr int chevronSize = 12;
    QPainter painter(this);
    if (hasFocus())
        paintBox(painter, rect(), controlRadius, Ink::Selected);
    themeIcon(isChecked() ? "chevron-down" : "chevron-right")
        .paint(&painter, -1, (height() - chevronSize) / 2, chevronSize, chevronSize);
    QRect room = rect().adjusted(indent, 0, 0, 0);
    if (!m_heading.isEmpty()) {
        painter.setFont(themeFont(Face::Medium));
        painter.setPen(themeColor(Ink::Text));
        painter.drawText(room, Qt::AlignVCenter, m_heading);
        room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(m_heading) + 8);
    }
    painter.setFont(themeFont(Face::Body));
    painter.setPen(themeColor(Ink::Muted));
    painter.drawText(room, Qt::AlignVCenter, m_detail);
}

} // namespace graft
