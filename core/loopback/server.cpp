#include "server.h"

#include "kernel/files.h"
#include "loopback/exchange.h"

#include <QSocketNotifier>
#include <QUrl>
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/epoll.h>

namespace graft {
namespace {

// The library would do this too, but loses the reason for a failure. The caller owns the descriptor.
int listenOn(uint16_t port)
{
    const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    const int on = 1;
    if (!socket || ::setsockopt(socket.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0
        || ::bind(socket.number(), reinterpret_cast<const sockaddr *>(&address), sizeof address) != 0
        || ::listen(socket.number(), SOMAXCONN) != 0)
        throw systemError(fill(Tr::tr("Cannot listen on port %1"), port));
    return ::fcntl(socket.number(), F_DUPFD_CLOEXEC, 0);
}

MHD_Result collectValue(void *target, MHD_ValueKind kind, const char *name, const char *value)
{
    auto &request = *static_cast<LoopbackRequest *>(target);
    const std::string text = value ? value : "";
    if (kind == MHD_GET_ARGUMENT_KIND)
        request.query.emplace(name, text);
    else if (auto [entry, isNew] = request.headers.emplace(QByteArray(name).toLower().toStdString(), text);
             !isNew)
        entry->second += ", " + text;
    return MHD_YES;
}

int socketOf(MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

} // namespace

bool isLoopbackHost(std::string_view host)
{
    const std::string name = qs(host).toLower().toStdString();
    in_addr address{};
    if (inet_pton(AF_INET, name.c_str(), &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return name == "localhost" || name.ends_with(".localhost") || name == "::1";
}

std::string LoopbackRequest::header(const std::string &name) const
{
    const auto found = headers.find(name);
    return found == headers.end() ? std::string() : found->second;
}

class LoopbackServer::Daemon
{
public:
    Daemon(LoopbackOptions options, Handler handler)
        : m_options(options)
        , m_handler(std::move(handler))
    {
        const MHD_AccessHandlerCallback onRequest = [](void *self, MHD_Connection *connection,
                                                       const char *path, const char *method, const char *,
                                                       const char *upload, size_t *size, void **) {
            return static_cast<Daemon *>(self)->advance(connection, method, path,
                                                        {upload, std::exchange(*size, 0)});
        };
        const MHD_RequestCompletedCallback onEnd = [](void *self, MHD_Connection *connection, void **,
                                                      MHD_RequestTerminationCode code) {
            static_cast<Daemon *>(self)->forget(connection, code == MHD_REQUEST_TERMINATED_COMPLETED_OK);
        };
        m_library.reset(MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, options.port, nullptr,
                                         nullptr, onRequest, this, MHD_OPTION_LISTEN_SOCKET,
                                         listenOn(options.port), MHD_OPTION_NOTIFY_COMPLETED, onEnd, this,
                                         MHD_OPTION_END));
        if (!m_library)
            throw Error(Tr::tr("Cannot listen on port %1"), options.port);
        m_options.port = MHD_get_daemon_info(m_library.get(), MHD_DAEMON_INFO_BIND_PORT)->port;
        m_again.setSingleShot(true);
        m_again.callOnTimeout([this] { pump(); });
    }

    uint16_t port() const { return m_options.port; }

    Task<> run(Stop stop)
    {
        m_stop = stop;
        {
            const QSocketNotifier traffic(
                MHD_get_daemon_info(m_library.get(), MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
                QSocketNotifier::Read);
            QObject::connect(&traffic, &QSocketNotifier::activated, [this] { pump(); });
            const QSocketNotifier hangUps(m_hangUps.number(), QSocketNotifier::Read);
            QObject::connect(&hangUps, &QSocketNotifier::activated, [this] { noticeHangUps(); });

            const std::stop_callback wake(stop, [this] { m_changed.notifyAll(); });
            while (!stop.stop_requested() || m_handlers > 0)
                co_await m_changed.wait({});
        }
        // The last answers go out, as far as the sockets take them at once.
        do
            pump();
        while (m_again.isActive());
        m_library.reset();
    }

private:
    void pump()
    {
        m_again.stop();
        MHD_run(m_library.get());
        // No connection has a time limit, so a timeout means that work is left.
        if (MHD_UNSIGNED_LONG_LONG delay = 0; MHD_get_timeout(m_library.get(), &delay) == MHD_YES)
            m_again.start();
    }

    // libmicrohttpd calls this for the headers, for each piece of the body, and then until it has an answer.
    MHD_Result advance(MHD_Connection *connection, const char *method, const char *path,
                       std::string_view upload)
    {
        std::shared_ptr<LoopbackExchange> &exchange = m_exchanges[connection];
        if (!exchange) {
            exchange = std::make_shared<LoopbackExchange>(connection, [this] { m_again.start(); });
            LoopbackRequest &request = exchange->request;
            request.method = method;
            request.path = path;
            MHD_get_connection_values(connection, MHD_HEADER_KIND, collectValue, &request);
            MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, collectValue, &request);
            if (!isLoopbackHost(QUrl("//" + qs(request.header("host"))).host().toStdString()))
                exchange->send(MHD_HTTP_FORBIDDEN, {}, {});
            else if (qs(request.header("content-length")).toULongLong() > m_options.maxBodyBytes)
                exchange->send(MHD_HTTP_CONTENT_TOO_LARGE, {}, {});
            return exchange->hasBegun() ? exchange->answer() : MHD_YES;
        }
        if (!upload.empty()) {
            // No answer can be given in the middle of a body, so the rest of a long one is dropped.
            exchange->isTooLarge |= exchange->request.body.size() + upload.size() > m_options.maxBodyBytes;
            if (!exchange->isTooLarge)
                exchange->request.body += upload;
            return MHD_YES;
        }
        if (!std::exchange(exchange->isDispatched, true)) {
            if (exchange->isTooLarge || m_stop.stop_requested()) {
                exchange->send(
                    exchange->isTooLarge ? MHD_HTTP_CONTENT_TOO_LARGE : MHD_HTTP_SERVICE_UNAVAILABLE, {}, {});
            } else {
                epoll_event event{EPOLLRDHUP | EPOLLONESHOT, {.ptr = connection}};
                epoll_ctl(m_hangUps.number(), EPOLL_CTL_ADD, socketOf(connection), &event);
                serve(exchange);
            }
        }
        return exchange->answer();
    }

    Task<> serve(std::shared_ptr<LoopbackExchange> exchange)
    {
        ++m_handlers;
        bool succeeded = false;
        try {
            const LinkedStop ended(exchange->stop(), m_stop);
            co_await m_handler(std::move(exchange->request), exchange, ended.stop());
            succeeded = true;
        } catch (const Cancelled &) {
            succeeded = false;
        } catch (...) {
            logWarning(messageOf(std::current_exception()));
        }
        exchange->finish(succeeded);
        --m_handlers;
        m_changed.notifyAll();
    }

    void forget(MHD_Connection *connection, bool isWhole)
    {
        const auto entry = m_exchanges.extract(connection);
        if (!entry)
            return;
        epoll_ctl(m_hangUps.number(), EPOLL_CTL_DEL, socketOf(connection), nullptr);
        entry.mapped()->detach();
        if (!isWhole)
            entry.mapped()->abandon();
    }

    void noticeHangUps()
    {
        for (epoll_event event{}; epoll_wait(m_hangUps.number(), &event, 1, 0) == 1;) {
            if (const auto found = m_exchanges.find(auto(event.data.ptr)); found != m_exchanges.end())
                found->second->abandon();
        }
    }

    LoopbackOptions m_options;
    Handler m_handler;
    Stop m_stop;
    std::map<void *, std::shared_ptr<LoopbackExchange>> m_exchanges;
    int m_handlers = 0;
    Condition m_changed;
    QTimer m_again;
    // libmicrohttpd does not watch a suspended connection, so it would miss a client that leaves.
    Descriptor m_hangUps{epoll_create1(EPOLL_CLOEXEC)};
    std::unique_ptr<MHD_Daemon, decltype(&MHD_stop_daemon)> m_library{nullptr, MHD_stop_daemon};
};

LoopbackServer::LoopbackServer(LoopbackOptions options, Handler handler)
    : m_daemon(std::make_unique<Daemon>(options, std::move(handler)))
{}

LoopbackServer::~LoopbackServer() = default;

uint16_t LoopbackServer::port() const
{
    return m_daemon->port();
}

std::string LoopbackServer::origin() const
{
    return fill("http://127.0.0.1:%1", port());
}

Task<> LoopbackServer::run(Stop stop)
{
    return m_daemon->run(std::move(stop));
}

} // namespace graft
