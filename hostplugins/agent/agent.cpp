#include "host/agentevents.h"
#include "host/inbox.h"
#include "liveagent.h"
#include "loader/launch.h"
#include "remote/remote.h"

#include <malloc.h>

// The registry of agents, and the calls with which clients drive them.
namespace graft {
namespace {

struct Config
{
    /// An agent that nothing has used for this long, or up to twice as long, lets go of its session.
    int releaseAfterMs = 3000;
};

// Whatever needs an agent, such as a turn, a job or a call, holds a pointer beside the registry's own.
Task<> releaseWhenUnused(std::weak_ptr<LiveAgent> agent, Milliseconds patience, Stop stop)
{
    for (int seen = 0;;) {
        co_await sleep(patience, stop);
        const int changes = agent.lock()->statusChanges();
        if (std::exchange(seen, changes) == changes && agent.use_count() == 1)
            break;
    }
    agent.lock()->context().fiber().dispose();
}

class AgentService final : public Agents
{
public:
    AgentService(Context ctx, Config config, Sessions &sessions)
        : m_ctx(std::move(ctx))
        , m_config(config)
        , m_sessions(sessions)
    {
        // The allocator would keep what the largest history once took.
        m_trimming.setSingleShot(true);
        m_trimming.callOnTimeout([] { ::malloc_trim(0); });
    }

    Task<AgentPtr> open(std::string id, std::optional<std::string> cwd, Stop stop) override
    {
        co_return co_await openLive(std::move(id), std::move(cwd), std::move(stop));
    }

    std::vector<AgentPtr> list() const override
    {
        std::vector<AgentPtr> agents;
        for (const auto &[id, agent] : m_agents)
            agents.push_back(agent);
        return agents;
    }

    Effect setLoop(const Context &ctx, AgentLoop loop) override
    {
        return m_loops.add(ctx, std::string(loopName), std::move(loop));
    }

    Effect addSetting(const Context &ctx, std::string type, std::function<Json(const Json &)> check) override
    {
        return m_settings.add(ctx, std::move(type), std::move(check));
    }

    Task<> prompt(api::PromptParams params, Stop stop)
    {
        if (params.message.id.empty() || params.message.content.empty())
            throw Error(Tr::tr("The message is empty."));
        const auto agent = co_await openLive(params.sessionId, params.cwd, stop);
        if (!agent->hasTaken(params.message.id))
            co_await agent->context().parallel<AgentConfiguring>(AgentPtr(agent), params.settings, stop);
        if (!agent->hasTaken(params.message.id)) {
            log(*agent, params.settings);
            agent->send(std::move(params.message), params.delivery);
        }
        try {
            co_await agent->session().flush(Durability::PowerLoss, stop);
        } catch (const Error &error) {
            // The message is taken, and will be saved. The client must ask again, not offer it to the user
            // anew.
            throw Unavailable("%1", error.what());
        }
    }

    Task<> configure(api::ConfigureParams params, Stop stop)
    {
        const auto agent = co_await openLive(params.sessionId, {}, stop);
        co_await agent->context().parallel<AgentConfiguring>(AgentPtr(agent), std::vector{params.setting},
                                                             stop);
        log(*agent, {params.setting});
        co_await agent->session().flush(Durability::PowerLoss, stop);
    }

    Task<> unqueue(api::UnqueueParams params, Stop stop)
    {
        (co_await openLive(params.sessionId, {}, stop))->unqueue(params.messageId);
    }

    Task<> cancel(api::SessionRef session, Stop stop) const
    {
        if (const auto found = m_agents.find(session.sessionId); found != m_agents.end())
            found->second->cancel();
        else // Says so if another process runs the turn, and ends the turn if that process has died.
            co_await m_sessions.open(session.sessionId, {}, stop);
    }

