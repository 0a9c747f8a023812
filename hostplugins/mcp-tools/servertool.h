#pragma once

#include "host/mcp.h"
#include "host/tools.h"

namespace graft::mcp {

/// The servers that an agent sees, without those of whose tools its restrictions leave it none.
std::vector<McpServerPtr> serversOpenTo(const Context &ctx, const Agent &agent);

/// The tools of a server that are switched on, each Listed or AppsOnly. A call asks the user as need be.
std::vector<Tool> toolsOf(const Context &ctx, const McpServerPtr &server);

} // namespace graft::mcp
