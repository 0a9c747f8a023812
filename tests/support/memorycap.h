#pragma once

#include <QScopeGuard>
#include <sys/resource.h>

namespace graft::test {

/// Holds a process to 512 MiB of data, and returns its former limit. A sanitizer reserves far more than any
/// cap, so there is none under one.
inline rlimit capMemory(qint64 process)
{
    rlimit former{};
    ::prlimit(pid_t(process), RLIMIT_DATA, nullptr, &former);
#if !__has_feature(address_sanitizer)
    const rlimit cap{512 << 20, former.rlim_max};
    ::prlimit(pid_t(process), RLIMIT_DATA, &cap, nullptr);
#endif
    return former;
}

/// The same for the test itself, while the result lives.
inline auto capOwnMemory()
{
    return qScopeGuard([former = capMemory(0)] { ::setrlimit(RLIMIT_DATA, &former); });
}

} // namespace graft::test
