#include "remote/connection.h"

#include "remote/greeting.h"

namespace graft {
namespace {

constexpr Milliseconds handshakeLimit(20'000);
constexpr Milliseconds firstReopenDelay(20);
constexpr Milliseconds longestReopenDelay(1000);

} // namespace

Connection::Connection(Context ctx)
    : m_ctx(std::move(ctx))
{}

void Connection::setProblem(std::string problem)
{
    if (std::exchange(m_problem, problem) != problem)
        announce();
}

Task<> Connection::attach(Descriptor input, Descriptor output, Stop stop)
{
    const auto relay = [this](const std::string &name, const Json &payload) {
        m_ctx.emit<HostEvent>(name, payload);
    };
    Peer peer(std::move(input), std::move(output), {.notification = relay});
    LinkedStop link(stop);
    std::vector<Task<>> tasks;
    tasks.push_back(greet(&peer, &link));
    tasks.push_back(peer.run(link.stop()));
    const auto failures = co_await allSettled(std::move(tasks));
    if (std::exchange(m_peer, nullptr))
        announce();
    throwIfStopped(stop);
    if (!failures.empty())
        std::rethrow_exception(failures.front());
}

Task<> Connection::greet(Peer *peer, LinkedStop *link)
{
    const Timeout timeout(handshakeLimit, link->stop());
    try {
        m_host = co_await greetHost(peer, timeout.stop());
    } catch (...) {
        link->cancel();
        if (timeout.hasExpired())
            throw Error(Tr::tr("the host does not answer"));
        throw;
    }
    m_peer = peer;
    m_problem.clear();
    announce();
}

Task<Json> Connection::request(std::string method, Json params, Stop stop, Peer::OnItem onItem)
{
    while (!m_peer)
        co_await m_changed.wait(stop);
    co_return co_await m_peer->request(std::move(method), std::move(params), stop, std::move(onItem));
}

Task<> Connection::keepOpen(std::function<Task<>()> open, Stop stop)
{
    for (Milliseconds delay = firstReopenDelay;;) {
        try {
            co_await open();
            co_return;
        } catch (const Unavailable &) {
            delay = std::min(2 * delay, longestReopenDelay);
        }
        co_await sleep(delay, stop);
        if (!m_peer)
            delay = firstReopenDelay;
    }
}

void Connection::announce()
{
    m_changed.notifyAll();
    m_ctx.emit<ConnectionChange>();
}

} // namespace graft
