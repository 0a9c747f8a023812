#pragma once

#include "kernel/json.h"

namespace graft::mcp {

/// The Mcp-Param headers of a call, from the `x-mcp-header` marks in the tool's schema. Throws, whatever the
/// arguments, if a mark breaks the protocol's rules.
std::map<std::string, std::string> paramHeaders(const Json &schema, const Json &arguments);

} // namespace graft::mcp
