#include "host/mcp.h"
#include "host/mcpsources.h"
#include "host/paths.h"
#include "kernel/fiber.h"
#include "loader/catalog.h"
#include "loader/launch.h"

// Loads what reads mcp.json, and what only a user with servers needs, when there is a reason to.
namespace graft {
namespace {

struct Config
{
    /// Shipped plugins that are mounted with the first server, wherever that comes from.
    std::vector<std::string> withServers{"mcp-prompts"};
};

struct Sources
{
    bool hasFileFor(const Path &folder) const
    {
        if (statusOf(folder / ".mcp.json"))
            return true;
        return folder.has_relative_path() ? hasFileFor(folder.parent_path()) : statusOf(userFile).has_value();
    }

    void mount() { fiber = ctx.mount(shippedPlugin("mcp-sources")); }

    Task<> prepare(AgentPtr agent, Stop stop)
    {
        if (!fiber && !hasFileFor(agent->cwd()))
            co_return;
        if (!fiber)
            mount();
        co_await fiber->settled(stop);
        if (auto *sources = ctx.find<McpSources>())
            co_await sources->prepare(agent->cwd(), stop);
        const std::vector<FiberPtr> helpers = ctx.fiber().children();
        for (const FiberPtr &helper : helpers)
            co_await helper->settled(stop);
    }

    Context ctx;
    Path userFile;
    FiberPtr fiber;
};

void apply(Context ctx, Config config, Launch &launch)
{
    auto &sources = ctx.make<Sources>(ctx, launch.home / "mcp.json");
    if (launch.surface == "host")
        sources.mount();
    ctx.on<AgentPrepare>(std::bind_front(&Sources::prepare, &sources));
    ctx.on<McpChange>(
        [ctx, config] {
            for (const std::string &name : config.withServers)
                ctx.mount(shippedPlugin(name));
        },
        {.once = true});
}

GRAFT_PLUGIN("mcp-config", apply)

} // namespace
} // namespace graft
