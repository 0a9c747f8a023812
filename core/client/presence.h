#pragma once

#include "kernel/context.h"

namespace graft {

/// Tells the host which session is on show, for as long as `ctx` lives, which has injected Connection and
/// CurrentSession. Call what it returns when the answer of `isUserHere` may have changed.
std::function<void()> reportPresence(const Context &ctx, std::function<bool()> isUserHere);

} // namespace graft
