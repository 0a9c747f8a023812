#pragma once

#include "host/tools.h"

// Moments at which a plugin can step in. These events are sent in the agent's scope.
namespace graft {

/// Before any guard sees a call. A listener may set other arguments, which must pass the tool's schema too.
/// One that throws fails the call.
using ToolsPrepare = Parallel<"tools/prepare", ToolCallPtr, std::optional<Json> *>;

/// The model has answered, and the turn would end. It goes on if a listener injects a message.
using AgentTurnStopping = Parallel<"agent/turn-stopping", AgentPtr>;

struct Summarising
{
    AgentPtr agent;
    /// Asked for by the user, between turns.
    bool isManual = false;
    /// Before, what the user wants it to dwell on; afterwards, the summary.
    std::string text;
};
/// Before a summary is asked for. A listener that throws an Error prevents it.
using CompactionPreparing = Parallel<"compaction/preparing", Summarising>;
/// The summary is in the history.
using CompactionDone = Parallel<"compaction/done", Summarising>;

} // namespace graft
