#pragma once

#include "host/agents.h"
#include "kernel/registry.h"

namespace graft {

using Loops = Registry<AgentLoop>;
inline constexpr std::string_view loopName = "loop";

/// Keeps the inbox, brackets each turn of whichever loop is registered, and runs commands between turns.
class LiveAgent final : public Agent, public std::enable_shared_from_this<LiveAgent>
{
public:
    LiveAgent(Context scope, SessionPtr session, AgentPtr parent, const Loops &loops);

    Session &session() const override { return *m_session; }
    AgentPtr parent() const override { return m_parent; }
    Context context() const override { return m_ctx; }
    void send(api::Message message, api::Delivery delivery) override;
    void inject(api::Message message) override;
    bool claimMessages() override;
    bool isRunning() const override { return m_running; }
    void cancel() override;
    Task<api::TurnEndReason> whenIdle(Stop stop) override;

    /// How often it has begun or ceased to run.
    int statusChanges() const { return m_statusChanges; }
    bool hasTaken(const std::string &messageId) const;
    void unqueue(const std::string &messageId);

private:
    Task<> run(Stop stop);
    Task<api::TurnEndReason> runNext(Stop stop);
    Task<bool> runCommand(api::Message message, Stop stop);
    Task<api::TurnEndReason> runTurn(Stop stop);
    void logInbox();
    void setRunning(bool running);

    Context m_ctx;
    SessionPtr m_session;
    AgentPtr m_parent;
    const Loops &m_loops;
    std::vector<api::QueuedMessage> m_inbox;
    bool m_running = false;
    int m_statusChanges = 0;
    /// A message was sent since the last Stop or failure, so another turn is wanted.
    bool m_isWanted = false;
    std::stop_source m_turnStop;
    api::TurnEndReason m_lastEnd;
    Condition m_idle;
};

} // namespace graft
