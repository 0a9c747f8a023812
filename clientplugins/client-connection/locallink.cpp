#include "links.h"

#include "api/host.h"
#include "backoff.h"
#include "client/lifetime.h"
#include "link/hoststarter.h"
#include "loader/loader.h"
#include "remote/greeting.h"
#include "remote/socket.h"

#include <QFileSystemWatcher>
#include <fcntl.h>

namespace graft {
namespace {

constexpr Backoff::Times localRetries{
    .firstPause = Milliseconds(50), .longestPause = Milliseconds(10'000), .steadyLink = Milliseconds(15'000)};
constexpr Milliseconds visitLimit(20'000);
constexpr int failuresBeforeTelling = 3;

/// Calls on a host that is not the window's own. Throws if it does not answer.
Task<> visit(Descriptor socket, std::optional<api::QuitParams> quit, Stop stop)
{
    const Timeout patience(visitLimit, stop);
    try {
        co_await callOnce(std::move(socket), std::string(quit ? api::QuitHost::method : ""), toJson(quit),
                          patience.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
        throw Error(Tr::tr("the host does not answer"));
    }
}

/// Keeps the connection attached to the present profile's host.
class HostLink
{
public:
    HostLink(const Context &ctx, Path program, const Launch &launch, Connection &connection)
        : m_ctx(ctx)
        , m_launch(launch)
        , m_connection(connection)
        , m_starter(std::move(program), launch.home)
    {
        ctx.connect(&m_logWatcher, &QFileSystemWatcher::fileChanged, [this] { m_starter.boundLog(); });
        ctx.on<BeforeQuit>(std::bind_front(&HostLink::quitHosts, this));
        ctx.on<ProfileStarting>(std::bind_front(&HostLink::startOther, this));
        ctx.on<ProfileChange>(std::bind_front(&HostLink::leaveHost, this));
        ctx.spawn("keeping the link", std::bind_front(&HostLink::keepLinked, this));
    }

private:
    Task<> keepLinked(Stop stop)
    {
        while (!m_isQuitting) {
            m_socket = socketOf(m_launch);
            m_leftSockets.erase(m_socket);
            try {
                co_await keepLinkedToOne(m_link.emplace(stop).stop());
            } catch (const Cancelled &) {
                throwIfStopped(stop);
                // It frees its sessions for the next host at once, or else finishes its turns first.
                m_leftSockets.insert(m_socket);
                m_ctx.spawn("leaving a host", std::bind_front(askToQuit, m_socket, api::QuitParams{true}));
            }
        }
    }

    Task<> keepLinkedToOne(Stop stop)
    {
        for (Backoff backoff(localRetries); !m_isQuitting;) {
            backoff.beginAttempt();
            std::string cause = fill(Tr::tr("it ended"));
            try {
                Descriptor input = co_await m_starter.reach(m_launch, stop);
                Descriptor output(::fcntl(input.number(), F_DUPFD_CLOEXEC, 0));
                if (m_logWatcher.files().isEmpty() && QFile::exists(m_starter.logFile()))
                    m_logWatcher.addPath(m_starter.logFile());
                co_await m_connection.attach(std::move(input), std::move(output), stop);
            } catch (const Error &error) {
                cause = error.what();
            }
            backoff.endAttempt();
            if (backoff.failures() >= failuresBeforeTelling)
                m_connection.setProblem(explain(cause));
            co_await sleep(backoff.pause(), stop);
        }
    }

    Task<> startOther(Launch other, Stop stop)
    {
        try {
            co_await visit(co_await m_starter.reach(other, stop), {}, stop);
        } catch (const Error &error) {
            throw Error("%1%2", fill(Tr::tr("its host did not start: %1"), error.what()),
                        m_starter.lastWords());
        }
    }

    // Any call that is made after this goes to the new host.
    Task<> leaveHost(Stop stop)
    {
        while (!m_isQuitting && m_socket != socketOf(m_launch)) {
            m_link->cancel();
            co_await sleep(Milliseconds(0), stop);
        }
    }

    std::string explain(const std::string &cause) const
    {
        return fill(
                   Tr::tr(
                       "Graft cannot reach its host: %1. It keeps trying, and holds what you send. To find the cause, read %2, or start Graft with --safe-mode."),
                   cause, m_starter.logFile())
               + m_starter.lastWords();
    }

    static Task<> askToQuit(Path address, api::QuitParams params, Stop stop)
    {
        try {
            if (Descriptor socket = connectToSocket(address))
                co_await visit(std::move(socket), params, stop);
        } catch (const Error &) {
            // It has ended already.
        }
    }

    Task<> quitHosts(Stop stop)
    {
        m_isQuitting = true;
        for (const Path &address : std::exchange(m_leftSockets, {}))
            co_await askToQuit(address, {}, stop);
        if (m_connection.isConnected())
            co_await m_connection.call<api::QuitHost>({}, stop);
    }

    Context m_ctx;
    const Launch &m_launch;
    Connection &m_connection;
    HostStarter m_starter;
    QFileSystemWatcher m_logWatcher;
    Path m_socket;
    /// Of the hosts of the profiles that this window has switched away from.
    std::set<Path> m_leftSockets;
    std::optional<LinkedStop> m_link;
    bool m_isQuitting = false;
};

} // namespace

void linkToLocalHost(const Context &ctx, Path program, Connection &connection)
{
    ctx.make<HostLink>(ctx, std::move(program), ctx.get<Launch>(), connection);
}

} // namespace graft
