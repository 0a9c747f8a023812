#pragma once

#include "client/machines.h"

namespace graft {

/// Opens the session unless it is open, and calls `then` once the plugins of its machine have started, if it
/// is still the open one. `ctx` has injected Machines and no Connection, or it would end with the change.
void visitSession(const Context &ctx, Destination session, std::function<void()> then);

} // namespace graft
