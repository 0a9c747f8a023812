#pragma once

#include "kernel/events.h"
#include "remote/declare.h"
#include "remote/peer.h"

namespace graft {

/// Connection::isConnected or Connection::problem changed.
using ConnectionChange = Emit<"connection/change">;

/// A client's end of Remote. It outlives any one link: a transport attaches a new one after each loss.
class Connection
{
public:
    static constexpr std::string_view serviceName = "connection";

    /// How the host's events reach `on`, by their name and payload.
    using HostEvent = Emit<"connection/event", std::string, Json>;

    explicit Connection(Context ctx);

    /// Waits for a link, then calls. Throws Error with the host's message, or Unavailable.
    template<class M>
    Task<typename M::Result> call(typename M::Params params, Stop stop)
    {
        co_return fromJson<typename M::Result>(
            co_await request(std::string(M::method), toJson(params), stop, {}));
    }

    /// Delivers a stream's items until the host ends it, and fails as call does.
    template<class S>
    Task<> stream(typename S::Params params, std::function<void(typename S::Item)> onItem, Stop stop)
    {
        const auto decode = [&](const Json &item) { onItem(fromJson<typename S::Item>(item)); };
        co_await request(std::string(S::stream), toJson(params), stop, decode);
    }

    /// Keeps a stream open across lost links and reloaded host plugins. Each opening asks `params`, which is
    /// where a follower says how far it has come. Throws any other error of the host's.
    template<class S>
    Task<> follow(std::function<typename S::Params()> params, std::function<void(typename S::Item)> onItem,
                  Stop stop)
    {
        const auto open = [&] { return stream<S>(params(), onItem, stop); };
        co_await keepOpen(open, stop);
    }

    /// Follows a stream that takes no parameters for as long as `ctx` lives.
    template<class S>
    void watch(const Context &ctx, std::function<void(typename S::Item)> onItem)
    {
        ctx.spawn(std::string(S::stream), [this, onItem = std::move(onItem)](Stop stop) {
            return follow<S>([] { return Nothing(); }, onItem, std::move(stop));
        });
    }

    template<class E>
    Effect on(const Context &ctx, std::function<void(const typename E::Payload &)> listener)
    {
        return ctx.on<HostEvent>(
            [listener = std::move(listener)](const std::string &name, const Json &payload) {
                if (name == E::event)
                    listener(fromJson<typename E::Payload>(payload));
            });
    }

    bool isConnected() const { return m_peer != nullptr; }
    /// The process at the other end of the present or last link.
    int64_t hostProcessId() const { return m_host.processId; }
    /// Why the transport cannot get a link; empty while it has one or still expects to.
    const std::string &problem() const { return m_problem; }
    void setProblem(std::string problem);

    /// Uses this link until it is lost or `stop`. Throws if the handshake fails.
    Task<> attach(Descriptor input, Descriptor output, Stop stop);

private:
    Task<> greet(Peer *peer, LinkedStop *link);
    Task<Json> request(std::string method, Json params, Stop stop, Peer::OnItem onItem);
    Task<> keepOpen(std::function<Task<>()> open, Stop stop);
    void announce();

    Context m_ctx;
    Peer *m_peer = nullptr;
    Greeting m_host;
    std::string m_problem;
    Condition m_changed;
};

} // namespace graft
