#include "budget.h"
#include "host/lineage.h"
#include "host/phrases.h"
#include "host/steps.h"
#include "host/subagents.h"
#include "kernel/cut.h"
#include "kernel/plugin.h"
#include "pursuit.h"

// Reads /goal, and tells each pursuit what its agent does.
namespace graft {
namespace {

constexpr size_t maxObjectiveBytes = size_t(16) << 10;

api::GoalProgress progressOf(const Session &session)
{
    return session.latest<api::GoalProgress>().value_or(api::GoalProgress());
}

std::string statusOf(const api::Goal &goal, const api::GoalProgress &spent)
{
    const QString pattern =
        goal.phase == api::GoalPhase::Active     ? Tr::tr("Working, in round %1 of %2, on: %3")
        : goal.phase == api::GoalPhase::Complete ? Tr::tr("Completed in round %1 of %2: %3")
                                                 : Tr::tr("Halted in round %1 of %2, until /goal resume: %3");
    return std::string(
        trimmed(fill(pattern, spent.rounds, goal.budget.rounds, goal.objective) + '\n' + goal.reason));
}

class GoalService final : public Goals
{
public:
    GoalService(Context ctx, Agents &agents)
        : m_ctx(std::move(ctx))
        , m_agents(agents)
    {}

    Task<CommandResult> command(AgentPtr agent, std::string args, Stop) override
    {
        co_return obey(agent, args);
    }

    void count(Session *session, const api::SessionEvent &event)
    {
        if (const auto found = m_pursuits.find(session->info().id); found != m_pursuits.end())
            found->second.count(event);
    }

    Task<StepDecision> beforeStep(const Step &step, const Next<StepDecision> &next, const Stop &)
    {
        if (const auto found = m_pursuits.find(rootOf(step.agent)->id()); found != m_pursuits.end())
            found->second.checkBudget();
        return next();
    }

    void noteStatus(const AgentPtr &agent)
    {
        if (agent->isRunning() || !m_pursuits.contains(agent->id()))
            return;
        // A sub-agent's report will wake it.
        if (const auto last = agent->session().latest<api::SubagentChanged>();
            last && last->unfinished > 0 && last->subagent.parent == agent->id())
            return;
        Pursuit &pursuit = m_pursuits.at(agent->id());
        pursuit.carryOn();
        if (!pursuit.isActive())
            m_pursuits.erase(agent->id());
    }

    // One that was stopped, or that only the user has spoken to, ends without waking its parent.
    void noteSubagent(const api::SubagentInfo &info)
    {
        const auto found = m_pursuits.find(info.parent);
        if (!info.isOver() || found == m_pursuits.end())
            return;
        if (info.state == api::SubagentState::Interrupted)
            pause(found->second.agent());
        else
            noteStatus(found->second.agent());
    }

    void pause(const AgentPtr &agent)
    {
        // Its tools stay to the end of a turn, so that the turn's requests keep their prefix.
        if (m_pursuits.contains(agent->id()) && agent->isRunning())
            m_pursuits.at(agent->id()).end(api::GoalPhase::Paused);
        else
            drop(agent);
    }

    void drop(const AgentPtr &agent)
    {
        if (const auto dropped = m_pursuits.extract(agent->id()))
            dropped.mapped().end(api::GoalPhase::Paused);
    }

    void dropAll() { std::ranges::for_each(m_agents.list(), std::bind_front(&GoalService::drop, this)); }

private:
    CommandResult obey(const AgentPtr &agent, std::string_view args)
    {
        if (agent->parent())
            throw Error(Tr::tr("A sub-agent cannot have a goal of its own."));
        std::string_view rest = args;
        const std::string verb = takeWord(rest);
        const bool resumes = verb == "resume" && (rest.empty() || rest.starts_with("--"));
        if (!resumes && (!rest.empty() || (!verb.empty() && verb != "pause" && verb != "clear")))
            return start(agent, args);

        Session &session = agent->session();
        const std::optional<api::Goal> goal = goalOf(session);
        if (!goal)
            return {fill(Tr::tr("There is no goal. To set one, write /goal and what is to be achieved."))};
        if (resumes)
            return resume(agent, *goal, rest);
        if (!verb.empty())
            drop(agent);
        if (verb != "clear")
            return {statusOf(goalOf(session).value_or(*goal), progressOf(session))};
        session.append(api::GoalChange());
        return {fill(Tr::tr("The goal is cleared."))};
    }

    CommandResult start(const AgentPtr &agent, std::string_view args)
    {
        const api::GoalBudget budget = takeBudget(args, {});
        if (args.empty())
            throw Error(Tr::tr("Say what is to be achieved, as in: /goal All tests pass"));
        if (args.size() > maxObjectiveBytes)
            throw Error(Tr::tr("An objective has at most %1 KiB. Put the details in a file, and name that."),
                        maxObjectiveBytes >> 10);
        // Otherwise the options would name the session.
        if (agent->session().info().title.empty())
            agent->session().append(api::SessionTitle{startOnOneLine(args, 80).toStdString()});
        return pursue(agent, {.objective = std::string(args), .budget = budget}, {});
    }

    CommandResult resume(const AgentPtr &agent, const api::Goal &goal, std::string_view options)
    {
        if (goal.phase == api::GoalPhase::Complete)
            throw Error(
                Tr::tr("The goal is complete. To set another, write /goal and what is to be achieved."));
        const api::GoalBudget budget = takeBudget(options, goal.budget);
        if (!options.empty())
            throw Error(Tr::tr("/goal resume takes only options, not \"%1\"."), firstBytes(options, 80));
        api::GoalProgress spent = progressOf(agent->session());
        // With nothing left, to resume is to grant the budget again.
        if (!whyExhausted(budget, spent, true).empty())
            spent = {};
        return pursue(agent, {.objective = goal.objective, .budget = budget}, spent);
    }

    CommandResult pursue(const AgentPtr &agent, api::Goal goal, api::GoalProgress spent)
    {
        if (!m_ctx.get<Tools>().isAllowed("update_goal", agent->scope()))
            throw Error(
                Tr::tr("This session's preset leaves out the tool update_goal, so a goal could not end."));
        drop(agent);
        Pursuit &pursuit =
            m_pursuits.try_emplace(agent->id(), m_ctx, agent, std::move(goal), spent).first->second;
        return {.prompt = pursuit.beginRound()};
    }

    Context m_ctx;
    Agents &m_agents;
    std::map<std::string, Pursuit> m_pursuits;
};

void apply(Context ctx, Agents &agents, Tools &)
{
    auto &goals = ctx.make<GoalService>(ctx, agents);
    ctx.provide<Goals>(goals);
    ctx.defer("goals", [&goals] { goals.dropAll(); });
    ctx.on<SessionAppended>(std::bind_front(&GoalService::count, &goals));
    ctx.on<AgentPreStep>(std::bind_front(&GoalService::beforeStep, &goals), {.prepend = true});
    // First, so that nobody else takes the moment between two rounds for the end of the work.
    ctx.on<AgentStatus>(std::bind_front(&GoalService::noteStatus, &goals), {.prepend = true});
    ctx.on<SubagentProgress>(std::bind_front(&GoalService::noteSubagent, &goals));
    // Before its sub-agents stop, or their end would start a round.
    ctx.on<AgentCancelled>(std::bind_front(&GoalService::pause, &goals), {.prepend = true});
    ctx.on<AgentDisposed>(std::bind_front(&GoalService::drop, &goals));
}

GRAFT_PLUGIN("goal", apply)

} // namespace
} // namespace graft
