#pragma once

#include "client/lifetime.h"

namespace graft {

/// Sends BeforeQuit, and waits a second at most. It never throws.
inline Task<> sayFarewell(Context ctx, Stop stop)
{
    const Timeout patience(Milliseconds(1000), stop);
    try {
        co_await ctx.parallel<BeforeQuit>(patience.stop());
    } catch (const std::exception &) {
        // The user still wants to leave, and the host ends by itself once it is idle.
    }
}

} // namespace graft
