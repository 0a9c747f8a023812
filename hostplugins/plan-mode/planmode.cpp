#include "host/planmode.h"

#include "api/plan.h"
#include "host/pluginnote.h"
#include "host/sandboxpolicy.h"
#include "host/steps.h"
#include "host/tools.h"
#include "host/userquestions.h"
#include "kernel/plugin.h"

// The model learns of the mode from messages and always has the tool, so no switch changes a request's
// prefix.
namespace graft {
namespace {

constexpr const char *noticeSource = "plan-mode";
constexpr const char *onNotice =
    "Plan mode is on: every write is blocked, whatever your permissions say. Read the code until you know what to "
    "change, ask what only the user can decide, and then present your plan with exit_plan_mode. If the user only "
    "asked a question, just answer it.";
constexpr const char *offNotice = "Plan mode is off: your usual permissions apply.";

const api::ToolSchema exitSchema{
    "exit_plan_mode",
    "Only in plan mode: show the user your finished plan. If they approve, plan mode ends and you carry it out; "
    "otherwise you get their feedback.",
    R"({"type":"object","properties":{"plan":{"type":"string","description":"The whole plan in Markdown, under a )"
    R"(# title: what changes where, why, and how you will check it"}},"required":["plan"]})"};

struct ExitArguments
{
    std::string plan;
};

// Read from the history, so that a notice which compaction has dropped is given again.
std::string lastNoticeIn(const HistoryItems &history)
{
    const auto last = std::find_if(history.rbegin(), history.rend(), [](const auto &item) {
        return item->message.source.plugin == noticeSource;
    });
    return last == history.rend() ? offNotice : api::textOf((*last)->message.content);
}

api::Question reviewOf(std::string plan)
{
    const std::string approve = fill(Tr::tr("Approve"));
    return {.id = "plan-review",
            .question = fill(Tr::tr("Carry out this plan?")),
            .detail = std::move(plan),
            .options = {{approve}, {fill(Tr::tr("Keep planning"))}},
            .intent = api::QuestionIntent{std::string(api::QuestionIntent::planReview), approve}};
}

class Planner final : public PlanMode
{
public:
    explicit Planner(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    bool isActive(const Agent &agent) const override
    {
        return agent.session().latest<api::PlanModeChoice>().value_or(api::PlanModeChoice()).active;
    }

    void set(const Agent &agent, bool active) override
    {
        if (active != isActive(agent))
            agent.session().append(api::PlanModeChoice{active});
    }

    Task<StepDecision> beforeStep(Step step, Next<StepDecision> next, Stop) const
    {
        const StepDecision decision = co_await next();
        Session &session = step.agent->session();
        if (!session.latestEvent(api::PlanModeChoice::type))
            co_return decision;
        if (const std::string notice = isActive(*step.agent) ? onNotice : offNotice;
            notice != lastNoticeIn(session.history()))
            appendNote(session, noticeSource, notice);
        co_return decision;
    }

    Task<ToolResult> review(ToolCallPtr call, Stop stop)
    {
        if (call->agent->parent() && !isActive(*call->agent))
            throw Error("A sub-agent cannot end plan mode. Give the whole plan as your final answer.");
        if (!isActive(*call->agent))
            throw Error("Plan mode is off, so there is nothing to approve. Go on with the task.");
        const api::Question question = reviewOf(call->as<ExitArguments>().plan);
        if (trimmed(question.detail).empty())
            throw Error("The plan is empty.");
        const auto answers = co_await ask(call->agent, question, std::move(stop));
        if (!answers)
            throw Error(
                "Nobody is there to approve it, so plan mode stays on. Give the whole plan as your final "
                "answer.");
        const api::QuestionAnswer &answer = answers->front();
        if (answer.custom)
            throw Error("The user sent the plan back. Revise it and present it again. They say: %1",
                        *answer.custom);
        if (answer.selected != std::vector{question.options.front().label})
            throw Error("The user has not approved the plan. Ask what they would change, and end your turn.");
        set(*call->agent, false);
        co_return ToolResult::text("The user approved the plan. Carry it out now.");
    }

private:
    // Looked up, not injected: writes must stay blocked while that service is away.
    Task<std::optional<api::QuestionAnswers>> ask(AgentPtr agent, api::Question question, Stop stop) const
    {
        auto *user = m_ctx.find<UserQuestions>();
        if (!user)
            co_return std::nullopt;
        const Work asking(m_ctx.providerOf<UserQuestions>(), "plan review", stop);
        co_return co_await user->ask(std::move(agent), {std::move(question)}, asking.stop());
    }

    Context m_ctx;
};

void apply(Context ctx, Agents &agents, Tools &tools, SandboxPolicy &)
{
    auto &planner = ctx.make<Planner>(ctx);
    ctx.on<SandboxReadOnly>([&planner](const AgentPtr &agent) -> std::optional<std::string> {
        if (!planner.isActive(*agent))
            return std::nullopt;
        return "Plan mode is on until the user approves a plan through exit_plan_mode.";
    });
    ctx.on<AgentPreStep>(std::bind_front(&Planner::beforeStep, &planner), {.prepend = true});
    agents.allowSetting<api::PlanModeChoice>(ctx);
    tools.add(ctx, {exitSchema, false, std::bind_front(&Planner::review, &planner)});
    ctx.provide<PlanMode>(planner);
}

GRAFT_PLUGIN("plan-mode", apply)

} // namespace
} // namespace graft
