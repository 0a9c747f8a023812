#pragma once

#include "kernel/task.h"

namespace graft::subagents {

/// Lets a number of tasks through at a time for each key, first come first served. It must outlive its passes
/// and its waiters.
class Places
{
public:
    /// The next task goes through when this is destroyed.
    using Pass = std::shared_ptr<void>;

    explicit Places(int count)
        : m_count(count)
    {}

    Task<Pass> enter(std::string key, Stop stop)
    {
        Line &line = m_lines[key];
        if (line.inside < m_count) {
            ++line.inside;
        } else {
            const Promise<> turn = line.waiting.emplace_back();
            co_await turn.wait(std::move(stop));
        }
        co_return Pass(nullptr, [this, key](void *) { leave(key); });
    }

private:
    struct Line
    {
        int inside = 0;
        /// One whose wait was stopped is already settled.
        std::list<Promise<>> waiting;
    };

    void leave(const std::string &key)
    {
        Line &line = m_lines.at(key);
        while (!line.waiting.empty()) {
            const Promise<> next = line.waiting.front();
            line.waiting.pop_front();
            if (!next.isSettled())
                return next.resolve();
        }
        if (--line.inside == 0)
            m_lines.erase(key);
    }

    int m_count;
    std::map<std::string, Line> m_lines;
};

} // namespace graft::subagents
