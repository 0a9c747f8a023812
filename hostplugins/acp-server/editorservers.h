#pragma once

#include "acp/model.h"
#include "kernel/context.h"

namespace graft::acp {

/// Starts the client's MCP servers for one session, as children of `ctx`, whose scope no agent is in. They
/// keep running while the session's agent comes and goes. Throws RpcError if one is not well formed.
Task<> startServers(Context ctx, std::string sessionId, std::string cwd, std::vector<McpServer> servers,
                    Stop stop);

} // namespace graft::acp
