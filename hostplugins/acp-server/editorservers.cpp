#include "editorservers.h"

#include "editor.h"
#include "host/mcp.h"
#include "kernel/fiber.h"
#include "loader/catalog.h"

namespace graft::acp {
namespace {

Task<> startServer(Context ctx, std::string cwd, McpServer server, Stop stop)
{
    try {
        if (server.type != "stdio" && server.type != "http")
            throw Error(Tr::tr("its type is not known"));
        const api::McpServerConfig config{.serverName = server.name,
                                          .command = server.command,
                                          .args = server.args,
                                          .env = server.env,
                                          .cwd = cwd,
                                          .url = server.url,
                                          .headers = server.headers};
        const FiberPtr row = ctx.mount(shippedPlugin("mcp-client"), toJson(config));
        co_await row->settled(stop);
    } catch (const Error &error) {
        throw invalidParams(Tr::tr("The MCP server \"%1\" cannot be used: %2"), server.name, error.what());
    }
}

/// Lists the servers in the scope of each agent that the session has in turn.
struct Loan
{
    Task<> lend(AgentPtr agent, Stop)
    {
        auto *mcp = ctx.find<Mcp>();
        if (!mcp || agent->id() != sessionId || !listings.empty())
            co_return;
        for (const McpServerPtr &server : servers)
            listings.push_back(mcp->add(ctx.within(agent->scope()), server));
    }

    void takeBack(const AgentPtr &agent)
    {
        if (agent->id() == sessionId)
            std::ranges::for_each(std::exchange(listings, {}), &Effect::dispose);
    }

    Context ctx;
    std::string sessionId;
    std::vector<McpServerPtr> servers;
    std::vector<Effect> listings;
};

} // namespace

Task<> startServers(Context ctx, std::string sessionId, std::string cwd, std::vector<McpServer> servers,
                    Stop stop)
{
    if (servers.empty())
        co_return;
    for (const McpServer &server : servers)
        co_await startServer(ctx, cwd, server, stop);
    const auto *mcp = ctx.find<Mcp>();
    if (!mcp)
        throw Error(Tr::tr("MCP servers need the plugin mcp."));
    auto &loan = ctx.make<Loan>(ctx, std::move(sessionId), mcp->serversIn(cwd, ctx.scope()));
    std::erase_if(loan.servers, [&](const McpServerPtr &server) {
        return std::ranges::count(servers, server->name(), &McpServer::name) == 0;
    });
    ctx.on<AgentPrepare>(std::bind_front(&Loan::lend, &loan), {.global = true});
    ctx.on<AgentDisposed>(std::bind_front(&Loan::takeBack, &loan), {.global = true});
}

} // namespace graft::acp
