#include "layouts.h"

#include "paint.h"

#include <QScrollArea>

namespace graft {
namespace {

QBoxLayout *boxOf(QBoxLayout::Direction direction, std::initializer_list<LayoutPart> parts, int spacing,
                  QMargins margins)
{
    auto *box = new QBoxLayout(direction);
    box->setSpacing(spacing);
    box->setContentsMargins(margins);
    for (const LayoutPart &part : parts) {
        if (const auto *widget = std::get_if<QWidget *>(&part.what))
            box->addWidget(*widget, part.stretch);
        else if (const auto *layout = std::get_if<QLayout *>(&part.what))
            box->addLayout(*layout, part.stretch);
        else if (const auto *gap = std::get_if<int>(&part.what))
            box->addSpacing(*gap);
        else
            box->addStretch(1);
    }
    return box;
}

void removeParts(QLayout *layout)
{
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        if (QWidget *widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        } else if (QLayout *inner = item->layout()) {
            removeParts(inner);
        }
    }
}

void showNewParts(const QLayout *layout)
{
    for (int index = 0; QLayoutItem *item = layout->itemAt(index); ++index) {
        if (const QLayout *inner = item->layout())
            showNewParts(inner);
        else if (QWidget *widget = item->widget();
                 widget && !widget->testAttribute(Qt::WA_WState_ExplicitShowHide))
            widget->show();
    }
}

// Qt queues the showing of each widget that joins a visible parent, and lays out all of them again for each.
void showAtOnce(const QLayout *layout)
{
    const QWidget *parent = layout->parentWidget();
    QLayout *whole = parent && parent->isVisible() ? parent->layout() : nullptr;
    if (!whole || !whole->isEnabled())
        return;
    whole->setEnabled(false);
    showNewParts(layout);
    whole->setEnabled(true);
    for (; parent && parent->layout(); parent = parent->isWindow() ? nullptr : parent->parentWidget())
        parent->layout()->activate();
}

} // namespace

QBoxLayout *row(std::initializer_list<LayoutPart> parts, int spacing, QMargins margins)
{
    return boxOf(QBoxLayout::LeftToRight, parts, spacing, margins);
}

QBoxLayout *column(std::initializer_list<LayoutPart> parts, int spacing, QMargins margins)
{
    return boxOf(QBoxLayout::TopToBottom, parts, spacing, margins);
}

QWidget *holding(QLayout *layout, QWidget *widget)
{
    widget->setLayout(layout);
    return widget;
}

QBoxLayout *centered(QLayout *content, int width, QMargins margins)
{
    constexpr int allTheRoom = 10'000;
    QWidget *middle = holding(content);
    middle->setMaximumWidth(width);
    return row({stretch, {middle, allTheRoom}, stretch}, 0, margins);
}

QWidget *scrolling(QWidget *content)
{
    auto *area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

QWidget *scrollingPage(QLayout *content, int width)
{
    return scrolling(holding(centered(content, width, {24, 24, 24, 24})));
}

void clearLayout(QLayout *layout)
{
    removeParts(layout);
    QMetaObject::invokeMethod(layout, [layout] { showAtOnce(layout); }, Qt::QueuedConnection);
}

Label *paragraph(const QString &text, Label::Role role)
{
    auto *label = new Label(text, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    if (text.isEmpty())
        label->hide();
    return label;
}

void showText(Label *label, const QString &text)
{
    constexpr int longest = 2000;
    label->setText(printable(text.left(longest)));
    label->setVisible(!text.isEmpty());
}

} // namespace graft
