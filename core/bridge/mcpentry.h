#pragma once

#include "api/mcp.h"
#include "kernel/files.h"

namespace graft {

/// Values for ${NAME}, which come before those of the environment.
using Placeholders = std::map<std::string, std::string>;

/// What an entry of a file means, with its variables filled in. `folder` is empty for the user's own file.
/// Throws an Error that names the key at fault and quotes no value.
api::McpServerConfig configOf(const std::string &name, const Json &entry, const Path &folder,
                              const Placeholders &own = {});

/// Throws as configOf does, except for variables that are not set now.
void checkEntry(const std::string &name, const Json &entry);

/// All that the entry would run or send, with its variables as they are written.
std::string describeEntry(const std::string &name, const Json &entry);

} // namespace graft
