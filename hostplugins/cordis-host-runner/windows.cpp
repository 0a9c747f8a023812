#include "windows.h"

#include "api/messages.h"

#include <QScopeGuard>

namespace graft {
namespace {

// Longer than a script may take to load, so that its own error comes first.
constexpr Milliseconds answerLimit(30'000);

} // namespace

Windows::Windows(const Context &ctx, Remote &remote)
{
    remote.serve<api::ServeDynamic>(ctx, std::bind_front(&Windows::serve, this));
    remote.handle<api::AnswerDynamic>(ctx, [this](const api::DynamicAnswer &answer) {
        if (const auto open = m_answers.find(answer.ticket); open != m_answers.end() && !open->second)
            open->second = answer.text;
        m_changed.notifyAll();
    });
}

Task<bool> Windows::mount(api::DynamicHalf half, Stop stop)
{
    half.ticket = api::newId();
    m_orders.halves.push_back(half);
    const auto problem = co_await answerTo(half.ticket, std::move(stop));
    if (problem && !problem->empty())
        throw Error("%1", *problem);
    co_return problem.has_value();
}

void Windows::unmount(const std::string &package)
{
    std::erase_if(m_orders.halves, [&](const api::DynamicHalf &half) { return half.package == package; });
    m_changed.notifyAll();
}

Task<std::optional<std::string>> Windows::listSlots(Stop stop)
{
    while (m_orders.slotsTicket)
        co_await m_changed.wait(stop);
    const auto done = qScopeGuard([this] {
        m_orders.slotsTicket.reset();
        m_changed.notifyAll();
    });
    co_return co_await answerTo(m_orders.slotsTicket.emplace(api::newId()), std::move(stop));
}

Task<> Windows::serve(Nothing, Sink<api::DynamicOrders> send, Stop stop)
{
    ++m_count;
    const auto leave = qScopeGuard([this] {
        --m_count;
        m_changed.notifyAll();
    });
    for (Json sent;;) {
        if (const Json orders = toJson(m_orders); std::exchange(sent, orders) != orders)
            co_await send(m_orders);
        else
            co_await m_changed.wait(stop);
    }
}

Task<std::optional<std::string>> Windows::answerTo(std::string ticket, Stop stop)
{
    const std::optional<std::string> &answer = m_answers[ticket];
    const auto forget = qScopeGuard([&] { m_answers.erase(ticket); });
    m_changed.notifyAll();
    const Timeout limit(answerLimit, stop);
    try {
        while (!answer && m_count > 0)
            co_await m_changed.wait(limit.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
        throw Error(Tr::tr("the window did not answer"));
    }
    co_return auto(answer);
}

} // namespace graft
