#pragma once

#include "runtime.h"

namespace graft {

/// As Scripts::tryPackage. `profile` is its folder.
Task<api::TrialReport> tryScripts(Runtime *runtime, Path folder, Path profile, Stop stop);

} // namespace graft
