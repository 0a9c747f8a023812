#pragma once

#include "kernel/task.h"

#include <QDeadlineTimer>

namespace graft {

/// The pause between two attempts at a link, which doubles with each failure in a row.
class Backoff
{
public:
    struct Times
    {
        Milliseconds firstPause;
        Milliseconds longestPause;
        /// A link that lasts this long is not failing in a loop.
        Milliseconds steadyLink;
    };

    explicit Backoff(Times times)
        : m_times(times)
    {}

    void beginAttempt() { m_steady.setRemainingTime(m_times.steadyLink); }
    void endAttempt(bool wasLinked = true)
    {
        m_failures = wasLinked && m_steady.hasExpired() ? 0 : m_failures + 1;
    }

    int failures() const { return m_failures; }
    Milliseconds pause() const
    {
        return std::min(m_times.firstPause * (1 << std::min(m_failures, 10)), m_times.longestPause);
    }

private:
    Times m_times;
    QDeadlineTimer m_steady;
    int m_failures = 0;
};

} // namespace graft
