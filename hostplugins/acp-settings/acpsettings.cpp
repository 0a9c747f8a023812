#include "install.h"
#include "loader/launch.h"
#include "signin.h"

// What the page "Agents" of Settings needs.
namespace graft {
namespace {

struct Config
{
    std::string registryUrl = "https://cdn.agentclientprotocol.com/registry/v1/latest/registry.json";
    /// For a check, a sign-in or a sign-out.
    int64_t timeoutMs = 600'000;
};

void serveSignIns(const Context &ctx, Remote &remote, AgentStore &store, AgentAccounts &accounts)
{
    auto &flows = ctx.make<std::map<std::string, SignInFlow *>>();
    remote.serve<api::SignInToAcpAgent>(
        ctx, [&, ctx](api::AcpSignInParams params, Sink<api::AcpSignIn> send, Stop stop) {
            return accounts.visit(
                params.id,
                [&, params, send](Visit *visit, Stop stop) -> Task<> {
                    SignInFlow flow(ctx, store, accounts, *visit);
                    flows[params.id] = &flow;
                    const auto forget = qScopeGuard([&] { flows.erase(params.id); });
                    co_await flow.run(params.isAfresh, send, stop);
                },
                std::move(stop));
        });
    remote.handle<api::ChooseAcpSignIn>(ctx, [&flows](const api::AcpSignInChoice &choice) {
        if (!flows.contains(choice.id))
            throw Error(Tr::tr("The sign-in no longer waits for this answer."));
        flows[choice.id]->choose(choice);
    });
    remote.handle<api::AnswerAcpSignIn>(ctx, [&flows](const api::ElicitationAnswer &answer) {
        if (std::ranges::none_of(flows, [&](const auto &named) { return named.second->answer(answer); }))
            throw Error(Tr::tr("The sign-in no longer waits for this answer."));
    });
}

void apply(Context ctx, Config config, Launch &launch, AcpInstances &instances, AcpAgents &agents,
           Credentials &credentials, Http &http, Subprocess &subprocess, Remote &remote)
{
    auto &store = ctx.make<AgentStore>(ctx, launch.home, instances, credentials);
    auto &accounts = ctx.make<AgentAccounts>(ctx, store, agents, Milliseconds(config.timeoutMs));
    const auto &registry = ctx.make<AgentRegistry>(config.registryUrl,
                                                   launch.home / "cache/acp-registry.json", http, subprocess);
    const auto &installer = ctx.make<AgentInstaller>(store, registry, http, subprocess);

    remote.serve<api::WatchAcpAgents>(ctx, [&accounts](Nothing, Sink<api::AcpOverview> send, Stop stop) {
        return accounts.watch(std::move(send), std::move(stop));
    });
    remote.handle<api::DescribeAcpAgent>(ctx, std::bind_front(&AgentStore::describe, &store));
    remote.handle<api::SaveAcpAgent>(
        ctx, [&store](api::SaveAcpAgentParams params, Stop stop) -> Task<api::AcpAgentRef> {
            co_return {co_await store.save(params.id, params.form, {}, stop)};
        });
    remote.handle<api::DuplicateAcpAgent>(ctx, std::bind_front(&AgentStore::duplicate, &store));
    remote.handle<api::SwitchAcpAgent>(ctx, std::bind_front(&AgentStore::flip, &store));
    remote.handle<api::RemoveAcpAgent>(ctx, [&](api::RemoveAcpAgentParams params, Stop stop) -> Task<> {
        co_await accounts.endVisit(params.id, stop);
        co_await store.remove(params, stop);
    });
    remote.handle<api::CheckAcpAgent>(ctx, std::bind_front(&AgentAccounts::check, &accounts));
    remote.handle<api::SignOutOfAcpAgent>(ctx, std::bind_front(&AgentAccounts::signOut, &accounts));
    remote.handle<api::ReadAcpRegistry>(ctx, std::bind_front(&AgentRegistry::read, &registry));
    remote.serve<api::InstallAcpAgent>(ctx, std::bind_front(&AgentInstaller::install, &installer));
    serveSignIns(ctx, remote, store, accounts);
}

GRAFT_PLUGIN("acp-settings", apply)

} // namespace
} // namespace graft
