#pragma once

#include "host/tools.h"

namespace graft::mcp {

/// The tools with which the model lists and reads the resources of its session's servers.
std::vector<Tool> resourceTools(const Context &ctx);

} // namespace graft::mcp
