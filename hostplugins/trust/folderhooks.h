#pragma once

#include "host/trust.h"

namespace graft {

/// Blocks. A file that is not JSON has none.
FolderHooks hooksIn(const Path &folder);

/// For the user who is asked to trust them: each hook with its event and its whole command.
std::vector<std::string> describe(const FolderHooks &hooks);

} // namespace graft
