#pragma once

#include "kernel/events.h"

namespace graft {

/// Installs a package from this source, with the review that the Plugins page shows. It returns also if the
/// user declines, and throws if the install fails.
using InstallWithReview = Parallel<"client/install-with-review", std::string>;

} // namespace graft
