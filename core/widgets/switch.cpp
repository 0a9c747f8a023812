#include "switch.h"

#include "paint.h"

namespace graft {

Switch::Switch(const QString &accessibleName, bool isOn)
{
    setAccessibleName(accessibleName);
    setChecked(isOn);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void Switch::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setOpacity(isEnabled() ? 1 : 0.45);
    if (hasFocus())
        paintBox(painter, rect(), 12, {}, Ink::Accent);
    const QRectF track = QRectF(rect()).adjusted(2, 2, -2, -2);
    paintBox(painter, track, 10, isChecked() ? Ink::Accent : Ink::Selected,
             isChecked() ? Ink::Accent : Ink::Line);
    paintBox(painter, {isChecked() ? track.right() - 17 : track.left() + 3, track.top() + 3, 14, 14}, 7,
             isChecked() ? Ink::OnAccent : Ink::Muted);
}

} // namespace graft
