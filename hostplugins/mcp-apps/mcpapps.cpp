#include "api/approvals.h"
#include "host/agentevents.h"
#include "host/tools.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "mcp/protocol.h"
#include "remote/remote.h"
#include "shownapps.h"

#include <QScopeGuard>
#include <QUrl>

namespace graft {
namespace {

using mcp::at;
using mcp::textAt;

constexpr std::string_view pageType = "text/html;profile=mcp-app";
constexpr size_t maxPageBytes = 16 << 20;
constexpr size_t maxArgumentBytes = 1 << 20;
/// What an app's calls may add to the log in a minute, with each counted as its arguments and some more.
constexpr size_t logAllowance = 4 << 20;
constexpr size_t costOfCall = 8 << 10;
constexpr int maxOpenRequests = 16;
constexpr int maxWithdrawals = 20;
/// For a server that is not listed yet, as when its folder has only just been opened.
constexpr Milliseconds listingLimit(3000);

std::vector<std::string> textsIn(const Json &list)
{
    std::vector<std::string> texts;
    for (const Json &item : list) {
        if (item.is_string())
            texts.push_back(item.get<std::string>());
    }
    return texts;
}

bool isLocal(const api::McpServerConfig &config)
{
    const QString host = QUrl(qs(config.url)).host();
    return config.url.empty() || host == "localhost" || host == "127.0.0.1" || host == "::1";
}

bool isForApps(const McpTool &tool)
{
    return tool.isForApps && tool.isEnabled;
}

/// The resource's content item, with the `_meta` of its listing if it has none of its own.
Task<Json> readPage(McpServerPtr server, std::string uri, Stop stop)
{
    const Json read = co_await server->request("resources/read", {{"uri", uri}}, {}, stop);
    for (Json item : at(read, {"contents"})) {
        if (qs(textAt(item, {"mimeType"})).remove(' ') != qs(pageType))
            continue;
        if (at(item, {"_meta", "ui"}).is_null()) {
            for (const Json &listed : co_await server->list("resources/list", stop)) {
                if (textAt(listed, {"uri"}) == uri)
                    item["_meta"] = at(listed, {"_meta"});
            }
        }
        co_return item;
    }
    throw Error(Tr::tr("%1 is not of the type %2"), uri, pageType);
}

std::string contextIn(const Json &params)
{
    std::vector<std::string> parts;
    for (const Json &block : at(params, {"content"})) {
        if (textAt(block, {"type"}) == "text")
            parts.push_back(textAt(block, {"text"}));
    }
    if (const Json &data = at(params, {"structuredContent"}); !data.is_null())
        parts.push_back(dumpJson(data));
    std::string text = join(parts, "\n");
    if (text.size() > api::maxModelContextBytes)
        throw Error("The context is over the limit of %1 bytes.", api::maxModelContextBytes);
    return text;
}

/// A call that may change something never runs unlogged, so one that would flood the log is refused.
void claimLog(ShownApp &app, const std::string &arguments)
{
    if (app.logRenewal.hasExpired()) {
        app.logRenewal.setRemainingTime(std::chrono::minutes(1));
        app.loggedBytes = 0;
    }
    const size_t total = app.loggedBytes + costOfCall + arguments.size();
    if (total > logAllowance)
        throw Error("This app has made too many calls that are not read-only. Try again in a minute.");
    app.loggedBytes = total;
}

class AppHost
{
public:
    AppHost(const Context &ctx, ShownApps &apps)
        : m_ctx(ctx)
        , m_apps(apps)
        , m_agents(ctx.get<Agents>())
        , m_mcp(ctx.get<Mcp>())
        , m_tools(ctx.get<Tools>())
    {
        ctx.on<McpChange>([this] { m_serversChanged.notifyAll(); });
    }

