#include "host/acpagents.h"

#include "loader/ondemand.h"

// Loads the ACP client when an external agent is first needed.
namespace graft {
namespace {

struct Config
{
    /// How long the process of a conversation's agent waits for another turn.
    int idleMs = 10 * 60'000;
    /// How long an agent may take to answer anything but a prompt or a sign-in.
    int answerLimitMs = 120'000;
};

class DeferredClient final : public AcpAgents
{
public:
    DeferredClient(Context ctx, const Config &config)
        : m_client(std::move(ctx), "acp-client", toJson(config))
    {}

    Task<std::optional<api::AcpDiscovery>> discovered(std::string instance, Stop stop) override
    {
        return m_client.call(&AcpClient::discovered, stop, instance);
    }
    Task<std::vector<api::AcpAgentOffer>> offers(Stop stop) override
    {
        return m_client.call(&AcpClient::offers, stop);
    }
    Task<AcpConnectionPtr> connect(std::string instance, AcpOwner owner, Stop stop) override
    {
        return m_client.call(&AcpClient::connect, stop, instance, std::move(owner));
    }
    Task<AcpTerminalCommand> terminalCommandOf(std::string instance, Stop stop) override
    {
        return m_client.call(&AcpClient::terminalCommandOf, stop, instance);
    }
    Task<AcpPreparedPtr> prepare(AgentPtr parent, AcpRequest request, Stop stop) override
    {
        return m_client.call(&AcpClient::prepare, stop, parent, std::move(request));
    }
    Task<> release(AgentPtr agent, Stop stop) override
    {
        if (m_client.isMounted())
            co_await m_client.call(&AcpClient::release, stop, agent);
    }
    Task<> route(AgentPtr agent, Stop stop) override
    {
        const auto model = agent->session().latest<api::ModelSelection>();
        if (m_client.isMounted() || (model && api::acpInstanceOf(*model)))
            co_await m_client.call(&AcpClient::route, stop, agent);
    }

private:
    OnDemand<AcpClient> m_client;
};

void apply(Context ctx, Config config, Agents &agents)
{
    if (config.idleMs < 1 || config.answerLimitMs < 1)
        throw Error(Tr::tr("idleMs and answerLimitMs must be at least 1"));
    auto &client = ctx.make<DeferredClient>(ctx, config);
    agents.allowSetting<api::AcpOptionChoices>(ctx);
    ctx.on<AgentPrepare>(std::bind_front(&AcpAgents::route, &client));
    ctx.provide<AcpAgents>(client);
}

GRAFT_PLUGIN("acp-agents", apply)

} // namespace
} // namespace graft
