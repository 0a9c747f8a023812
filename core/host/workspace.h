#pragma once

#include "kernel/files.h"

// These touch the disk, so call them inside offThread.
namespace graft {

/// The absolute, resolved form of a folder's path. Throws if it is not a folder.
Path resolveWorkspace(const Path &path);

/// The nearest folder at or above this one that has a .git; the folder itself if none has.
Path projectRootOf(const Path &folder);

/// Where Graft makes git worktrees, resolved. Beside each is a link to the checkout that it was made from.
Path worktreesIn(const Path &graftHome);
Path originLinkOf(const Path &worktree);

/// For a resolved folder in one of those worktrees, the folder that it stands for.
std::optional<Path> originOf(const Path &folder, const Path &graftHome);

} // namespace graft
