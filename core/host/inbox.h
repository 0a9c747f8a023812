#pragma once

#include "host/agents.h"

namespace graft {

/// Has the agent drop the message with this id, which must still be in its inbox.
using AgentUnqueuing = Emit<"agent/unqueuing", AgentPtr, std::string>;

} // namespace graft
