#pragma once

#include "host/mcp.h"
#include "host/tools.h"

// Where tools are many, a request lists only these two. Definitions then come as results and calls go through
// `mcp_call`, so the request's prefix never changes, and there is nothing to restore when a session reopens.
namespace graft::mcp {

inline constexpr const char *searchToolName = "mcp_search";
inline constexpr const char *callToolName = "mcp_call";

Tool searchTool(const Context &ctx, const std::vector<std::string> &serverNames);
Tool callTool(const Context &ctx);

} // namespace graft::mcp
