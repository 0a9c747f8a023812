#pragma once

#include "store.h"

namespace graft {

/// One task with an agent's process outside a conversation. It lives in that task's frame.
struct Visit
{
    /// An agent may print what it was given.
    std::string masked(std::string text) const;

    std::string id;
    Environment secrets;
    AcpConnectionPtr connection;
    /// A key is being tried, whose refusal says nothing about the saved one.
    bool isTrial = false;
};

/// Knows whether each agent can be used, and lets one task at a time find out or change that.
class AgentAccounts
{
public:
    AgentAccounts(Context ctx, AgentStore &store, AcpAgents &agents, Milliseconds timeLimit);

    /// Never returns.
    Task<> watch(std::function<Task<>(api::AcpOverview)> send, Stop stop);
    Task<> check(api::AcpAgentRef agent, Stop stop);
    Task<> signOut(api::AcpAgentRef agent, Stop stop);

    /// Ends the instance's running visit, and runs `job` within the time limit. Its connection is closed
    /// afterwards, and what it throws has no secret.
    Task<> visit(std::string id, std::function<Task<>(Visit *, Stop)> job, Stop stop);
    Task<> endVisit(std::string id, Stop stop);
    /// Starts the agent anew.
    Task<> connect(Visit *visit, AcpOwner owner, Stop stop);
    Task<> disconnect(Visit *visit);
    /// Whether a session can be made, which is noted. Every failure but the need to sign in is thrown.
    Task<bool> isSignedIn(Visit *visit, Stop stop);

private:
    struct Finding
    {
        /// What it holds for.
        Json launch;
        api::AcpState state = api::AcpState::Unchecked;
        std::string reason;
        std::optional<api::AcpDiscovery> discovery;
    };

    Json launchOf(const std::string &id) const;
    void note(const Visit &visit, api::AcpState state, const std::string &reason = {});
    void announce();
    Task<api::AcpOverview> overview(Stop stop);

    AgentStore &m_store;
    AcpAgents &m_agents;
    Milliseconds m_timeLimit;
    std::map<std::string, Finding> m_findings;
    std::map<std::string, LinkedStop *> m_visits;
    int64_t m_revision = 0;
    Condition m_changed;
};

} // namespace graft
