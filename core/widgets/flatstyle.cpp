#include "flatstyle.h"

#include "paint.h"

#include <QLineEdit>
#include <QStyleOption>

namespace graft {
namespace {

constexpr int fieldHeight = 32;

void paintField(QPainter &painter, const QStyleOption &option, Ink fill = Ink::Background)
{
    const bool hasFocus = option.state & QStyle::State_HasFocus;
    paintBox(painter, option.rect, controlRadius, fill, hasFocus ? Ink::Accent : Ink::Line);
}

void paintCentredIcon(QPainter &painter, const QRect &rect, const QString &name, Ink ink = Ink::Muted)
{
    themeIcon(name, ink).paint(&painter,
                               QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {14, 14}, rect));
}

void paintMenuItem(QPainter &painter, const QStyleOptionMenuItem &item)
{
    const QRect rect = item.rect;
    if (item.menuItemType == QStyleOptionMenuItem::Separator) {
        painter.fillRect(rect.x(), rect.center().y(), rect.width(), 1, themeColor(Ink::Line));
        return;
    }
    const bool isEnabled = item.state & QStyle::State_Enabled;
    if (isEnabled && item.state & QStyle::State_Selected)
        paintBox(painter, rect, 5, Ink::Selected);
    const QRect mark(rect.x() + 6, rect.y(), 16, rect.height());
    if (item.checked)
        paintCentredIcon(painter, mark, "check", Ink::Accent);
    else
        item.icon.paint(&painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {16, 16}, mark));
    if (item.menuItemType == QStyleOptionMenuItem::SubMenu)
        paintCentredIcon(painter, mark.translated(rect.width() - 26, 0), "chevron-right");

    const bool hasMarks = item.menuHasCheckableItems || item.maxIconWidth > 0;
    const QRect text = rect.adjusted(hasMarks ? 28 : 10, 0, -10, 0);
    const int flags = Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextHideMnemonic;
    painter.save();
    painter.setFont(item.font);
    painter.setPen(themeColor(isEnabled ? Ink::Text : Ink::Muted));
    painter.drawText(text, flags, item.text.section('\t', 0, 0));
    painter.setPen(themeColor(Ink::Muted));
    painter.drawText(text, flags | Qt::AlignRight, item.text.section('\t', 1));
    painter.restore();
}

} // namespace

FlatStyle::FlatStyle()
    : QProxyStyle("fusion")
{}

