#pragma once

#include "kernel/files.h"
#include "kernel/plugin.h"

// The plugins that ship with Graft. Most are linked in. A host plugin that many runs never need is a library
// in lib/graft/plugins, which costs nothing until a row names it and then stays until the process ends.
namespace graft {

/// Loads nothing.
bool isShippedPlugin(const std::string &name);

/// Throws if there is none of this name, or its library cannot be loaded.
const Plugin &shippedPlugin(const std::string &name);

/// Opens a library, and returns its handle with the one plugin that it must list.
std::pair<const void *, Plugin> openPluginLibrary(const Path &file);

} // namespace graft
