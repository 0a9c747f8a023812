#include "button.h"

#include "paint.h"

#include <QMenu>
#include <QScreen>
#include <QShortcut>
#include <QStyleOption>

namespace graft {
namespace {

constexpr int buttonIcon = 14;
constexpr int buttonGap = 5;

} // namespace

Button::Button(const QString &text, Kind kind, QWidget *parent)
    : QPushButton(text, parent)
{
    setKind(kind);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(this, &QPushButton::clicked, this, &Button::openDropdown);
}

void Button::setKind(Kind kind)
{
    m_kind = kind;
    setFont(themeFont(kind == Flat ? Face::Body : Face::Medium));
    updateGeometry();
    update();
}

void Button::setHint(const QString &hint)
{
    m_hint = hint;
    updateGeometry();
    setAlignedLeft(true);
}

void Button::setKey(const QKeySequence &key)
{
    (new QShortcut(key, this, this, &Button::click))->setAutoRepeat(false);
    setHint(key.toString(QKeySequence::NativeText).replace('+', ' '));
}

void Button::setAlignedLeft(bool isAlignedLeft)
{
    m_isAlignedLeft = isAlignedLeft;
    update();
}

void Button::setDropdown(std::function<void(QMenu &)> fill)
{
    m_fillMenu = std::move(fill);
    updateGeometry();
    update();
}

void Button::openDropdown()
{
    if (!m_fillMenu)
        return;
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    try {
        m_fillMenu(*menu);
    } catch (const std::exception &error) {
        menu->addAction(qs(error.what()))->setEnabled(false);
    }
    const int menuHeight = menu->sizeHint().height();
    const QPoint below = mapToGlobal(QPoint(0, height() + 4));
    const bool fits = below.y() + menuHeight <= screen()->availableGeometry().bottom();
    menu->popup(fits ? below : mapToGlobal(QPoint(0, -menuHeight - 4)));
}

int Button::padding() const
{
    if (text().isEmpty())
        return m_kind == Flat ? 7 : 9;
    return m_kind == Flat ? 7 : 13;
}

QSize Button::sizeHint() const
{
    int width = 2 * padding() + qCeil(QFontMetricsF(font()).horizontalAdvance(text()));
    if (!icon().isNull())
        width += buttonIcon + (text().isEmpty() ? 0 : buttonGap);
    if (m_fillMenu)
        width += buttonIcon;
    if (!m_hint.isEmpty())
        width += 2 * buttonGap + QFontMetrics(themeFont(Face::Small)).horizontalAdvance(m_hint);
    return {width, fontMetrics().height() + (m_kind == Flat ? 12 : 16)};
}

QSize Button::minimumSizeHint() const
{
    return sizeHint().boundedTo({72, QWIDGETSIZE_MAX});
}

void Button::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    const bool isLit = isEnabled() && (underMouse() || isDown() || isChecked());
    const bool isFilled = m_kind == Primary || m_kind == Danger;
    const Ink ink = isFilled ? Ink::OnAccent : m_kind == Flat && !isLit ? Ink::Muted : Ink::Text;
    painter.setOpacity(!isEnabled() ? 0.45 : isFilled && isLit ? 0.88 : 1);
    if (isFilled)
        paintBox(painter, rect(), controlRadius, m_kind == Danger ? Ink::Error : Ink::Accent);
    else if (m_kind == Normal)
        paintBox(painter, rect(), controlRadius, isLit ? Ink::Selected : Ink::Background, Ink::Line);
    else if (isLit)
        paintBox(painter, rect(), controlRadius, Ink::Selected);
    if (hasFocus())
        paintBox(painter, rect(), controlRadius, {}, isFilled ? Ink::Text : Ink::Accent);

    const int spare = m_isAlignedLeft ? 0 : std::max(0, width() - sizeHint().width()) / 2;
    QRect room = rect().adjusted(padding() + spare, 0, -padding() - spare, 0);
    const int iconTop = (height() - buttonIcon) / 2;
    if (!icon().isNull()) {
        icon().paint(&painter, room.left(), iconTop, buttonIcon, buttonIcon);
        room.setLeft(room.left() + buttonIcon + buttonGap);
    }
    if (m_fillMenu) {
        room.setWidth(room.width() - buttonIcon);
        themeIcon("chevron-down", ink).paint(&painter, room.right() + 4, iconTop + 1, buttonIcon, buttonIcon);
    }
    // The hint gives way before the button's own text does.
    if (!m_hint.isEmpty() && width() >= sizeHint().width()) {
        painter.setFont(themeFont(Face::Small));
        painter.setPen(themeColor(isFilled ? Ink::OnAccent : Ink::Muted));
        painter.drawText(room, Qt::AlignVCenter | Qt::AlignRight, m_hint);
        room.setWidth(room.width() - painter.fontMetrics().horizontalAdvance(m_hint) - buttonGap);
    }
    painter.setFont(font());
    painter.setPen(themeColor(ink));
    painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(text(), Qt::ElideRight, room.width()));
}

} // namespace graft
