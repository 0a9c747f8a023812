#pragma once

#include "host/tools.h"

namespace graft {

/// cordis_inspect. `ctx` has injected DynamicPlugins, Scripts, Tools and Loader.
Tool inspectTool(const Context &ctx);

} // namespace graft
