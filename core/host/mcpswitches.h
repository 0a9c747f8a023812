#pragma once

#include "api/mcp.h"
#include "host/settings.h"

namespace graft {

/// Where the settings keep what the user switched on and off of a server whose config is not theirs to
/// rewrite: `enabled`, and under `tools` a flag for each tool.
inline JsonPath mcpSwitchesOf(const api::McpServerConfig &config)
{
    if (config.options.folder.empty())
        return {"mcp", "servers", config.serverName};
    return {"mcp", "folders", config.options.folder, config.serverName};
}

} // namespace graft
