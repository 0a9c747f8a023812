#include "api/mcpresources.h"
#include "host/commands.h"
#include "host/mcp.h"
#include "host/secrets.h"
#include "host/workspace.h"
#include "mcp/protocol.h"
#include "remote/remote.h"
#include "uritemplate.h"

namespace graft {
namespace {

using Offers = std::vector<api::McpResourceOffer>;

constexpr size_t offersPerKind = 20;
constexpr size_t maxNameBytes = 200;
constexpr size_t maxUriBytes = 2000;
constexpr Milliseconds findPatience(5000);

/// One server's answer to a query.
class Search
{
public:
    Search(McpServerPtr server, const std::string &query)
        : m_server(std::move(server))
        , m_isAddressed(query.starts_with(m_server->name() + ':'))
        , m_typed(qs(m_isAddressed ? query.substr(m_server->name().size() + 1) : query))
    {}

    Task<Offers> run(Stop stop)
    {
        const std::vector<Json> resources = co_await m_server->list("resources/list", stop);
        for (const Json &resource : resources) {
            const std::string uri = mcp::textAt(resource, {"uri"});
            // Those are the pages of apps.
            if (m_offers.size() < offersPerKind && !uri.starts_with("ui://") && matches(resource, uri))
                offer(titleOf(resource), qs(uri), true);
        }
        const std::vector<Json> templates = co_await m_server->list("resources/templates/list", stop);
        for (const Json &item : templates) {
            if (m_offers.size() < 2 * offersPerKind)
                co_await offerTemplate(item, stop);
        }
        co_return std::move(m_offers);
    }

private:
    static std::string titleOf(const Json &item)
    {
        const std::string title = mcp::textAt(item, {"title"});
        return title.empty() ? mcp::textAt(item, {"name"}) : title;
    }

    bool matches(const Json &item, const std::string &uri) const
    {
        return qs(fill("%1\n%2\n%3", titleOf(item), uri, m_isAddressed ? "" : m_server->name()))
            .contains(m_typed, Qt::CaseInsensitive);
    }

    Task<> offerTemplate(Json item, Stop stop)
    {
        const std::string pattern = mcp::textAt(item, {"uriTemplate"});
        if (pattern.size() > maxUriBytes)
            co_return;
        const auto place = m_isAddressed ? TemplatePlace::of(qs(pattern), m_typed) : std::nullopt;
        if (!place || place->variable.isEmpty() || !m_typed.startsWith(place->before)) {
            if (const auto start = TemplatePlace::of(qs(pattern), {}); start && matches(item, pattern))
                offer(titleOf(item), start->before, start->variable.isEmpty());
            co_return;
        }
        if (place->isLast && !place->value.isEmpty())
            offer(titleOf(item), place->after.isEmpty() ? m_typed : place->with(place->value), true);
        const Json values = co_await completionsAt(pattern, *place, stop);
        for (const Json &value : values) {
            if (value.is_string() && m_offers.size() < 2 * offersPerKind)
                offer(titleOf(item), place->with(qs(value.get<std::string>())), place->isLast);
        }
        if (values.empty() && (!place->isLast || place->value.isEmpty()))
            offer(fill(Tr::tr("%1: type its %2"), titleOf(item), place->variable),
                  place->value.isEmpty() ? m_typed : place->with(place->value), false);
    }

    Task<Json> completionsAt(std::string pattern, TemplatePlace place, Stop stop) const
    {
        if (!m_server->capabilities().contains("completions"))
            co_return Json();
        const Json params{
            {"ref", {{"type", "ref/resource"}, {"uri", pattern}}},
            {"argument", {{"name", place.variable.toStdString()}, {"value", place.value.toStdString()}}},
            {"context", {{"arguments", toJson(place.earlier)}}}};
        try {
            const Json result = co_await m_server->request("completion/complete", params, {}, stop);
            co_return Json(mcp::at(result, {"completion", "values"}));
        } catch (const Error &) {
            // The value can still be typed in full.
            co_return Json();
        }
    }

    void offer(const std::string &title, const QString &uri, bool isWhole)
    {
        const std::string whole = uri.toStdString();
        if (whole.size() <= maxUriBytes
            && (!isWhole || std::ranges::count(m_offers, whole, &api::McpResourceOffer::uri) == 0))
            m_offers.push_back(
                {m_server->name(), std::string(firstBytes(title, maxNameBytes)), whole, isWhole});
    }

    McpServerPtr m_server;
    bool m_isAddressed;
    QString m_typed;
    Offers m_offers;
};

Task<> searchInto(std::map<std::string, Offers> *found, McpServerPtr server, std::string query,
                  Sink<Offers> send, Stop stop)
{
    Offers own = co_await Search(server, query).run(stop);
    (*found)[server->name()] = std::move(own);
    Offers all;
    for (const auto &[name, offers] : *found)
        std::ranges::copy(offers, std::back_inserter(all));
    co_await send(all);
}

struct Resources
{
    Task<std::vector<McpServerPtr>> serversAt(api::Whereabouts place, Stop stop) const
    {
        const Path folder = co_await offThread([&] { return resolveWorkspace(place.cwd); });
        const ScopePtr scope = co_await scopeOf(ctx, place, stop);
        co_return mcp.serversIn(folder, scope);
    }

    Task<> find(api::McpResourceQuery query, Sink<Offers> send, Stop stop) const
    {
        const std::vector<McpServerPtr> servers = co_await serversAt(query.place, stop);
        const Timeout patience(findPatience, stop);
        std::map<std::string, Offers> found;
        std::vector<Task<>> searches;
        for (const McpServerPtr &server : servers) {
            if (server->state() == api::McpState::Connected)
                searches.push_back(searchInto(&found, server, query.text, send, patience.stop()));
        }
        co_await allSettled(std::move(searches));
    }

    Task<api::McpResourceContent> read(api::McpResourceRef resource, Stop stop) const
    {
        const std::vector<McpServerPtr> servers = co_await serversAt(resource.place, stop);
        const auto server = std::ranges::find(servers, resource.server, &McpServer::name);
        if (server == servers.end())
            throw Error(Tr::tr("there is no MCP server named %1"), resource.server);
        const Json params{{"uri", resource.uri}};
        const Json result = co_await (*server)->request("resources/read", params, {}, stop);

        api::McpResourceContent content;
        std::vector<std::string> texts;
        for (const Json &part : mcp::at(result, {"contents"})) {
            if (mcp::at(part, {"text"}).is_string())
                texts.push_back(mcp::textAt(part, {"text"}));
            else if (content.blob.empty())
                content = {{}, mcp::textAt(part, {"mimeType"}), mcp::textAt(part, {"blob"})};
        }
        if (!texts.empty())
            content = {withoutSecrets(ctx, join(texts, "\n\n"))};
        else if (content.blob.empty())
            throw Error(Tr::tr("the server gave no content"));
        if (content.text.value_or("").size() + content.blob.size() / 4 * 3 > api::maxMcpResourceBytes)
            throw Error(Tr::tr("it is over the limit of %1 MiB"), api::maxMcpResourceBytes >> 20);
        co_return content;
    }

    Context ctx;
    Mcp &mcp;
};

void apply(Context ctx, Mcp &mcp, Agents &, Remote &remote)
{
    const auto &resources = ctx.make<Resources>(ctx, mcp);
    remote.serve<api::FindMcpResources>(ctx, std::bind_front(&Resources::find, &resources));
    remote.handle<api::ReadMcpResource>(ctx, std::bind_front(&Resources::read, &resources));
}

GRAFT_PLUGIN("mcp-resources", apply)

} // namespace
} // namespace graft
