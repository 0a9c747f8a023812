#pragma once

#include "host/agents.h"

namespace graft {

/// As McpElicit, for an asker that is not an MCP server: its name for the user, the params of
/// "elicitation/create", and the agent that it works for, which may be null.
using Elicit = Serial<"elicitation/request", Json, std::string, Json, AgentPtr>;

} // namespace graft
