#pragma once

#include "kernel/json.h"

namespace graft {

/// A server of Codex's config.toml, or of one of its plugins, as an entry of an mcp.json. That has no
/// equivalent of `enabled_tools`. Throws for a server that Graft cannot reach as Codex does.
Json entryOfCodexServer(const Json &server);

} // namespace graft
