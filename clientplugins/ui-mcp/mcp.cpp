#include "kernel/files.h"
#include "servers.h"

// MCP servers in the conversation: their calls, their resources and their trouble.
namespace graft {

// The overview has the nearer folder later.
std::map<std::string, const api::McpServerStatus *> serversIn(const api::McpOverview &overview,
                                                              const std::string &folder)
{
    std::map<std::string, const api::McpServerStatus *> servers;
    for (const api::McpServerEntry &entry : overview.servers) {
        if (entry.status.folder.empty() || isWithin(folder, entry.status.folder))
            servers[entry.status.name] = &entry.status;
    }
    return servers;
}

namespace {

void apply(Context ctx, Slots &, CurrentSession &current, Connection &connection)
{
    auto &overview = ctx.make<api::McpOverview>();
    connection.watch<api::WatchMcpServers>(ctx, [ctx, &overview](api::McpOverview now) {
        overview = std::move(now);
        ctx.emit<OverviewChange>();
    });
    // The folder's servers start while the message is written. One that cannot be used says so by itself.
    ctx.connect(&current, &CurrentSession::draftEdited, [ctx, &current, &prepared = ctx.make<std::string>()] {
        if (current.hasDraft() && std::exchange(prepared, current.id()) != current.id())
            callFor<api::PrepareMcpFolder>(ctx, &current, current.folder(), {}, [](const std::string &) {});
    });
    addCallCards(ctx, overview);
    addTroubleNote(ctx, overview);
    addResources(ctx, overview);
}

GRAFT_PLUGIN("ui-mcp", apply)

} // namespace
} // namespace graft
