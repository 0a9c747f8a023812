#pragma once

#include "kernel/task.h"

namespace graft {

/// Waits until the descriptor has something to read or has closed, but no longer than `limit`.
inline Task<bool> isSilentFor(int descriptor, Milliseconds limit, Stop stop)
{
    const Timeout patience(limit, stop);
    try {
        co_await untilReadable(descriptor, patience.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
        co_return true;
    }
    co_return false;
}

} // namespace graft
