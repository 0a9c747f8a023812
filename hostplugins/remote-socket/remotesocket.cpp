#include "api/host.h"
#include "loader/loader.h"
#include "remote/remote.h"
#include "remote/socket.h"

// Serves windows over the local socket, and ends the host once none needs it.
namespace graft {
namespace {

struct Config
{
    /// How long an idle host waits for its first client, and for one to come back.
    int firstClientMs = 15'000;
    int lingerMs = 2000;
    /// The same with --linger, for a client on another machine, whose link may only have dropped.
    int farLingerMs = 600'000;
};

class SocketServer
{
public:
    SocketServer(Context ctx, Config config, Remote &remote, std::unique_ptr<SocketListener> listener)
        : m_ctx(std::move(ctx))
        , m_config(config)
        , m_remote(remote)
        , m_listener(std::move(listener))
    {}

    Task<> acceptClients(Stop stop)
    {
        // A client that connects earlier waits in the socket's backlog, and so finds every handler in place.
        co_await m_ctx.get<Loader>().ready(stop);
        while (true) {
            const auto socket = std::make_shared<Descriptor>(co_await m_listener->accept(stop));
            m_ctx.spawn("client", [this, socket](Stop clientStop) {
                return serve(std::move(*socket), std::move(clientStop));
            });
        }
    }

    Task<> exitWhenUnneeded(Stop stop)
    {
        while (true) {
            const Timeout quiet(Milliseconds(m_hadClient ? m_config.lingerMs : m_config.firstClientMs), stop);
            try {
                co_await m_clientsChanged.wait(m_clients > 0 ? stop : quiet.stop());
            } catch (const Cancelled &) {
                throwIfStopped(stop);
                if (m_clients == 0 && !m_ctx.bail<AppBusy>())
                    m_ctx.emit<AppExit>(0);
            }
        }
    }

    void quit(api::QuitParams params) const
    {
        if (m_clients == 1 && !(params.unlessBusy && m_ctx.bail<AppBusy>()))
            m_ctx.emit<AppExit>(0);
    }

private:
    Task<> serve(Descriptor socket, Stop stop)
    {
        m_hadClient = true;
        countClient(1);
        const auto leave = qScopeGuard([this] { countClient(-1); });
        co_await m_remote.attach(std::move(socket), Descriptor(), std::move(stop));
    }

    void countClient(int change)
    {
        m_clients += change;
        m_clientsChanged.notifyAll();
    }

    Context m_ctx;
    Config m_config;
    Remote &m_remote;
    std::unique_ptr<SocketListener> m_listener;
    int m_clients = 0;
    bool m_hadClient = false;
    Condition m_clientsChanged;
};

void apply(Context ctx, Config config, Launch &launch, Remote &remote)
{
    std::unique_ptr<SocketListener> listener;
    try {
        listener = SocketListener::listen(hostSocketPath(launch.home, launch.layerArguments()));
    } catch (const Error &) {
        // Also after a reload: with no socket, nothing could reach this host or would ever end it.
        ctx.emit<AppExit>(1);
        throw;
    }
    if (!listener) {
        logWarning(fill(Tr::tr("a host for this profile is already running")));
        return ctx.emit<AppExit>(0);
    }
    if (std::ranges::count(launch.arguments, "--linger") > 0)
        config.lingerMs = config.farLingerMs;
    auto &server = ctx.make<SocketServer>(ctx, config, remote, std::move(listener));
    remote.handle<api::QuitHost>(ctx, [&server](api::QuitParams params) { server.quit(params); });
    ctx.spawn("accepting clients", std::bind_front(&SocketServer::acceptClients, &server));
    ctx.spawn("watching for idleness", std::bind_front(&SocketServer::exitWhenUnneeded, &server));
}

GRAFT_PLUGIN("remote-socket", apply)

} // namespace
} // namespace graft