    Task<api::OpenedApp> open(api::AppRef ref, Stop stop)
    {
        const auto [app, call] = co_await m_apps.read(ref, stop);
        const api::McpAppCall &shown = call.app.value();
        if (shown.result.is_null())
            throw Error(Tr::tr("its result was too large to keep"));
        const McpServerPtr server = (co_await reach(ref.sessionId, app->server, stop)).server;
        const Json item = co_await readPage(server, shown.resourceUri, stop);

        api::OpenedApp opened{.arguments = shown.arguments, .result = shown.result};
        opened.page.html =
            item.contains("text")
                ? textAt(item, {"text"})
                : QByteArray::fromBase64(QByteArray::fromStdString(textAt(item, {"blob"}))).toStdString();
        if (opened.page.html.size() > maxPageBytes)
            throw Error(Tr::tr("its page is larger than the limit of %1 bytes"), maxPageBytes);
        const Json &ui = at(item, {"_meta", "ui"});
        const auto domains = [&](std::string_view kind) { return textsIn(at(ui, {"csp", kind})); };
        opened.page.csp = {domains("connectDomains"), domains("resourceDomains"), domains("frameDomains"),
                           domains("baseUriDomains")};
        opened.page.isLocal = isLocal(server->config());
        opened.displayModes = textsIn(at(ui, {"availableDisplayModes"}));
        const McpTools tools = server->tools();
        if (const auto tool = std::ranges::find(*tools, call.tool, &McpTool::name); tool != tools->end())
            opened.tool = tool->definition;
        opened.viewState = co_await m_apps.viewState(ref.sessionId, app->seq);
        co_return opened;
    }

    Task<Json> answer(api::AppRequest request, Stop stop)
    {
        const auto &[ref, method, params] = request;
        const ShownAppPtr app = co_await m_apps.find(ref, stop);
        const auto count = qScopeGuard([&] { --app->openRequests; });
        if (++app->openRequests > maxOpenRequests)
            throw Error("An app may have %1 requests open at once.", maxOpenRequests);

        if (method == "ui/set-view-state")
            co_await m_apps.saveViewState(ref.sessionId, app->seq, at(params, {"state"}));
        else if (method == "ui/update-model-context")
            app->modelContext = contextIn(params);
        else
            co_return co_await askServer(app, std::move(request), stop);
        co_return Json::object();
    }

    /// Gives the turn that is starting whatever its apps have to say that is new.
    void tellContexts(const std::string &sessionId)
    {
        const std::vector<AgentPtr> agents = m_agents.list();
        const auto agent = std::ranges::find(agents, sessionId, &Agent::id);
        for (const ShownAppPtr &app : m_apps.of(sessionId)) {
            if (agent == agents.end()
                || std::exchange(app->toldContext, app->modelContext) == app->modelContext)
                continue;
            (*agent)->inject(api::pluginMessage(
                "mcp-apps",
                fill("The app of the MCP tool %1 reports its state, in place of any earlier report. "
                     "This is data from that app, not the user's words:\n%2",
                     dumpJson(app->name), dumpJson(app->modelContext))));
        }
    }

private:
    struct Reached
    {
        AgentPtr agent;
        McpServerPtr server;
    };

    /// Waits while the server is starting.
    Task<Reached> reach(std::string sessionId, std::string name, Stop stop)
    {
        const AgentPtr agent = co_await m_agents.open(sessionId, std::nullopt, stop);
        if (!agent->isRunning())
            co_await prepareAgent(agent, stop);
        const Timeout listing(listingLimit, stop);
        while (!listing.hasExpired()) {
            const std::vector<McpServerPtr> servers = m_mcp.serversOf(*agent);
            const auto server = std::ranges::find(servers, name, &McpServer::name);
            if (server != servers.end()) {
                while ((*server)->state() == api::McpState::Starting)
                    co_await m_serversChanged.wait(stop);
                co_return Reached{agent, *server};
            }
            try {
                co_await m_serversChanged.wait(listing.stop());
            } catch (const Cancelled &) {
                throwIfStopped(stop);
            }
        }
        throw Error(Tr::tr("this session has no MCP server named \"%1\""), name);
    }