void FlatStyle::polish(QWidget *widget)
{
    QProxyStyle::polish(widget);
    // A scroll bar shows whatever surface is behind it.
    if (widget->inherits("QScrollBar"))
        widget->setAttribute(Qt::WA_OpaquePaintEvent, false);
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                              const QWidget *widget) const
{
    const State state = option->state;
    switch (element) {
    case PE_PanelLineEdit:
        if (const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
            frame && frame->lineWidth > 0)
            paintField(*painter, *option);
        return;
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
        return paintField(*painter, *option,
                          state & (State_MouseOver | State_Sunken | State_On) ? Ink::Selected
                                                                              : Ink::Background);
    case PE_PanelMenu:
    case PE_PanelTipLabel:
        return paintBox(*painter, option->rect, 0, element == PE_PanelMenu ? Ink::Background : Ink::Raised,
                        Ink::Line);
    case PE_Frame:
        return paintBox(*painter, option->rect, 0, {}, Ink::Line);
    case PE_PanelItemViewItem:
        if (state & (State_Selected | State_MouseOver))
            paintBox(*painter, option->rect, controlRadius, Ink::Selected);
        return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorRadioButton: {
        const bool isOn = state & State_On;
        const bool isRound = element == PE_IndicatorRadioButton;
        paintBox(*painter, option->rect, isRound ? option->rect.width() / 2.0 : 3,
                 isOn ? Ink::Accent : Ink::Background,
                 state & State_HasFocus ? Ink::Text
                 : isOn                 ? Ink::Accent
                                        : Ink::Muted);
        if (isOn)
            paintCentredIcon(*painter, option->rect, isRound ? "dot" : "check", Ink::OnAccent);
        return;
    }
    case PE_FrameFocusRect:
    case PE_FrameLineEdit:
    case PE_FrameMenu:
    case PE_PanelItemViewRow:
    case PE_PanelScrollAreaCorner:
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                            const QWidget *widget) const
{
    if (const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option);
        item && element == CE_MenuItem)
        paintMenuItem(*painter, *item);
    else if (element == CE_Splitter)
        painter->fillRect(option->rect, themeColor(Ink::Line));
    else
        QProxyStyle::drawControl(element, option, painter, widget);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex *option,
                                   QPainter *painter, const QWidget *widget) const
{
    if (const auto *bar = qstyleoption_cast<const QStyleOptionSlider *>(option);
        bar && control == CC_ScrollBar) {
        if (bar->minimum == bar->maximum)
            return;
        const QRect slider = subControlRect(control, option, SC_ScrollBarSlider, widget);
        painter->save();
        painter->setOpacity(option->state & (State_MouseOver | State_Sunken) ? 0.7 : 0.35);
        paintBox(*painter, slider.adjusted(2, 2, -2, -2), 3, Ink::Muted);
        painter->restore();
    } else if (control == CC_ComboBox) {
        paintField(*painter, *option);
        paintCentredIcon(*painter, subControlRect(control, option, SC_ComboBoxArrow, widget), "chevron-down");
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex *option, SubControl part,
                                const QWidget *widget) const
{
    if (control == CC_ComboBox && (part == SC_ComboBoxEditField || part == SC_ComboBoxArrow))
        return QProxyStyle::subControlRect(control, option, part, widget)
            .adjusted(part == SC_ComboBoxArrow ? -6 : 7, 0, -3, 0);
    const auto *bar = qstyleoption_cast<const QStyleOptionSlider *>(option);
    if (!bar || control != CC_ScrollBar)
        return QProxyStyle::subControlRect(control, option, part, widget);

    // A bar without arrow buttons.
    const bool isVertical = bar->orientation == Qt::Vertical;
    const int length = isVertical ? bar->rect.height() : bar->rect.width();
    const qint64 whole = std::max<qint64>(1, qint64(bar->maximum) - bar->minimum + bar->pageStep);
    const int slider = std::min(length, std::max(32, int(qint64(bar->pageStep) * length / whole)));
    const int start = sliderPositionFromValue(bar->minimum, bar->maximum, bar->sliderPosition,
                                              length - slider, bar->upsideDown);
    const auto between = [&](int from, int to) {
        return isVertical ? QRect(0, from, bar->rect.width(), to - from)
                          : QRect(from, 0, to - from, bar->rect.height());
    };
    switch (part) {
    case SC_ScrollBarGroove:
        return between(0, length);
    case SC_ScrollBarSubPage:
        return between(0, start);
    case SC_ScrollBarSlider:
        return between(start, start + slider);
    case SC_ScrollBarAddPage:
        return between(start + slider, length);
    default:
        return {};
    }
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption *option, const QWidget *widget) const
{
    const QRect rect = QProxyStyle::subElementRect(element, option, widget);
    const auto *edit = qobject_cast<const QLineEdit *>(widget);
    return element == SE_LineEditContents && edit && edit->hasFrame() ? rect.adjusted(7, 0, -7, 0) : rect;
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                                  const QWidget *widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    if (const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option);
        item && type == CT_MenuItem)
        return {size.width() + 8,
                item->menuItemType == QStyleOptionMenuItem::Separator ? 9 : contents.height() + 12};
    if (type == CT_ComboBox)
        return (size + QSize(14, 0)).expandedTo({0, fieldHeight});
    if (type == CT_LineEdit || type == CT_PushButton)
        return size.expandedTo({0, fieldHeight});
    return size;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    switch (metric) {
    case PM_ScrollBarExtent:
        return 10;
    case PM_SplitterWidth:
        return 1;
    case PM_MenuHMargin:
    case PM_MenuVMargin:
    case PM_ToolTipLabelFrameWidth:
        return 5;
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
        return 8;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                         QStyleHintReturn *result) const
{
    switch (hint) {
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_UnderlineShortcut:
        return false;
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

} // namespace graft
