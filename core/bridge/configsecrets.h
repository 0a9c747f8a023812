#pragma once

#include "api/mcp.h"
#include "host/secretsources.h"

namespace graft::mcp {

/// The keys and passwords in a server's config. Its other values, such as folders and addresses, are not
/// among them: a secret is masked in the results of all tools, and the model cannot write it.
NamesBySecret secretsIn(const api::McpServerConfig &config);

} // namespace graft::mcp
