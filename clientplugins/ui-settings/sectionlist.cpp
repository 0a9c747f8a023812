#include "sectionlist.h"

#include "widgets/paint.h"
#include "widgets/rowlist.h"

#include <QKeyEvent>
#include <QStyleOption>

namespace graft {

SectionList::SectionList()
{
    setShape(RoundedWest);
}

QSize SectionList::tabSizeHint(int) const
{
    constexpr int margins = 32;
    constexpr int mostCharacters = 24;
    int width = 0;
    for (int index = 0; index < count(); ++index)
        width = std::max(width, fontMetrics().horizontalAdvance(tabText(index).left(mostCharacters)));
    return {width + margins, listRowHeight()};
}

void SectionList::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        setCurrentIndex(currentIndex() + (event->key() == Qt::Key_Up ? -1 : 1));
    else
        TabStrip::keyPressEvent(event);
}

void SectionList::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setClipRegion(QRegion(rect()) - childrenRegion());
    const int hovered = underMouse() ? tabAt(mapFromGlobal(QCursor::pos())) : -1;
    const bool showsFocus = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
    for (int index = 0; index < count(); ++index) {
        QStyleOptionViewItem option;
        option.rect = tabRect(index);
        option.state.setFlag(QStyle::State_MouseOver, index == hovered);
        option.state.setFlag(QStyle::State_HasFocus, showsFocus && index == currentIndex());
        paintListRow(painter, option, {tabText(index)}, index == currentIndex());
    }
}

} // namespace graft
