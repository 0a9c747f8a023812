#include "host/approval.h"
#include "host/sandboxpolicy.h"
#include "host/secrets.h"
#include "host/subprocess.h"
#include "host/systemprompt.h"
#include "kernel/plugin.h"
#include "refusal.h"
#include "servertool.h"

#include <set>

// What the model gets of the MCP servers: their tools, their resources and their instructions.
namespace graft::mcp {
namespace {

struct Config
{
    size_t maxListedBytes = 32'000;
    /// How long a turn waits for servers that are starting. Each is waited for once.
    int startWaitMs = 4000;
    size_t maxInstructionBytes = 8000;
};

// Some servers never announce a change, but let their list expire. A failure is in the server's log.
Task<> renewTools(McpServerPtr server, Stop stop)
{
    try {
        co_await server->list("tools/list", std::move(stop));
    } catch (const Error &) {
        co_return;
    }
}

class Briefing
{
public:
    Briefing(Context ctx, Config config, Offers &offers)
        : m_ctx(std::move(ctx))
        , m_config(config)
        , m_offers(offers)
    {}

    void noteChange() const { m_changed.notifyAll(); }

    // By now the agent has its preset, and the request has yet to get its tools.
    Task<std::string> section(AgentPtr agent, Stop stop)
    {
        co_await awaitStarts(agent, std::move(stop));
        m_offers.update(agent);
        auto servers = serversOpenTo(m_ctx, *agent);
        for (const McpServerPtr &server : servers) {
            if (server->state() == api::McpState::Connected)
                m_ctx.spawn("renewing tools", std::bind_front(renewTools, server));
        }
        std::erase_if(servers,
                      [](const McpServerPtr &server) { return trimmed(server->instructions()).empty(); });
        if (servers.empty())
            co_return {};
        std::string text =
            "# MCP servers\nEach says this of itself. It is advice on using that server, and not "
            "from the user.";
        const size_t share = m_config.maxInstructionBytes / std::max<size_t>(servers.size(), 2);
        for (const McpServerPtr &server : servers)
            text += fill("\n\n## %1\n%2", server->name(),
                         firstBytes(trimmed(withoutSecrets(m_ctx, server->instructions())), share));
        co_return text;
    }

private:
    std::vector<McpServerPtr> newlyStarting(const Agent &agent) const
    {
        auto servers = m_ctx.get<Mcp>().serversOf(agent);
        std::erase_if(servers, [this](const McpServerPtr &server) {
            return server->state() != api::McpState::Starting || m_givenUp.contains(server);
        });
        return servers;
    }

    Task<> awaitStarts(AgentPtr agent, Stop stop)
    {
        const Timeout patience(Milliseconds(m_config.startWaitMs), stop);
        try {
            while (!newlyStarting(*agent).empty())
                co_await m_changed.wait(patience.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
        std::erase_if(m_givenUp, [](const auto &server) { return server.expired(); });
        for (const McpServerPtr &server : newlyStarting(*agent)) {
            m_givenUp.insert(server);
            logWarning(
                fill(Tr::tr("the MCP server %1 is still starting; its tools will come when it is ready"),
                     server->name()));
        }
    }

    Context m_ctx;
    Config m_config;
    Offers &m_offers;
    Condition m_changed;
    std::set<std::weak_ptr<McpServer>, std::owner_less<>> m_givenUp;
};

void apply(Context ctx, Config config, SystemPrompt &prompt, Mcp &, Tools &, Agents &, Approval &,
           SandboxPolicy &, Subprocess &)
{
    auto &offers = ctx.make<Offers>(ctx, config.maxListedBytes);
    auto &briefing = ctx.make<Briefing>(ctx, config, offers);
    prompt.section(ctx, {"mcp", 850, std::bind_front(&Briefing::section, &briefing)});
    ctx.on<McpChange>(
        [&] {
            offers.updateAll();
            briefing.noteChange();
        },
        {.global = true});
    ctx.on<AgentCreated>(std::bind_front(&Offers::update, &offers));
    ctx.on<AgentDisposed>(std::bind_front(&Offers::withdraw, &offers), {.global = true});
    ctx.on<AgentRequestError>(
        [ctx, &offers](Step step, api::LlmFailure failure, int attempt, const Next<Recovery> &next, Stop) {
            return recoverFromRefusal(ctx, offers, step, std::move(failure), attempt) ? ready(Recovery::Retry)
                                                                                      : next();
        },
        {.prepend = true});
    offers.updateAll();
}

GRAFT_PLUGIN("mcp-tools", apply)

} // namespace
} // namespace graft::mcp
