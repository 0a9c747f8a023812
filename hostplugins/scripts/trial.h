#pragma once

#include "runtime.h"

namespace graft {

/// As Scripts::tryPackage. `packages` is the profile's folder of installed ones.
Task<api::TrialReport> tryScripts(Runtime *runtime, Path folder, Path packages, Stop stop);

} // namespace graft
