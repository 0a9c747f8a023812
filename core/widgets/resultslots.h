#pragma once

#include "windowslots.h"

namespace graft::slot {

/// A card that is chosen by what a call returned, whatever its tool.
struct ResultView
{
    /// Asked once the call is over.
    std::function<bool(const ToolUse &)> claims;
    std::function<ToolCard *()> make;
};
/// The first that claims a call takes the place of its card from ToolViews.
using ResultViews = Slot<"tool.call.result", SlotKind::List, ResultView>;

} // namespace graft::slot
