#include "host/acpagents.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

// Tells model pickers of the external agents.
namespace graft {
namespace {

using Offers = std::vector<api::AcpAgentOffer>;

struct Offering
{
    Task<> watch(Nothing, Sink<Offers> send, Stop stop) const
    {
        std::optional<Offers> sent;
        for (int seen = -1;;) {
            if (std::exchange(seen, revision) == revision)
                co_await changed.wait(stop);
            else if (Offers now = co_await list(stop); sent != now)
                co_await send(sent.emplace(std::move(now)));
        }
    }

    // With no agent, the client stays unloaded.
    Task<Offers> list(Stop stop) const
    {
        return instances.list().empty() ? ready(Offers()) : agents.offers(std::move(stop));
    }

    Task<> discover(api::AcpAgentRef instance, Stop stop) const
    {
        const AcpConnectionPtr connection = co_await agents.connect(instance.id, {}, stop);
        co_await connection->probe(stop);
    }

    void change()
    {
        ++revision;
        changed.notifyAll();
    }

    AcpInstances &instances;
    AcpAgents &agents;
    int revision = 0;
    Condition changed;
};

void apply(Context ctx, AcpInstances &instances, AcpAgents &agents, Remote &remote)
{
    auto &offering = ctx.make<Offering>(instances, agents);
    ctx.on<AcpInstancesChanged>([&] { offering.change(); });
    ctx.on<AcpDiscoveryChanged>([&] { offering.change(); });
    remote.serve<api::WatchAcpOffers>(ctx, std::bind_front(&Offering::watch, &offering));
    remote.handle<api::DiscoverAcpAgent>(ctx, std::bind_front(&Offering::discover, &offering));
}

GRAFT_PLUGIN("acp-offers", apply)

} // namespace
} // namespace graft
