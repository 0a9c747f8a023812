#pragma once

#include "outlets.h"

// Where the open session's sub-agents show. ui-subagents fills these.
namespace graft::slot {

/// Makes the rows of the sub-agents that a call has started, given its id. Use subagentsOfCall.
using CallSubagents =
    Slot<"tool.call.subagents", SlotKind::Single, std::function<QWidget *(const std::string &)>>;

/// Above the jobs of the Tasks tab, which is then not empty.
using TaskAgents = Slot<"tasks.agents", SlotKind::Chain, PageClaim>;

/// For a call's card: live rows, which take no room while there are none.
QWidget *subagentsOfCall(Slots &slots, const std::string &callId);

} // namespace graft::slot
