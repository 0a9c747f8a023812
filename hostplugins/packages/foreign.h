#pragma once

#include "host/bridge.h"
#include "packagefile.h"

// Packages of other agents, as the installer takes them.
namespace graft {

/// Nothing if the folder is to be read as a package of Graft's own. Throws if it is neither.
Task<std::optional<ForeignPackage>> readForeign(Context ctx, Path folder, std::string source, Stop stop);

/// With the dependencies from npm that its programs need, and no patch yet. Blocks.
PackageFile packageFileOf(const ForeignPackage &package, const Path &folder);

api::ForeignContents contentsOf(const ForeignPackage &package);

/// Inserts a row for each part. `files` is as in PackagePlace. Throws if it would be too long to read.
std::string patchOf(const ForeignPackage &package, const Path &files);

} // namespace graft
