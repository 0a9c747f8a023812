#include "accounts.h"

#include "host/secrets.h"

namespace graft {

std::string Visit::masked(std::string text) const
{
    constexpr size_t shortestSecret = 6;
    for (const auto &[name, secret] : secrets) {
        if (secret.size() >= shortestSecret)
            maskSecret(text, secret, api::secretMask);
    }
    return text;
}

AgentAccounts::AgentAccounts(Context ctx, AgentStore &store, AcpAgents &agents, Milliseconds timeLimit)
    : m_store(store)
    , m_agents(agents)
    , m_timeLimit(timeLimit)
{
    ctx.on<AcpInstancesChanged>([this] { announce(); });
    ctx.on<AcpDiscoveryChanged>([this] { announce(); });
}

void AgentAccounts::announce()
{
    ++m_revision;
    m_changed.notifyAll();
}

Json AgentAccounts::launchOf(const std::string &id) const
{
    try {
        const api::AcpAgentConfig config = m_store.find(id);
        return Json::array({config.command, config.args, config.env, config.secrets, config.profileDir});
    } catch (const Error &) {
        return {};
    }
}

void AgentAccounts::note(const Visit &visit, api::AcpState state, const std::string &reason)
{
    m_findings[visit.id] = {launchOf(visit.id), state, visit.masked(reason),
                            visit.connection ? std::optional(visit.connection->discovery()) : std::nullopt};
    announce();
}

Task<api::AcpOverview> AgentAccounts::overview(Stop stop)
{
    std::erase_if(m_findings,
                  [this](const auto &named) { return named.second.launch != launchOf(named.first); });
    api::AcpOverview overview = m_store.overview();
    for (api::AcpAgentEntry &entry : overview.agents) {
        if (entry.state == api::AcpState::Mistaken)
            continue;
        try {
            entry.discovery = co_await m_agents.discovered(entry.config.id, stop);
        } catch (const Error &error) {
            entry.state = api::AcpState::Failed;
            entry.reason = error.what();
        }
        if (const auto found = m_findings.find(entry.config.id); found != m_findings.end()) {
            entry.state = found->second.state;
            entry.reason = found->second.reason;
            if (!entry.discovery)
                entry.discovery = found->second.discovery;
        } else if (entry.discovery && !entry.discovery->models.empty()) {
            entry.state = api::AcpState::Ready;
        }
        if (m_visits.contains(entry.config.id))
            entry.state = api::AcpState::Checking;
    }
    co_return overview;
}

Task<> AgentAccounts::watch(std::function<Task<>(api::AcpOverview)> send, Stop stop)
{
    for (std::optional<int64_t> sent;;) {
        while (sent == m_revision)
            co_await m_changed.wait(stop);
        sent = m_revision;
        co_await send(co_await overview(stop));
    }
}

Task<> AgentAccounts::endVisit(std::string id, Stop stop)
{
    while (m_visits.contains(id)) {
        m_visits[id]->cancel();
        co_await m_changed.wait(stop);
    }
}

Task<> AgentAccounts::visit(std::string id, std::function<Task<>(Visit *, Stop)> job, Stop stop)
{
    co_await endVisit(id, stop);
    Timeout limit(m_timeLimit, stop);
    m_visits[id] = &limit;
    const auto leave = qScopeGuard([&] {
        m_visits.erase(id);
        announce();
    });
    announce();

    Visit visit{id};
    std::optional<std::string> failure;
    try {
        visit.secrets = co_await m_store.secretsOf(id, limit.stop());
        co_await job(&visit, limit.stop());
    } catch (const Cancelled &) {
        failure = fill(limit.hasExpired() ? Tr::tr("This took too long, so the agent was stopped. Try again.")
                                          : Tr::tr("This was ended by another request for the same agent."));
    } catch (const std::exception &error) {
        failure = visit.masked(error.what());
        note(visit, api::AcpState::Failed, *failure);
    }
    co_await disconnect(&visit);
    throwIfStopped(stop);
    if (failure)
        throw Error("%1", *failure);
}

Task<> AgentAccounts::connect(Visit *visit, AcpOwner owner, Stop stop)
{
    co_await disconnect(visit);
    visit->connection = co_await m_agents.connect(visit->id, std::move(owner), stop);
}

Task<> AgentAccounts::disconnect(Visit *visit)
{
    if (const AcpConnectionPtr connection = std::exchange(visit->connection, {}))
        co_await connection->close();
}

Task<bool> AgentAccounts::isSignedIn(Visit *visit, Stop stop)
{
    bool isSignedIn = true;
    try {
        co_await visit->connection->probe(stop);
    } catch (const AcpAuthRequired &) {
        isSignedIn = false;
    }
    if (isSignedIn || !visit->isTrial)
        note(*visit, isSignedIn ? api::AcpState::Ready : api::AcpState::NeedsSignIn);
    co_return isSignedIn;
}

Task<> AgentAccounts::check(api::AcpAgentRef agent, Stop stop)
{
    return visit(
        agent.id,
        [this](Visit *visit, Stop stop) -> Task<> {
            co_await connect(visit, {}, stop);
            co_await isSignedIn(visit, stop);
        },
        std::move(stop));
}

Task<> AgentAccounts::signOut(api::AcpAgentRef agent, Stop stop)
{
    return visit(
        agent.id,
        [this](Visit *visit, Stop stop) -> Task<> {
            co_await connect(visit, {}, stop);
            const api::AcpDiscovery agent = visit->connection->discovery();
            if (agent.capabilities.logout)
                co_await visit->connection->logout(stop);
            api::AcpAgentForm form = m_store.describe({visit->id});
            size_t forgotten = 0;
            for (const api::AcpAuthMethod &method : agent.authMethods) {
                for (const api::AcpVariable &variable : api::variablesOf(method))
                    forgotten += form.secrets.erase(variable.name);
            }
            if (forgotten > 0)
                co_await m_store.save(visit->id, form, {}, stop);
            co_await connect(visit, {}, stop);
            if (co_await isSignedIn(visit, stop))
                note(*visit, api::AcpState::Ready,
                     fill(Tr::tr(
                         "It still works after signing out, perhaps with a key among its variables.")));
        },
        std::move(stop));
}

} // namespace graft
