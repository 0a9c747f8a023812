#pragma once

#include "host/tools.h"

namespace graft::mcp {

/// MCP's content blocks as a model takes them, in their order. What it cannot take becomes a line that says
/// so.
Task<std::vector<api::ResultBlock>> contentForModel(Context ctx, Json blocks, Stop stop);

} // namespace graft::mcp
