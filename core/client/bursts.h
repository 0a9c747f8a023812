#pragma once

#include "kernel/context.h"

#include <QTimer>

namespace graft {

/// Calls `listener` once for each burst of an event, a moment after the burst begins. For LoaderChange, which
/// comes hundreds of times when the present machine changes.
template<class Event>
void onBurstOf(const Context &ctx, std::function<void()> listener)
{
    auto &timer = ctx.make<QTimer>();
    timer.setSingleShot(true);
    timer.setInterval(30);
    ctx.connect(&timer, &QTimer::timeout, std::move(listener));
    ctx.on<Event>([&timer] {
        if (!timer.isActive())
            timer.start();
    });
}

} // namespace graft
