#pragma once

#include "kernel/files.h"
#include "kernel/task.h"

namespace graft {

/// Gets a link that leaves what is being copied, and the resolved path of something behind it. Throws to
/// refuse.
using LinkCheck = std::function<void(const Path &link, const Path &real)>;

/// Copies a file or a folder to where nothing is yet, without .git, .npmrc and its own node_modules, and
/// within the limits of a package. A link to elsewhere in it stays a link, and any other is followed. Blocks.
void copyFollowingLinks(const Path &from, const Path &to, const LinkCheck &check, const Stop &stop);

} // namespace graft
