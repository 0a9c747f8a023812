#pragma once

#include "api/log.h"

namespace graft {

/// Counts the memory that a host's events take, since another machine's host may send them without end.
class EventBudget
{
public:
    void spend(const api::EventPage &page);
    bool isSpent() const;
    /// Throws an Error that names the limit if it is spent.
    void check() const;

private:
    size_t m_bytes = 0;
};

} // namespace graft
