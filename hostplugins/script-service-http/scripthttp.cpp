#include "host/scriptservice.h"
#include "kernel/digest.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/socket.h"

#include <sys/socket.h>

// Offers `webServer` and `connection` to scripts. A sandbox may have no sockets at all, so the host listens,
// on a socket that only the user's own programs reach, and passes the bytes to an HTTP server in the script.
namespace graft {
namespace {

constexpr size_t mostClients = 64;
constexpr size_t pieceBytes = 64 << 10;

struct Piece
{
    int64_t client = 0;
    /// Base64. None ends the connection.
    std::optional<std::string> data;
};

/// Of one process, while it has a route.
struct Site
{
    ScriptPtr script;
    int routes = 0;
    std::stop_source closing;
    std::map<int64_t, std::shared_ptr<Descriptor>> clients;
};
using SitePtr = std::shared_ptr<Site>;

class Sites
{
public:
    explicit Sites(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    ScriptRegistration addRoute(const ScriptObject &object, const Json &path)
    {
        ScriptRegistration registration{
            .contribution = {{api::Contribution::Kind::Route, fromJson<std::string>(path)}}};
        if (object.script->isTrial())
            return registration;
        SitePtr site = siteOf(object.script);
        if (!site) {
            site = m_sites.emplace_back(std::make_shared<Site>(object.script));
            m_ctx.spawn("script routes", std::bind_front(&Sites::listen, this, site));
        }
        ++site->routes;
        registration.effects.push_back(object.ctx.defer("route", [site] {
            if (--site->routes == 0)
                site->closing.request_stop();
        }));
        return registration;
    }

    Task<Json> write(ScriptPtr script, Json params, Stop stop) const
    {
        const auto piece = fromJson<Piece>(params);
        const SitePtr site = siteOf(script);
        if (!site || !site->clients.contains(piece.client))
            co_return Json(false);
        const std::shared_ptr<Descriptor> client = site->clients.at(piece.client);
        if (!piece.data)
            ::shutdown(client->number(), SHUT_RDWR);
        const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(piece.data.value_or("")));
        for (QByteArrayView rest = bytes; !rest.empty();) {
            const ssize_t size = ::send(client->number(), rest.data(), size_t(rest.size()), MSG_NOSIGNAL);
            if (size >= 0)
                rest = rest.sliced(size);
            else if (errno == EAGAIN)
                co_await untilWritable(client->number(), stop);
            else
                co_return Json(false);
        }
        co_return Json(true);
    }

private:
    SitePtr siteOf(const ScriptPtr &script) const
    {
        const auto found = std::ranges::find_if(m_sites, [&](const SitePtr &site) {
            return site->script == script && !site->closing.stop_requested();
        });
        return found == m_sites.end() ? nullptr : *found;
    }

    Task<> listen(SitePtr site, Stop stop)
    {
        const LinkedStop open(stop, site->closing.get_token());
        const auto forget = qScopeGuard([&] { std::erase(m_sites, site); });
        // The site that this one replaces lets go of the socket first.
        co_await nextTurn();
        const Launch &launch = m_ctx.get<Launch>();
        const std::string owner = fill("%1\n%2", launch.profileFolder(), site->script->package());
        const Path path = launch.home / "run" / fill("plugin-%1.sock", digestName(owner, 12));
        const auto listener = SocketListener::listen(path);
        site->script->note(listener
                               ? fill(Tr::tr("Its HTTP routes are served on the socket %1"), path)
                               : fill(Tr::tr("Another Graft serves its HTTP routes on the socket %1"), path));
        while (listener) {
            auto client = std::make_shared<Descriptor>(co_await listener->accept(open.stop()));
            if (site->clients.size() == mostClients)
                continue;
            site->clients[++m_lastClient] = std::move(client);
            m_ctx.spawn("script route's client", std::bind_front(relay, site, m_lastClient));
        }
        co_await Promise<>().wait(open.stop());
    }

    static Task<> relay(SitePtr site, int64_t id, Stop stop)
    {
        const LinkedStop open(stop, site->closing.get_token());
        const int socket = site->clients.at(id)->number();
        const auto close = qScopeGuard([&] {
            ::shutdown(socket, SHUT_RDWR);
            site->clients.erase(id);
            site->script->notify("http/read", toJson(Piece{id}));
        });
        for (QByteArray buffer(pieceBytes, '\0');;) {
            co_await untilReadable(socket, open.stop());
            const ssize_t size = ::recv(socket, buffer.data(), pieceBytes, 0);
            if (size == 0 || (size < 0 && errno != EAGAIN))
                co_return;
            const Piece piece{id, buffer.left(std::max<ssize_t>(size, 0)).toBase64().toStdString()};
            co_await site->script->request("http/read", toJson(piece), open.stop());
        }
    }

    Context m_ctx;
    std::vector<SitePtr> m_sites;
    int64_t m_lastClient = 0;
};

void apply(const Context &ctx, ScriptBridges &bridges, Launch &)
{
    auto &sites = ctx.make<Sites>(ctx);
    bridges.accept(ctx, "route", std::bind_front(&Sites::addRoute, &sites));
    bridges.handle(ctx, "http/write", std::bind_front(&Sites::write, &sites));
    ScriptOffer server(ctx, "webServer");
    server.hasModule();
    server.unsupported({"collectIndexInjections", "renderIndex"});
    server.publish();
    bridges.offer(ctx, "connection");
}

} // namespace

GRAFT_PLUGIN("script-service-http", apply)

} // namespace graft