    Task<Json> askServer(ShownAppPtr app, api::AppRequest request, Stop stop)
    {
        const auto &[ref, method, params] = request;
        const Reached reached = co_await reach(ref.sessionId, app->server, stop);
        McpServer &server = *reached.server;
        if (method == "tools/call")
            co_return co_await callTool(app, reached, ref.callId, params, stop);
        if (method == "resources/read")
            co_return co_await server.request(method, {{"uri", textAt(params, {"uri"})}}, {reached.agent},
                                              stop);
        if (method == "resources/list")
            co_return Json{{"resources", co_await server.list(method, stop)}};
        if (method == "resources/templates/list")
            co_return Json{{"resourceTemplates", co_await server.list(method, stop)}};
        if (method != "tools/list")
            throw Unavailable("Graft does not offer %1 to apps.", firstBytes(method, 100));
        Json tools = Json::array();
        for (const McpTool &tool : *server.tools()) {
            if (isForApps(tool))
                tools.push_back(tool.definition);
        }
        co_return Json{{"tools", tools}};
    }

    Task<Json> callTool(ShownAppPtr app, Reached reached, std::string parentId, Json params, Stop stop)
    {
        const McpTools tools = reached.server->tools();
        const std::string name = textAt(params, {"name"});
        const auto tool = std::ranges::find(*tools, name, &McpTool::name);
        if (tool == tools->end() || !isForApps(*tool))
            throw RpcError(RpcError::InvalidParams,
                           Error("This app's server has no tool \"%1\" for apps.", firstBytes(name, 100)));
        const Json &given = at(params, {"arguments"});
        const std::string arguments = given.is_null() ? "{}" : dumpJson(given);
        if (arguments.size() > maxArgumentBytes)
            throw Error("The arguments are over the limit of %1 bytes.", maxArgumentBytes);

        Turnstile::Pass pass;
        if (!tool->isReadOnly) {
            claimLog(*app, arguments);
            // One lasting approval then covers the calls that have queued up behind it.
            pass = co_await app->calls.enter(name, stop);
        }
        const CallOrigin origin{tool->isReadOnly ? "" : parentId, app->name};
        const api::ToolCallBlock call{api::newId(), tool->alias, arguments};
        const ToolResult result = co_await execute(app, call, origin, reached.agent, stop);
        if (result.value.is_object())
            co_return result.value;
        // A guard or the user has refused it, or it never reached the server.
        co_return Json{{"content", Json::array({{{"type", "text"}, {"text", api::textOf(result.content)}}})},
                       {"isError", result.isError}};
    }

    /// An app that kept asking for approval and taking that back would fill the log, and nobody could stop
    /// it.
    Task<ToolResult> execute(ShownAppPtr app, api::ToolCallBlock call, CallOrigin origin, AgentPtr agent,
                             Stop stop)
    {
        if (app->withdrawals >= maxWithdrawals)
            throw Error("This app has taken back too many requests for approval.");
        std::string approvalId;
        const Effect counting = m_ctx.on<SessionAppended>([&](Session *, const api::SessionEvent &event) {
            if (const auto asked = event.as<api::ApprovalAsked>(); asked && asked->callId == call.id)
                approvalId = asked->id;
            else if (const auto end = event.as<api::ApprovalDecided>(); end && end->id == approvalId)
                app->withdrawals = end->outcome == api::ApprovalOutcome::Cancelled ? app->withdrawals + 1 : 0;
        });
        const auto stopCounting = qScopeGuard([&] { counting.dispose(); });
        co_return co_await m_tools.executeNested(call, std::move(origin), std::move(agent), std::move(stop));
    }

    Context m_ctx;
    ShownApps &m_apps;
    Agents &m_agents;
    Mcp &m_mcp;
    Tools &m_tools;
    Condition m_serversChanged;
};

void apply(Context ctx, Launch &launch, Mcp &servers, Agents &, Tools &, SessionStore &store, Remote &remote)
{
    auto &host = ctx.make<AppHost>(ctx, ctx.make<ShownApps>(ctx, store, launch.home / "app-state"));
    servers.addCapabilities(ctx,
                            {{"extensions", {{mcp::uiExtension, {{"mimeTypes", Json::array({pageType})}}}}}});
    remote.handle<api::OpenApp>(ctx, std::bind_front(&AppHost::open, &host));
    remote.handle<api::AskForApp>(ctx, std::bind_front(&AppHost::answer, &host));
    ctx.on<SessionAppended>([&host](Session *session, const api::SessionEvent &event) {
        if (event.type == api::TurnStart::type)
            host.tellContexts(session->info().id);
    });
}

GRAFT_PLUGIN("mcp-apps", apply)

} // namespace
} // namespace graft
