#pragma once

#include "client/conversation.h"
#include "client/slots.h"

namespace graft::slot {

/// A base of the widget that holds a call's card. Without one around it, a card's actions do nothing.
struct CallPlace
{
    int64_t turnStart = 0;
};

/// A button in the header of a finished call's card. A CallCard that was given the Slots draws it.
struct CallAction
{
    QString text;
    /// Call Slots::refresh when its answer changes.
    std::function<bool(const ToolUse &)> isOffered;
    /// Also given the seq of the call's turn/start.
    std::function<void(const ToolUse &, int64_t)> run;
};
using CallActions = Slot<"tool.call.action", SlotKind::List, CallAction>;

} // namespace graft::slot
