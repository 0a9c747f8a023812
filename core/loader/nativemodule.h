#pragma once

#include "kernel/files.h"
#include "kernel/plugin.h"

// Plugins that were built outside Graft, and run inside its process with the user's full rights.
namespace graft {

/// Throws, having run none of its code, unless the file is a module that was built against this Graft.
void checkModule(const Path &file);

/// Checks and loads a module, which then stays until the process ends; a new build of the file loads beside
/// it. Throws if it cannot be loaded, or if this build has crashed a Graft of this home before.
Plugin loadModule(const Path &file, const Path &home);

} // namespace graft
