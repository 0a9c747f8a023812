#pragma once

#include "kernel/files.h"
#include "kernel/task.h"

namespace graft {

/// Waits until no other process of Graft is changing the file, and keeps them out while the result lives.
/// Makes the file's folder. Throws after ten seconds.
Task<Descriptor> lockForSaving(Path path, Stop stop);

} // namespace graft
