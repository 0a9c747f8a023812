#pragma once

#include "api/dynamic.h"
#include "remote/remote.h"

namespace graft {

/// The open windows, which mount client halves and say how that went.
class Windows
{
public:
    Windows(const Context &ctx, Remote &remote);

    /// Has every window mount it, now and later, and waits for the first. Throws why it did not load; false
    /// if there is no window.
    Task<bool> mount(api::DynamicHalf half, Stop stop);
    void unmount(const std::string &package);

    Task<std::optional<std::string>> listSlots(Stop stop);

private:
    Task<> serve(Nothing, Sink<api::DynamicOrders> send, Stop stop);
    Task<std::optional<std::string>> answerTo(std::string ticket, Stop stop);

    api::DynamicOrders m_orders;
    std::map<std::string, std::optional<std::string>> m_answers;
    int m_count = 0;
    Condition m_changed;
};

} // namespace graft
