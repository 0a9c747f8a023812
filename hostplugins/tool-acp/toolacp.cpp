#include "host/acpagents.h"
#include "host/mcpendpoint.h"
#include "kernel/fiber.h"
#include "loader/catalog.h"

// Keeps the plugins of delegation mounted for as long as some external agent is enabled.
namespace graft {
namespace {

bool isAnyEnabled(AcpInstances &instances)
{
    try {
        return std::ranges::any_of(instances.list(), &api::AcpAgentConfig::enabled);
    } catch (const Error &error) {
        // A mistake in that file is no reason to fail a turn of Graft's own.
        logWarning(error.what());
        return false;
    }
}

struct Delegation
{
    Task<> follow(AgentPtr, Stop stop)
    {
        if (!isAnyEnabled(instances)) {
            for (const FiberPtr &fiber : std::exchange(fibers, {}))
                fiber->dispose();
        } else if (fibers.empty()) {
            // An endpoint apart, so that the bridge has nothing of what `graft mcp-server` offers.
            const Context own = ctx.isolate(std::string(McpEndpoint::serviceName))
                                    .isolate(std::string(McpHttpTransport::serviceName));
            for (const char *name : {"acp-delegation", "mcp-endpoint", "mcp-endpoint-http", "acp-bridge"})
                fibers.push_back(own.mount(shippedPlugin(name)));
        }
        for (const FiberPtr &fiber : auto(fibers))
            co_await fiber->settled(stop);
    }

    Context ctx;
    AcpInstances &instances;
    std::vector<FiberPtr> fibers;
};

void apply(Context ctx, AcpInstances &instances)
{
    ctx.on<AgentPrepare>(std::bind_front(&Delegation::follow, &ctx.make<Delegation>(ctx, instances)));
}

GRAFT_PLUGIN("tool-acp", apply)

} // namespace
} // namespace graft
