#include "runs.h"

#include "api/presets.h"
#include "host/agenttypes.h"
#include "host/jobs.h"
#include "host/lineage.h"
#include "host/sandboxpolicy.h"
#include "host/systemprompt.h"
#include "host/tools.h"
#include "host/worktrees.h"
#include "wording.h"

#include <QDateTime>

namespace graft::subagents {
namespace {

void inherit(const Agent &child, std::string_view type)
{
    const api::SessionEvent *given = child.parent()->session().latestEvent(type);
    const api::SessionEvent *own = child.session().latestEvent(type);
    if (given && (!own || own->data != given->data))
        child.session().appendEvent(given->type, given->data);
}

Task<api::NewWorktree> makeWorktree(Context ctx, api::NewWorktreeParams params, Stop stop)
{
    auto *worktrees = ctx.find<Worktrees>();
    if (!worktrees)
        throw Error(Tr::tr("Worktrees are switched off."));
    co_return co_await worktrees->create(std::move(params), std::move(stop));
}

SubagentRole roleOf(const Agent &child)
{
    return child.session().latest<SubagentRole>().value_or(SubagentRole());
}

void killJobs(const Context &ctx, const Agent &child)
{
    if (auto *jobs = ctx.find<Jobs>()) {
        for (const api::JobInfo &job : jobs->list(child))
            jobs->kill(child, job.id);
    }
}

} // namespace

int depthOf(const Agent &agent)
{
    return agent.parent() ? depthOf(*agent.parent()) + 1 : 0;
}

void followModel(const Run &run)
{
    if (run.child && !run.info.delegate && !roleOf(*run.child).hasOwnModel)
        inherit(*run.child, api::ModelSelection::type);
}

Task<> untilOver(RunPtr run, Stop stop)
{
    if (!run->info.isOver())
        co_await run->ended.wait(std::move(stop));
}

Runs::Runs(Context ctx, int maxConcurrent)
    : m_ctx(std::move(ctx))
    , m_places(maxConcurrent)
{}

RunPtr Runs::find(const std::string &id) const
{
    const auto found = m_runs.find(id);
    return found == m_runs.end() ? nullptr : found->second;
}

int Runs::countUnder(const Agent &parent) const
{
    return int(
        std::ranges::count_if(m_runs, [&](const auto &one) { return one.second->parent.get() == &parent; }));
}

void Runs::launch(const RunPtr &run)
{
    if (!m_ctx.isLive() || !run->parent->context().isLive())
        throw Cancelled();
    run->info.state = api::SubagentState::Queued;
    run->info.detail.clear();
    run->info.startedAt = run->info.endedAt = 0;
    m_runs.emplace(run->info.id, run);
    record(*run->parent, run->info);
    m_ctx.spawn("sub-agent", std::bind_front(&Runs::carryOn, this, run));
}

void Runs::relaunch(const AgentPtr &parent, api::SubagentInfo info, std::vector<api::Message> mail,
                    AgentPtr child)
{
    if (info.delegate) {
        // The follow-ups move on to the new task.
        std::vector<api::FollowUp> followUps = std::exchange(info.delegate->followUps, {});
        record(*parent, info);
        if (!child)
            info.callId = followUps.back().callId;
        info.delegate->followUps = std::move(followUps);
        info.cost.reset();
        info.delegate->receipt = {};
        info.delegate->answer = 0;
        ++info.delegate->task;
    }
    info.isBackground = !child;
    launch(std::make_shared<Run>(
        Run{.info = std::move(info), .parent = parent, .mail = std::move(mail), .child = std::move(child)}));
}

Task<api::TurnEndReason> Runs::whenSettled(AgentPtr agent, Stop stop)
{
    while (true) {
        api::TurnEndReason end = co_await agent->whenIdle(stop);
        if (countUnder(*agent) == 0)
            co_return end;
        co_await m_oneEnded.wait(stop);
    }
}

Task<> Runs::carryOn(RunPtr run, Stop unloading)
{
    // The parent's agent stays until the end is in its inbox.
    const Work work(run->parent->context(), "sub-agent", unloading);
    const LinkedStop either(work.stop(), run->stopper.get_token());
    api::TurnEndReason outcome{api::TurnEndKind::Aborted};
    try {
        outcome = co_await perform(run, either.stop());
    } catch (const Cancelled &) {
        // It had not started.
    } catch (...) {
        outcome = {api::TurnEndKind::Error, api::LlmFailure{messageOf(std::current_exception())}};
    }
    if (either.stop().stop_requested())
        outcome = {work.stop().stop_requested() ? api::TurnEndKind::Interrupted : api::TurnEndKind::Aborted};
    conclude(run->info, outcome);
    end(*run);
    co_await run->parent->session().flush(Durability::PowerLoss, {});
}

Task<api::TurnEndReason> Runs::perform(RunPtr run, Stop stop)
{
    // Each depth has places of its own, so a parent that waits never holds one that its child needs.
    Places::Pass place;
    const bool isFollowUp = run->info.delegate && !run->request && !run->child;
    if (!run->child) {
        place =
            co_await m_places.enter(fill("%1 %2", rootOf(run->parent)->id(), depthOf(*run->parent)), stop);
        throwIfStopped(stop);
        run->child =
            co_await (run->request ? makeChild(run, stop) : m_ctx.get<Agents>().open(run->info.id, {}, stop));
        throwIfStopped(stop);
    }
    const AgentPtr child = run->child;
    auto &tools = m_ctx.get<Tools>();
    const Context inChild = m_ctx.within(child->scope());
    const SubagentRole role = roleOf(*child);
    std::vector effects{tools.restrict(
        inChild, [&tools, above = run->parent->scope(), isOwn = role.tools](const std::string &name) {
            return isOwn(name) && tools.isAllowed(name, above);
        })};
    const auto lift = qScopeGuard([&] { std::ranges::for_each(effects, &Effect::dispose); });
    if (auto *prompt = m_ctx.find<SystemPrompt>(); prompt && !role.prompt.empty())
        effects.push_back(prompt->section(
            inChild, {"persona", -1000, [text = role.prompt](AgentPtr, Stop) { return ready(text); }}));
    followModel(*run);

    if (isFollowUp)
        run->mail.push_back(mailOf(std::exchange(run->info.delegate->followUps, {})));
    run->info.state = api::SubagentState::Running;
    run->info.startedAt = QDateTime::currentMSecsSinceEpoch();
    record(*run->parent, run->info);
    for (api::Message &message : std::exchange(run->mail, {}))
        child->send(std::move(message));
    const std::stop_callback stopping(stop, [&] { child->cancel(); });
    while (true) {
        api::TurnEndReason outcome = co_await whenSettled(child, {});
        if (run->info.delegate && child->context().isLive())
            co_await child->context().parallel<DelegateReleasing>(child, Stop());
        if (!child->isRunning())
            co_return outcome;
    }
}

Task<AgentPtr> Runs::makeChild(RunPtr run, Stop stop)
{
    const SubagentRequest request = *std::exchange(run->request, std::nullopt);
    api::SubagentInfo &info = run->info;
    if (request.isIsolated) {
        const api::NewWorktree made =
            co_await makeWorktree(m_ctx, {run->parent->cwd(), info.description}, stop);
        info.checkout = {made.cwd, made.branch};
    }
    const SessionPtr session = co_await m_ctx.get<Sessions>().open(
        info.id, info.checkout ? Path(info.checkout->folder) : run->parent->cwd(), stop);
    session->append(api::SessionParent{info.parent});
    session->append(api::SessionTitle{info.description});
    const AgentPtr child = co_await m_ctx.get<Agents>().open(info.id, {}, stop);
    for (const auto type : {api::PresetChoice::type, api::PresetComposition::type, api::ModelSelection::type})
        inherit(*child, type);

    const auto provider = m_ctx.get<Subagents>().providers.find(request.provider, run->parent->scope());
    if (!provider)
        throw Error(Tr::tr("The provider %1 has been unloaded."), request.provider);
    const Work providing(provider->owner, "readying a sub-agent", stop);
    co_await provider->value(child, request, providing.stop());

    const bool isReadOnly = m_ctx.get<SandboxPolicy>().policyOf(run->parent)->readOnlyReason.has_value();
    run->mail.insert(run->mail.begin(), briefingFor(request.prompt, info, isReadOnly));
    co_return child;
}

// Nothing here waits, so the record and the notice are saved together or not at all.
void Runs::end(Run &run)
{
    using enum api::SubagentState;
    api::SubagentInfo &info = run.info;
    info.endedAt = QDateTime::currentMSecsSinceEpoch();
    if (info.startedAt != 0) {
        run.text = takeLastWords(info, run.child->session());
        killJobs(m_ctx, *run.child);
    }
    m_runs.erase(info.id);
    run.parent->session().append(api::SubagentChanged{info, countUnder(*run.parent)});
    const bool isTold = info.isBackground && std::ranges::all_of(run.waiters, &Stop::stop_requested);
    // A delegate may stop by itself, as when it is refused something.
    const bool gaveUp = info.state == Stopped && info.delegate && !run.stopper.stop_requested();
    if (isTold && (info.state == Finished || info.state == Failed || gaveUp))
        run.parent->send(noticeOf(info, run.text));
    else if (isTold)
        run.parent->inject(noticeOf(info, run.text));
    // Only now, so that a listener can tell whether the parent has woken.
    run.parent->context().emit<SubagentProgress>(info);
    if (info.state == Finished && info.delegate && !info.delegate->followUps.empty()) {
        relaunch(run.parent, info, {});
        info.delegate->followUps.clear();
    }
    run.ended.notifyAll();
    m_oneEnded.notifyAll();
}

void Runs::record(const Agent &parent, const api::SubagentInfo &info) const
{
    parent.session().append(api::SubagentChanged{info, countUnder(parent)});
    parent.context().emit<SubagentProgress>(info);
}

} // namespace graft::subagents
