#pragma once

#include "kernel/files.h"

namespace graft::git {

/// Throws if git could write through a link in the repository's own folders. A command can leave one there,
/// and git, which runs outside the sandbox, would follow it to any file. Blocks.
void refuseLinksInGitFolder(const Path &gitFolder);

} // namespace graft::git
