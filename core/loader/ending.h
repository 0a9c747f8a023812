#pragma once

#include "kernel/events.h"

namespace graft {

/// Awaited before a process unloads its tree, while every service still works. It is stopped after 5 seconds.
using AppEnding = Parallel<"app/ending">;

} // namespace graft
