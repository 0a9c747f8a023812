#pragma once

#include "kernel/task.h"

#include <deque>

namespace graft {

/// Lets calls begin in the order that they came: some together, up to a limit, and others alone.
class CallGate
{
public:
    explicit CallGate(int limit)
        : m_limit(limit)
    {}

    /// Unless this throws, call leave with the same `isAlone`.
    Task<> enter(bool isAlone, Stop stop)
    {
        const Promise<> admitted;
        m_waiting.push_back({admitted, weightOf(isAlone)});
        admit();
        if (!admitted.isSettled())
            co_await admitted.wait(std::move(stop));
    }

    void leave(bool isAlone)
    {
        m_load -= weightOf(isAlone);
        admit();
    }

private:
    struct Waiter
    {
        Promise<> admitted;
        int weight = 0;
    };

    int weightOf(bool isAlone) const { return isAlone ? m_limit : 1; }

    void admit()
    {
        for (; !m_waiting.empty() && m_load + m_waiting.front().weight <= m_limit; m_waiting.pop_front()) {
            // One that is settled has been stopped.
            if (const auto &[admitted, weight] = m_waiting.front(); !admitted.isSettled()) {
                m_load += weight;
                admitted.resolve();
            }
        }
    }

    int m_limit;
    int m_load = 0;
    std::deque<Waiter> m_waiting;
};

} // namespace graft
