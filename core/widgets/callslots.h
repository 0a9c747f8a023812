#pragma once

#include "client/conversation.h"
#include "client/slots.h"

namespace graft::slot {

/// A button in the header of a finished call's card. A CallCard that was given the Slots draws it.
struct CallAction
{
    QString text;
    /// Call Slots::refresh when its answer changes.
    std::function<bool(const ToolUse &)> isOffered;
    std::function<void(const ToolUse &)> run;
};
using CallActions = Slot<"tool.call.action", SlotKind::List, CallAction>;

} // namespace graft::slot
