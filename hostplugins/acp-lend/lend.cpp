#include "api/acplend.h"
#include "host/acpagents.h"
#include "host/acpentry.h"
#include "host/acplent.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

// Lets a client bring an external agent that is stored nowhere.
namespace graft {
namespace {

Task<> lend(Context ctx, api::AcpAgentConfig given, Sink<Nothing>, Stop stop)
{
    const api::AcpAgentConfig agent = acpConfigOf(given.id, toJson(given), ctx.get<Launch>().home);
    const Effect listed = ctx.on<AcpInstancesList>([agent](std::vector<api::AcpAgentConfig> *all) {
        if (std::ranges::count(*all, agent.id, &api::AcpAgentConfig::id) == 0)
            all->push_back(agent);
    });
    const auto takeBack = qScopeGuard([&] {
        listed.dispose();
        ctx.emit<AcpInstancesChanged>();
    });
    ctx.emit<AcpInstancesChanged>();
    co_await Promise<>().wait(stop);
}

void apply(Context ctx, Launch &, Remote &remote)
{
    remote.serve<api::LendAcpAgent>(ctx, std::bind_front(lend, ctx));
}

GRAFT_PLUGIN("acp-lend", apply)

} // namespace
} // namespace graft
