#pragma once

#include "host/goals.h"
#include "host/tools.h"

#include <QElapsedTimer>

namespace graft {

/// One agent at work on its goal, from a start or a resumption until the agent next rests. It holds the
/// agent, which has the goal's tools meanwhile, and logs every change.
class Pursuit
{
public:
    /// `ctx` has injected Tools.
    Pursuit(const Context &ctx, AgentPtr agent, api::Goal goal, api::GoalProgress spent);
    ~Pursuit();
    Q_DISABLE_COPY_MOVE(Pursuit)

    const api::Goal &goal() const { return m_goal; }
    AgentPtr agent() const { return m_agent; }
    bool isActive() const { return m_goal.phase == api::GoalPhase::Active; }

    /// Counts a round, and returns what the model is told at its start.
    std::string beginRound();
    /// Takes in an event of the agent's log, which also has what its sub-agents spend.
    void count(const api::SessionEvent &event);
    /// Throws if the budget has run out, which also ends the goal.
    void checkBudget();
    /// For an agent that has come to rest: starts the next round, or ends the goal.
    void carryOn();
    /// Does nothing unless it is active.
    void end(api::GoalPhase phase, std::string reason = {});

private:
    void logProgress();
    Task<ToolResult> report(const ToolCallPtr &call, const Stop &);
    Task<ToolResult> describe(const ToolCallPtr &, const Stop &) const;

    AgentPtr m_agent;
    api::Goal m_goal;
    api::GoalProgress m_spent;
    QElapsedTimer m_clock;
    /// Whether the latest turn of this round has ended without a failure or a stop.
    bool m_hasTurnPassed = false;
    std::vector<Effect> m_tools;
};

} // namespace graft
