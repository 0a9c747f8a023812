#pragma once

#include "host/packages.h"
#include "kernel/registry.h"

namespace graft {

/// The first kind that takes the source, which it rewrites in its own form. Throws if none does.
Registry<PackageSource>::EntryPtr recogniseSource(const Registry<PackageSource> &kinds, std::string &source);

/// Runs a job, and stops it if a folder grows far past the size of a package. Programs that fetch or build
/// know no limit of their own.
Task<> withinLimits(std::function<Path()> folder, std::function<Task<>(Stop)> job, Stop stop);

} // namespace graft
