#include "bridge/configsecrets.h"
#include "host/http.h"
#include "host/mcpswitches.h"
#include "host/paths.h"
#include "host/subprocess.h"
#include "kernel/yaml.h"
#include "loader/loader.h"
#include "server.h"

#include <QUrl>

namespace graft::mcp {
namespace {

std::string originOfRow(const std::vector<Row> &rows, const std::string &id)
{
    for (const Row &row : rows) {
        std::string origin = row.id == id ? row.origins.front() : originOfRow(row.children, id);
        if (!origin.empty())
            return origin;
    }
    return {};
}

void check(const api::McpServerConfig &config)
{
    if (trimmed(config.serverName).empty())
        throw Error(Tr::tr("an MCP server needs a serverName"));
    const bool isHttp =
        config.transport ? config.transport == api::McpTransport::StreamableHttp : config.command.empty();
    if (config.url.empty() == isHttp || config.command.empty() != isHttp)
        throw Error(Tr::tr("an MCP server needs either a command, for stdio, or a url, for streamable-http"));
    if (const QUrl url(qs(config.url));
        isHttp && (url.host().isEmpty() || (url.scheme() != u"http" && url.scheme() != u"https")))
        throw Error(Tr::tr("\"%1\" is not an http or https address"), config.url);
    if (std::min({config.toolCallTimeoutMs, config.options.startTimeoutMs, config.reconnect.initialDelayMs,
                  config.reconnect.maxDelayMs})
        <= 0)
        throw Error(Tr::tr("the limits and delays of an MCP server must be above zero"));
}

// The servers of the user's own file are switched in that file.
void applySwitches(const Context &ctx, api::McpServerConfig &config)
{
    if (config.options.origin == ctx.get<Launch>().home / "mcp.json")
        return;
    const JsonPath path = mcpSwitchesOf(config);
    const Json settings{{path.front(), ctx.get<Settings>().get(path.front())}};
    const Json &switches = valueAt(settings, path);
    if (const Json &isOn = valueAt(switches, {"enabled"}); isOn.is_boolean())
        config.options.enabled = isOn == true;
    for (const auto &[tool, isOn] : valueAt(switches, {"tools"}).items()) {
        std::erase(config.options.disabledTools, tool);
        if (isOn == false)
            config.options.disabledTools.push_back(tool);
    }
}

api::McpServerConfig completed(const Context &ctx, api::McpServerConfig config)
{
    check(config);
    api::McpOptions &options = config.options;
    if (!options.folder.empty())
        options.folder = resolvePath(expandPath(options.folder, "/"));
    if (const auto *loader = ctx.find<Loader>(); loader && options.origin.empty())
        options.origin = originOfRow(loader->rows(), ctx.fiber().name());
    applySwitches(ctx, config);
    return config;
}

Task<> apply(Context ctx, api::McpServerConfig config, Mcp &servers, Settings &, Subprocess &, Http &)
{
    const auto server = std::make_shared<Server>(ctx, completed(ctx, config));
    ctx.on<SecretsList>(
        [own = secretsIn(config)](NamesBySecret *all) { all->insert(own.begin(), own.end()); },
        {.global = true});
    servers.add(ctx, server);
    auto &given = ctx.make<api::McpServerConfig>(config);
    ctx.onUpdate([ctx, server, &given](const Json &next) {
        // A config with expressions comes here before they have values.
        const bool isPlain = !dumpJson(next).contains(expressionKey);
        return isPlain && server->adopt(completed(ctx, given = fromJson<api::McpServerConfig>(next)));
    });
    ctx.on<SettingsChange>([ctx, server, &given](const std::string &section) {
        if (section == mcpSwitchesOf(given).front() && !server->adopt(completed(ctx, given)))
            ctx.fiber().restart();
    });
    if (!server->config().options.enabled)
        co_return;
    const bool isAwaited = config.failOnStartupError;
    ctx.spawn("MCP connection", [ctx, server, isAwaited](Stop stop) -> Task<> {
        // Other rows add capabilities and sign-in. The tree cannot settle while this one waits for its
        // server.
        if (!isAwaited)
            co_await ctx.fiber().treeSettled(stop);
        for (const FiberPtr &helper : ctx.providerOf<Mcp>().fiber().children())
            co_await helper->settled(stop);
        co_await server->supervise(std::move(stop));
    });
    if (isAwaited)
        co_await server->untilConnected(ctx.stop());
}

GRAFT_PLUGIN("mcp-client", apply)

} // namespace
} // namespace graft::mcp
