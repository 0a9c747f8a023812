#pragma once

#include "host/mcp.h"

namespace graft::mcp {

/// `mcp__SERVER__TOOL`. Where that is not a name that providers take, or could be another pair's, it is made
/// one and ends in a digest of the pair.
std::string toolAlias(std::string_view server, std::string_view tool);

/// Leaves out a definition that has no name, or that of an earlier one.
std::vector<McpTool> readTools(const api::McpServerConfig &config, const std::vector<Json> &definitions,
                               bool usesParamHeaders);

} // namespace graft::mcp
