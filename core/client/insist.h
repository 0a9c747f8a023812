#pragma once

#include "remote/connection.h"

namespace graft {

/// Calls until the host answers, across lost links. Only for methods that the host takes twice without harm.
template<class M>
Task<typename M::Result> insist(Connection *connection, typename M::Params params, Stop stop)
{
    constexpr Milliseconds resendDelay(100);
    while (true) {
        try {
            co_return co_await connection->call<M>(params, stop);
        } catch (const Unavailable &) {
        }
        co_await sleep(resendDelay, stop);
    }
}

} // namespace graft
