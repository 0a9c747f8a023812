#pragma once

#include "kernel/context.h"
#include "kernel/files.h"

#include <QSocketNotifier>
#include <sys/timerfd.h>

namespace graft {

/// Rings at a time of the wall clock. Unlike a QTimer, it counts the time that the machine sleeps, and
/// follows a clock that is set.
class Alarm
{
public:
    Alarm(const Context &ctx, std::function<void()> ring)
        : m_timer(::timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC))
        , m_notifier(m_timer.number(), QSocketNotifier::Read)
    {
        if (!m_timer)
            throw systemError("timerfd_create");
        ctx.connect(&m_notifier, &QSocketNotifier::activated, [this, ring = std::move(ring)] {
            set(0);
            ring();
        });
    }

    /// In milliseconds since 1970; 0 for never.
    void set(int64_t time) const
    {
        const itimerspec wanted{.it_value = {time / 1000, time % 1000 * 1'000'000}};
        ::timerfd_settime(m_timer.number(), TFD_TIMER_ABSTIME, &wanted, nullptr);
    }

private:
    Descriptor m_timer;
    QSocketNotifier m_notifier;
};

} // namespace graft
