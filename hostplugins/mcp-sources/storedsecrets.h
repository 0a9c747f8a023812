#pragma once

#include "kernel/plugin.h"

namespace graft {

/// The plugin, which first gets the stored secret for each ${secret:NAME} in its config.
Plugin withStoredSecrets(Plugin plugin);

/// Removes the secrets that the user's mcp.json named before an edit, and no longer does.
Task<> forgetUnusedSecrets(Context ctx, std::string before, std::string after, Stop stop);

} // namespace graft
