#include "remote/remote.h"

namespace graft {

Task<> Remote::attach(Descriptor input, Descriptor output, Stop stop)
{
    std::optional<Peer> peer;
    Peer::Handlers handlers{.request = [&](std::string method, Json params, Peer::SendItem send,
                                           Stop callStop) -> Task<Json> {
        if (m_clients.contains(&*peer))
            co_return co_await dispatch(std::move(method), std::move(params), std::move(send), callStop);
        if (method != Hello::method)
            throw Error(Tr::tr("the first call must be %1"), Hello::method);
        if (const int version = fromJson<Greeting>(params).version; version != remoteVersion)
            throw Error(
                Tr::tr(
                    "this window speaks version %1 of Remote, but the running host is Graft %2, which speaks version %3. That host ends once its turns are done and its own windows are closed, and the right one then starts"),
                version, GRAFT_VERSION, remoteVersion);
        m_clients.insert(&*peer);
        co_return toJson(Greeting{remoteVersion, QCoreApplication::applicationPid()});
    }};
    peer.emplace(std::move(input), std::move(output), std::move(handlers));
    const auto detach = qScopeGuard([&] { m_clients.erase(&*peer); });
    co_await peer->run(std::move(stop));
}

Task<Json> Remote::dispatch(std::string method, Json params, Peer::SendItem send, Stop stop)
{
    const auto handler = m_handlers.find(method);
    if (!handler)
        throw Unavailable(Tr::tr("no plugin of the host serves %1"), method);
    const Work work(handler->owner, method, stop);
    co_return co_await handler->value(std::move(params), std::move(send), work.stop());
}

} // namespace graft
