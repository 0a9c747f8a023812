#include "tabstrip.h"

#include "paint.h"

#include <QToolButton>

namespace graft {
namespace {

constexpr int tabPadding = 9;

} // namespace

TabStrip::TabStrip(QWidget *parent)
    : QTabBar(parent)
{
    setDrawBase(false);
    setExpanding(false);
    // Tabs that do not fit scroll, since a row of cut titles cannot be read.
    setUsesScrollButtons(true);
    setElideMode(Qt::ElideNone);
    for (QToolButton *arrow : findChildren<QToolButton *>())
        arrow->setAutoRaise(true);
    setFont(themeFont(Face::Body));
}

QSize TabStrip::tabSizeHint(int index) const
{
    return {qCeil(QFontMetricsF(font()).horizontalAdvance(tabText(index))) + 2 * tabPadding, headerHeight};
}

QSize TabStrip::minimumTabSizeHint(int index) const
{
    return tabSizeHint(index);
}

void TabStrip::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setClipRegion(QRegion(rect()) - childrenRegion());
    const int hovered = underMouse() ? tabAt(mapFromGlobal(QCursor::pos())) : -1;
    for (int index = 0; index < count(); ++index) {
        if (!isTabVisible(index))
            continue;
        const QRect rect = tabRect(index).adjusted(tabPadding, 0, -tabPadding, 0);
        const bool isCurrent = index == currentIndex();
        painter.setPen(themeColor(isCurrent || index == hovered ? Ink::Text : Ink::Muted));
        painter.drawText(rect, Qt::AlignCenter, tabText(index));
        if (isCurrent)
            painter.fillRect(rect.left(), rect.bottom() - 1, rect.width(), 2, themeColor(Ink::Accent));
        if (isCurrent && hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange))
            paintBox(painter, rect.adjusted(-6, 10, 6, -10), controlRadius, {}, Ink::Accent);
    }
}

} // namespace graft
