#include "pursuit.h"

#include "api/turns.h"
#include "budget.h"

namespace graft {
namespace {

using enum api::GoalPhase;

const api::ToolSchema getSchema{"get_goal", "Read the user's goal again, and which round this is.",
                                R"({"type":"object","properties":{}})"};
const api::ToolSchema updateSchema{
    "update_goal",
    "End the user's goal: complete once you have checked that all of it is met, or blocked when only the user can "
    "get it further.",
    R"({"type":"object","properties":{"action":{"type":"string","enum":["complete","blocked"]},)"
    R"("blocked_reason":{"type":"string","description":"What the user has to do or decide"}},"required":["action"]})"};

struct Update
{
    std::string action;
    std::string blocked_reason;
};

std::string statementOf(const api::Goal &goal, const api::GoalProgress &spent)
{
    return fill("The user's goal, in round %1 of at most %2:\n<goal>\n%3\n</goal>", spent.rounds,
                goal.budget.rounds, goal.objective);
}

} // namespace

Pursuit::Pursuit(const Context &ctx, AgentPtr agent, api::Goal goal, api::GoalProgress spent)
    : m_agent(std::move(agent))
    , m_goal(std::move(goal))
    , m_spent(spent)
{
    const Context scoped = ctx.within(m_agent->scope());
    m_tools = {ctx.get<Tools>().add(scoped, {getSchema, true, std::bind_front(&Pursuit::describe, this)}),
               ctx.get<Tools>().add(scoped, {updateSchema, false, std::bind_front(&Pursuit::report, this)})};
    m_clock.start();
    m_agent->session().append(api::GoalChange{m_goal});
}

Pursuit::~Pursuit()
{
    for (const Effect &tool : m_tools)
        tool.dispose();
}

std::string Pursuit::beginRound()
{
    ++m_spent.rounds;
    m_hasTurnPassed = false;
    logProgress();
    return statementOf(m_goal, m_spent)
           + "\nSee what is still missing, and work on that. Whenever you end your turn another round begins, until "
             "you call update_goal. Do not call the goal complete for part of it, or for an easier one.";
}

void Pursuit::count(const api::SessionEvent &event)
{
    if (api::Spending spending; spending.add(event)) {
        const api::TokenUsage &used = spending.total;
        m_spent.tokens += used.inputTokens + used.cacheReadTokens + used.cacheWriteTokens + used.outputTokens;
        m_spent.cost += used.cost.value_or(0);
    } else if (const auto end = event.as<api::TurnEnd>()) {
        m_hasTurnPassed = end->reason.kind == api::TurnEndKind::Completed
                          || end->reason.kind == api::TurnEndKind::MaxTokens;
    }
}

void Pursuit::checkBudget()
{
    if (isActive()) {
        logProgress();
        if (std::string reason = whyExhausted(m_goal.budget, m_spent, false); !reason.empty())
            end(Exhausted, std::move(reason));
    }
    if (m_goal.phase == Exhausted)
        throw Error("%1", m_goal.reason);
}

void Pursuit::carryOn()
{
    m_spent.milliseconds += m_clock.restart();
    if (!m_hasTurnPassed)
        end(Paused);
    else if (std::string reason = whyExhausted(m_goal.budget, m_spent, true); !reason.empty())
        end(Exhausted, std::move(reason));
    if (isActive())
        m_agent->send(api::pluginMessage("goal", beginRound()));
}

void Pursuit::end(api::GoalPhase phase, std::string reason)
{
    if (!isActive())
        return;
    logProgress();
    m_goal.phase = phase;
    m_goal.reason = std::move(reason);
    m_agent->session().append(api::GoalChange{m_goal});
}

void Pursuit::logProgress()
{
    m_spent.milliseconds += m_clock.restart();
    m_agent->session().append(m_spent);
}

Task<ToolResult> Pursuit::report(const ToolCallPtr &call, const Stop &)
{
    const auto [action, reason] = call->as<Update>();
    if (!isActive())
        throw Error("The goal is no longer active.");
    if (action == "complete")
        end(Complete);
    else if (trimmed(reason).empty())
        throw Error("Give blocked_reason.");
    else
        end(Blocked, std::string(firstBytes(trimmed(reason), 2000)));
    return ready(ToolResult::text("Recorded. Tell the user how things stand, and end your turn."));
}

Task<ToolResult> Pursuit::describe(const ToolCallPtr &, const Stop &) const
{
    return ready(ToolResult::text(statementOf(m_goal, m_spent)));
}

} // namespace graft
