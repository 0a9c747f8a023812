#include "actionstrip.h"

#include "widgets/button.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

namespace graft::transcript {
namespace {

QWidget *makeAction(const TranscriptItem::Action &action)
{
    if (!action.run) {
        auto *note = new Label(action.text, Label::Small);
        note->setContentsMargins(7, 0, 7, 0);
        return note;
    }
    auto *button = new Button(action.icon.isEmpty() ? action.text : QString(), Button::Flat);
    button->setAccessibleName(action.text);
    if (!action.icon.isEmpty()) {
        button->setIcon(themeIcon(action.icon));
        button->setToolTip(plainToolTip(action.text));
    }
    QObject::connect(button, &Button::clicked, button, action.run);
    return button;
}

} // namespace

int ActionStrip::roomNeeded()
{
    return QFontMetrics(themeFont(Face::Body)).height() + 12;
}

ActionStrip::ActionStrip(QWidget *viewport)
    : QWidget(viewport)
{
    setLayout(row({}, 0));
    setCursor(Qt::ArrowCursor);
    hide();
}

void ActionStrip::showFor(const Item *item, const QRect &column)
{
    const Row *last = item && item->actions ? item->rows.back().get() : nullptr;
    const bool isShown = last && last->y;
    if ((!isShown || m_id != item->id) && isAncestorOf(QApplication::focusWidget()))
        parentWidget()->setFocus();
    if (!isShown) {
        forget();
        return hide();
    }
    if (std::exchange(m_id, item->id) != item->id) {
        clearLayout(layout());
        for (const TranscriptItem::Action &action : item->actions()) {
            QWidget *widget = makeAction(action);
            layout()->addWidget(widget);
            widget->show();
        }
    }
    resize(std::min(sizeHint().width(), column.width()), roomNeeded());
    // A button's icon, not its box, lines up with the text.
    move(item->kind == TranscriptItem::Bubble ? column.right() + 1 - width() : column.left() - 7,
         *last->y + last->height - height());
    show();
}

} // namespace graft::transcript