    Task<> dispose(std::string id, Stop stop) const
    {
        const auto found = m_agents.find(id);
        if (found == m_agents.end())
            co_return;
        Fiber &fiber = found->second->context().fiber();
        fiber.dispose();
        co_await fiber.settled(std::move(stop));
    }

private:
    Task<std::shared_ptr<LiveAgent>> openLive(std::string id, std::optional<std::string> cwd, Stop stop)
    {
        const SessionPtr session = co_await m_sessions.open(id, std::move(cwd), stop);
        if (session->info().cwd.empty())
            throw Error(
                Tr::tr("This session's record was damaged, and its folder is not known. It can be read "
                       "and exported, but not continued."));
        AgentPtr parent;
        if (session->info().parent)
            parent = co_await openLive(*session->info().parent, {}, stop);
        // Plugins keep an agent's things by its id, so one that is going must be gone before the next comes.
        while (m_agents.contains(id)) {
            if (m_agents[id]->context().isLive())
                co_return auto(m_agents[id]);
            co_await m_agentLeft.wait(stop);
        }
        const Context scope = (parent ? parent->context() : m_ctx).openScope("agent " + id);
        const auto agent = m_agents[id] = std::make_shared<LiveAgent>(scope, session, parent, m_loops);
        scope.defer("agent", [this, scope, id] {
            scope.emit<AgentDisposed>(AgentPtr(m_agents.at(id)));
            m_agents.erase(id);
            m_agentLeft.notifyAll();
            m_trimming.start(Milliseconds(200));
        });
        scope.spawn("releasing", std::bind_front(releaseWhenUnused, std::weak_ptr(agent),
                                                 Milliseconds(m_config.releaseAfterMs)));
        scope.emit<AgentCreated>(agent);
        co_return agent;
    }

    // A setting with no data asks for the user's default, and is left out if there is none.
    void log(const Agent &agent, std::vector<api::SessionSetting> settings) const
    {
        for (api::SessionSetting &setting : settings) {
            if (const auto check = m_settings.find(setting.type))
                setting.data = check->value(setting.data);
            else if (!setting.data.is_null())
                throw Error(Tr::tr("No plugin of the host has the setting %1."), setting.type);
        }
        std::erase_if(settings, [](const api::SessionSetting &setting) { return setting.data.is_null(); });
        for (api::SessionSetting &setting : settings)
            agent.session().appendEvent(std::move(setting.type), std::move(setting.data));
    }

    Context m_ctx;
    Config m_config;
    Sessions &m_sessions;
    Loops m_loops{"agent"};
    QTimer m_trimming;
    Registry<std::function<Json(const Json &)>> m_settings{"session setting"};
    std::map<std::string, std::shared_ptr<LiveAgent>> m_agents;
    Condition m_agentLeft;
};

void apply(Context ctx, Config config, Sessions &sessions, Remote &remote)
{
    if (config.releaseAfterMs < 1)
        throw Error(Tr::tr("releaseAfterMs must be at least 1, not %1"), config.releaseAfterMs);
    auto &agents = ctx.make<AgentService>(ctx, config, sessions);
    ctx.provide<Agents>(agents);
    ctx.on<AppBusy>([&agents] {
        return std::ranges::any_of(agents.list(), &Agent::isRunning) ? std::optional<std::string>("a turn")
                                                                     : std::nullopt;
    });
    ctx.on<SessionRemoving>(std::bind_front(&AgentService::dispose, &agents));
    ctx.on<AgentUnqueuing>([](const AgentPtr &agent, const std::string &messageId) {
        static_cast<LiveAgent &>(*agent).unqueue(messageId);
    });
    remote.handle<api::Prompt>(ctx, std::bind_front(&AgentService::prompt, &agents));
    remote.handle<api::ConfigureSession>(ctx, std::bind_front(&AgentService::configure, &agents));
    remote.handle<api::Unqueue>(ctx, std::bind_front(&AgentService::unqueue, &agents));
    remote.handle<api::CancelTurn>(ctx, std::bind_front(&AgentService::cancel, &agents));
}

GRAFT_PLUGIN("agent", apply)

} // namespace
} // namespace graft
