#include "api/context.h"
#include "host/hookpoints.h"
#include "host/pluginnote.h"
#include "host/steps.h"
#include "loader/ending.h"
#include "runner.h"

#include <ranges>

// The hooks at the start and the end of a session, a turn and a compaction.
namespace graft::hooks {
namespace {

// Between a turn's steps, where the inbox has been emptied already.
void appendContext(Agent &agent, const Verdict &verdict)
{
    if (verdict.context.empty())
        return;
    appendNote(agent.session(), messageSource, join(verdict.context, "\n\n"));
}

void throwIfHalted(const Verdict &verdict)
{
    if (verdict.halt)
        throw Error(Tr::tr("A hook ended this turn: %1"), *verdict.halt);
}

std::string lastAnswerOf(const Agent &agent)
{
    for (const auto &item : agent.session().history() | std::views::reverse) {
        if (item->message.role == api::Role::Assistant)
            return api::textOf(item->message.content);
    }
    return {};
}

Occasion sessionStart(const std::string &source)
{
    return {"SessionStart", {source}, {{"source", source}}};
}

Task<> beginSession(Runner *runner, Step step, Stop stop)
{
    // A rewind may have taken the first turn back, with what the hooks had added.
    const bool isFirst = step.turn == 1 && step.number == 1;
    Verdict verdict;
    if (step.agent->parent() && isFirst)
        verdict = co_await runner->run(step.agent, {"SubagentStart", {typeOf(*step.agent)}}, stop);
    else if (!step.agent->parent() && (runner->begin(step.agent) || isFirst))
        verdict = co_await runner->run(step.agent, sessionStart(isFirst ? "startup" : "resume"), stop);
    appendContext(*step.agent, verdict);
    throwIfHalted(verdict);
}

// The user's messages that no request has carried yet, each with the prompt that it stands for as a command.
std::vector<HistoryItems> newPromptsOf(const Agent &agent)
{
    const api::SessionEvent *lastStep = agent.session().latestEvent(api::StepStart::type);
    const HistoryItems &history = agent.session().history();
    std::vector<HistoryItems> prompts;
    for (auto item = std::ranges::upper_bound(history, lastStep ? lastStep->seq : 0, {}, &HistoryItem::seq);
         item != history.end(); ++item) {
        if ((*item)->message.source.kind == "user")
            prompts.push_back({*item});
        else if (!prompts.empty() && (*item)->message.source.plugin == "commands")
            prompts.back().push_back(*item);
    }
    return prompts;
}

Task<> checkPrompts(Runner *runner, AgentPtr agent, Stop stop)
{
    std::vector<std::string> refusals;
    for (const HistoryItems &prompt : newPromptsOf(*agent)) {
        runner->continuations(*agent) = 0;
        const Json fields{{"prompt", api::textOf(prompt.front()->message.content)}};
        const Verdict verdict = co_await runner->run(agent, {"UserPromptSubmit", {}, fields, true}, stop);
        const auto reason = verdict.halt ? verdict.halt : verdict.block;
        if (!reason) {
            appendContext(*agent, verdict);
            continue;
        }
        // The user still sees the message, and the model never does.
        api::CompactionSummary standIn{api::newId(),
                                       {api::TextBlock{"[A hook kept a message of the user's from you.]"}}};
        std::ranges::transform(prompt, std::back_inserter(standIn.shadowedSeqs), &HistoryItem::seq);
        agent->session().append(standIn);
        refusals.push_back(*reason);
    }
    if (!refusals.empty())
        throw Error(Tr::tr("A hook kept your message from the model: %1"), join(refusals, "\n"));
}

Task<StepDecision> beforeStep(Runner *runner, Step step, Next<StepDecision> next, Stop stop)
{
    co_await beginSession(runner, step, stop);
    if (!step.agent->parent())
        co_await checkPrompts(runner, step.agent, stop);
    co_return co_await next();
}

Task<> beforeStop(Runner *runner, AgentPtr agent, Stop stop)
{
    Occasion occasion{"Stop",
                      {},
                      {{"stop_hook_active", runner->continuations(*agent) > 0},
                       {"last_assistant_message", lastAnswerOf(*agent)}},
                      true};
    if (agent->parent()) {
        occasion.event = "SubagentStop";
        occasion.subjects = {typeOf(*agent)};
    }
    Verdict verdict = co_await runner->run(agent, occasion, stop);
    if (verdict.halt)
        co_return agent->session().append(
            api::HookNotice{fill(Tr::tr("A hook ended this turn: %1"), *verdict.halt)});
    if (verdict.block)
        verdict.context.push_back("A hook does not let you stop yet:\n" + *verdict.block);
    if (verdict.context.empty())
        runner->continuations(*agent) = 0;
    else if (runner->mayContinue(*agent))
        injectContext(*agent, verdict);
}

void afterTurn(Runner &runner, const AgentPtr &agent, const api::TurnEndReason &reason)
{
    static const std::map<api::FailureCode, std::string> errors{
        {api::FailureCode::RateLimit, "rate_limit"},
        {api::FailureCode::Auth, "authentication_failed"},
        {api::FailureCode::Quota, "billing_error"},
        {api::FailureCode::Server, "server_error"}};
    if (reason.kind == api::TurnEndKind::Aborted && !reason.error)
        runner.start(agent, {"Interrupt", {}, {{"source", "user"}, {"reason", "stop"}}});
    if (reason.kind != api::TurnEndKind::Error || !reason.error)
        return;
    const std::string error = errors.contains(reason.error->code) ? errors.at(reason.error->code) : "unknown";
    runner.start(agent,
                 {"StopFailure", {error}, {{"error", error}, {"error_details", reason.error->message}}});
}

Occasion compactionOccasion(const std::string &event, const Summarising &summarising,
                            const std::string &field)
{
    const std::string trigger = summarising.isManual ? "manual" : "auto";
    return {event, {trigger}, {{"trigger", trigger}, {field, summarising.text}}, event == "PreCompact"};
}

Task<> beforeCompaction(Runner *runner, Summarising summarising, Stop stop)
{
    const Verdict verdict = co_await runner->run(
        summarising.agent, compactionOccasion("PreCompact", summarising, "custom_instructions"), stop);
    if (const auto reason = verdict.halt ? verdict.halt : verdict.block)
        throw Error(Tr::tr("A hook prevented it: %1"), *reason);
}

Task<> afterCompaction(Runner *runner, Summarising summarising, Stop stop)
{
    co_await runner->run(summarising.agent, compactionOccasion("PostCompact", summarising, "compact_summary"),
                         stop);
    if (summarising.agent->parent())
        co_return;
    runner->begin(summarising.agent);
    const Verdict verdict = co_await runner->run(summarising.agent, sessionStart("compact"), stop);
    (summarising.isManual ? injectContext : appendContext)(*summarising.agent, verdict);
}

} // namespace

void followTurns(const Context &ctx, Runner &runner)
{
    ctx.on<AgentPreStep>(std::bind_front(beforeStep, &runner), {.prepend = true});
    ctx.on<AgentTurnStopping>(std::bind_front(beforeStop, &runner));
    ctx.on<CompactionPreparing>(std::bind_front(beforeCompaction, &runner));
    ctx.on<CompactionDone>(std::bind_front(afterCompaction, &runner));
    ctx.on<SessionAppended>([ctx, &runner](Session *session, const api::SessionEvent &event) {
        const auto end = event.as<api::TurnEnd>();
        for (const AgentPtr &agent : end ? ctx.get<Agents>().list() : std::vector<AgentPtr>()) {
            if (&agent->session() == session && !agent->parent() && agent->context().isLive())
                afterTurn(runner, agent, end->reason);
        }
    });
    ctx.on<SessionRemoving>(std::bind_front(&Runner::end, &runner), {.global = true});
    ctx.on<AppEnding>(std::bind_front(&Runner::endAll, &runner), {.global = true});
}

} // namespace graft::hooks
