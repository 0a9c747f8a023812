#pragma once

#include "host/sandboxpolicy.h"

namespace graft::discover {

/// Copies a file or a folder to where nothing is yet, without .git, .npmrc and its own node_modules. Links
/// are followed, since people link their dot files into place, but not to a private path. Blocks.
void copyFollowingLinks(const Path &from, const Path &to, const SandboxPolicy &policies, const Stop &stop);

} // namespace graft::discover
