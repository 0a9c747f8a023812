#include "windowslots.h"

#include "frameslots.h"

namespace graft::slot {

Button *buttonFor(const Action &action, Button::Kind kind)
{
    auto *button = new Button(action.text, kind);
    button->setHint(hintOf(action.shortcut));
    QObject::connect(button, &Button::clicked, button, action.run);
    return button;
}

} // namespace graft::slot
