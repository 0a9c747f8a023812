#include "following.h"

#include "api/approvals.h"
#include "api/callsubject.h"
#include "api/questions.h"
#include "host/lineage.h"
#include "kernel/cut.h"
#include "loader/launch.h"

namespace graft::subagents {
namespace {

constexpr size_t maxRequestBytes = 300;

void announce(Run &run)
{
    if (run.openAsides == 0)
        run.info.detail = run.activity;
    run.parent->context().emit<SubagentProgress>(run.info);
}

void readChildEvent(Run &run, const api::SessionEvent &event)
{
    api::Spending spending;
    if (const auto call = event.as<api::ToolCall>()) {
        run.activity = fill("%1 %2", firstBytes(call->name, 64), api::subjectOfCall(call->arguments));
    } else if (event.type == api::TurnEnd::type || event.type == api::StepStart::type) {
        run.activity.clear();
    } else if (spending.add(event) || event.type == api::AssistantMessage::type) {
        if (spending.total.cost)
            run.info.cost = run.info.cost.value_or(0) + *spending.total.cost;
        run.parent->session().append(api::SubagentSpent{spending.total});
    } else {
        return;
    }
    announce(run);
}

// An Aside begins just after its request is logged.
std::string newestRequestIn(const Session &root)
{
    const api::SessionEvent *approval = root.latestEvent(api::ApprovalAsked::type);
    const api::SessionEvent *question = root.latestEvent(api::QuestionsAsked::type);
    std::string text;
    if (question && (!approval || question->seq > approval->seq)) {
        for (const api::Question &one :
             question->as<api::QuestionsAsked>().value_or(api::QuestionsAsked()).questions)
            text += one.question + ' ';
    } else if (const auto asked = root.latest<api::ApprovalAsked>()) {
        text = fill("%1 %2", api::questionOf(*asked), asked->subject);
    }
    return startOnOneLine(text, maxRequestBytes).toStdString();
}

// A copy, since acting on one may change the set.
std::vector<RunPtr> runsAtOrUnder(const Runs &runs, const std::string &id)
{
    std::vector<RunPtr> found;
    for (const auto &[childId, run] : runs.all()) {
        if (childId == id || run->info.parent == id)
            found.push_back(run);
    }
    return found;
}

} // namespace

void followRuns(const Context &ctx, const Runs &runs)
{
    ctx.on<SessionAppended>([&runs](Session *session, const api::SessionEvent &event) {
        const std::string &id = session->info().id;
        if (event.type == api::ModelSelection::type) {
            for (const RunPtr &run : runsAtOrUnder(runs, id))
                followModel(*run);
        } else if (const RunPtr run = runs.find(id); run && run->child) {
            readChildEvent(*run, event);
        }
    });
    ctx.on<AgentCancelled>([&runs](const AgentPtr &agent) {
        for (const RunPtr &run : runsAtOrUnder(runs, agent->id()))
            run->stopper.request_stop();
    });
    ctx.on<AgentWaiting>([&runs](const AgentPtr &agent, bool isWaiting) {
        if (const RunPtr run = runs.find(agent->id())) {
            run->openAsides += isWaiting ? 1 : -1;
            run->info.state = run->openAsides > 0 ? api::SubagentState::Waiting : api::SubagentState::Running;
            if (isWaiting)
                run->info.detail = newestRequestIn(rootOf(agent)->session());
            announce(*run);
        }
    });
    ctx.on<AppBusy>(
        [&runs] { return runs.all().empty() ? std::nullopt : std::optional<std::string>("a sub-agent"); });
}

} // namespace graft::subagents
