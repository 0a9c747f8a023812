#include "runner.h"

#include "condition.h"
#include "host/agenttypes.h"
#include "host/denial.h"
#include "host/lineage.h"
#include "host/secrets.h"
#include "loader/launch.h"

#include <ranges>

namespace graft::hooks {
namespace {

std::string permissionModeOf(const Policy &policy)
{
    if (policy.readOnlyReason)
        return "plan";
    if (!policy.isConfined())
        return "bypassPermissions";
    if (policy.permissions.approval == api::ApprovalPolicy::Never)
        return "dontAsk";
    return policy.permissions.mode == api::SandboxMode::ReadOnly ? "default" : "acceptEdits";
}

void logNotices(Agent &agent, const Verdict &verdict)
{
    for (const api::HookNotice &notice : verdict.notices)
        agent.session().append(notice);
}

} // namespace

std::string typeOf(const Agent &agent)
{
    const auto role = agent.session().latest<SubagentRole>();
    return role ? role->name : "general-purpose";
}

void injectContext(Agent &agent, const Verdict &verdict)
{
    if (!verdict.context.empty())
        agent.inject(api::pluginMessage(messageSource, join(verdict.context, "\n\n")));
}

Runner::Runner(Context ctx, HookSet set)
    : m_ctx(std::move(ctx))
    , m_set(std::move(set))
    , m_transcripts(m_ctx.get<Launch>().home)
{}

Task<Verdict> Runner::run(AgentPtr agent, Occasion occasion, Stop stop)
{
    std::vector<const Hook *> awaited;
    for (const Hook *hook : claim(*agent, occasion)) {
        if (hook->isAsync)
            runBehind(hook, agent, occasion);
        else
            awaited.push_back(hook);
    }
    // By the end of a session its agent may long have gone.
    const bool isKeptForEnd = occasion.event == "Stop" && covers(*agent)
                              && std::ranges::count(m_set.hooks, "SessionEnd", &Hook::event) > 0;
    if (!awaited.empty() || isKeptForEnd)
        co_await updateTranscripts(agent, stop);
    Verdict merged;
    if (awaited.empty())
        co_return merged;
    const Scene scene = sceneOf(agent);
    std::vector<Verdict> verdicts(awaited.size());
    std::vector<Task<>> running;
    for (size_t index = 0; index < awaited.size(); ++index)
        running.push_back(runOne(awaited[index], scene, occasion, &verdicts[index], stop));
    co_await allSettled(std::move(running));
    throwIfStopped(stop);
    for (Verdict &verdict : verdicts)
        merged.merge(std::move(verdict));
    logNotices(*agent, merged);
    co_return merged;
}

void Runner::start(const AgentPtr &agent, const Occasion &occasion)
{
    for (const Hook *hook : claim(*agent, occasion))
        runBehind(hook, agent, occasion);
}

bool Runner::begin(const AgentPtr &agent)
{
    if (!covers(*agent))
        return false;
    SessionState &state = m_sessions[agent->id()];
    if (std::ranges::any_of(m_set.hooks, [](const Hook &hook) { return hook.event == "SessionEnd"; }))
        state.beginning = sceneOf(agent);
    return !std::exchange(state.hasBegun, true);
}

Task<> Runner::end(std::string sessionId, Stop stop)
{
    const auto state = m_sessions.extract(sessionId);
    const Occasion occasion{"SessionEnd", {"other"}, {{"reason", "other"}}};
    std::vector<Verdict> verdicts(m_set.hooks.size());
    std::vector<Task<>> running;
    for (const Hook &hook : m_set.hooks) {
        if (state && state.mapped().beginning && hook.event == occasion.event
            && hook.matches(occasion.subjects))
            running.push_back(
                runOne(&hook, *state.mapped().beginning, occasion, &verdicts[running.size()], stop));
    }
    co_await allSettled(std::move(running));
    for (const Verdict &verdict : verdicts) {
        for (const api::HookNotice &notice : verdict.notices)
            logWarning(notice.text);
    }
    co_await m_transcripts.remove(sessionId, stop);
}

Task<> Runner::endAll(Stop stop)
{
    std::vector<Task<>> ending;
    std::vector<std::string> ids;
    std::ranges::copy(m_sessions | std::views::keys, std::back_inserter(ids));
    for (const std::string &id : ids)
        ending.push_back(end(id, stop));
    co_await allSettled(std::move(ending));
    while (m_inBackground > 0)
        co_await m_oneEnded.wait(stop);
}

bool Runner::mayContinue(Agent &agent)
{
    if (continuations(agent)++ < m_set.maxContinuations)
        return true;
    const int count = m_set.maxContinuations;
    agent.session().append(api::HookNotice{
        fill(Tr::tr(
            "A hook has kept the agent going %n time(s) and still wants more. Send a message to go on.",
            nullptr, count)),
        true});
    return false;
}

std::vector<const Hook *> Runner::claim(const Agent &agent, const Occasion &occasion)
{
    std::vector<const Hook *> claimed;
    for (const Hook &hook : m_set.hooks) {
        const auto isSame = [&](const Hook *other) {
            return other->command == hook.command && other->args == hook.args;
        };
        if (hook.event != occasion.event || !covers(agent) || !hook.matches(occasion.subjects)
            || (!hook.condition.empty() && !(occasion.call && fitsCondition(hook.condition, *occasion.call)))
            || std::ranges::any_of(claimed, isSame))
            continue;
        if (!hook.runsOnce || m_sessions[agent.id()].spent.insert(&hook).second)
            claimed.push_back(&hook);
    }
    return claimed;
}

Runner::Scene Runner::sceneOf(const AgentPtr &agent)
{
    const Session &session = agent->session();
    const AgentPtr root = rootOf(agent);
    Scene scene{*m_ctx.get<SandboxPolicy>().policyOf(agent)};
    scene.input = {{"session_id", root->id()},
                   {"transcript_path", nullptr},
                   {"cwd", session.info().cwd},
                   {"permission_mode", permissionModeOf(scene.policy)},
                   {"model", session.latest<api::ModelSelection>().value_or(api::ModelSelection()).model}};
    if (agent != root)
        scene.input.update({{"agent_id", agent->id()}, {"agent_type", typeOf(*agent)}});
    if (dialect() == Dialect::Codex) {
        scene.input["turn_id"] =
            fill("%1-%2", agent->id(), session.latest<api::TurnStart>().value_or(api::TurnStart()).turn);
        return scene;
    }
    for (const AgentPtr &one : {agent, root}) {
        const Path file = m_transcripts.fileOf(one->id());
        scene.input[one == root ? "transcript_path" : "agent_transcript_path"] = file.string();
        scene.policy.rules.push_back({file.parent_path(), Access::Read});
    }
    return scene;
}

// A hook that cannot have its transcript still guards its event.
Task<> Runner::updateTranscripts(AgentPtr agent, Stop stop)
{
    try {
        if (dialect() == Dialect::Claude && agent->parent())
            co_await m_transcripts.update(rootOf(agent), stop);
        if (dialect() == Dialect::Claude)
            co_await m_transcripts.update(agent, stop);
    } catch (const Error &error) {
        logWarning(error.what());
    }
}

Task<> Runner::runOne(const Hook *hook, Scene scene, Occasion occasion, Verdict *verdict, Stop stop)
{
    scene.input.update(occasion.input);
    scene.input["hook_event_name"] = occasion.event;
    m_ctx.emit<SecretsMask>(&scene.input);
    const std::string name(firstBytes(hook->text(), 200));
    const bool isConfined = scene.policy.isConfined() && m_set.setting.rights != Rights::Full;
    try {
        *verdict = Verdict::of(occasion.event,
                               co_await runProgram(m_ctx, *hook, m_set.setting, std::move(scene.policy),
                                                   dumpJson(scene.input) + "\n", stop));
    } catch (const Error &error) {
        const std::string failure =
            fill(Tr::tr("The %1 hook “%2” failed: %3"), occasion.event, name, error.what());
        // Where it was written it has no sandbox, and might have gone on to refuse.
        if (isConfined && occasion.event == "PreToolUse" && !hook->isAsync && looksLikeDenial(error.what()))
            verdict->ask =
                fill(Tr::tr("The sandbox may have kept a hook from judging this call. %1"), failure);
        if (hook->blocksOnFailure && occasion.canBlock && !hook->isAsync && !occasion.event.ends_with("Stop"))
            verdict->block = failure;
        else
            verdict->notices.push_back({failure, true});
    }
    if (verdict->block && !hook->wakes && (hook->isAsync || !occasion.canBlock))
        verdict->notices.push_back({fill(Tr::tr("The %1 hook “%2” objects: %3"), occasion.event, name,
                                         *std::exchange(verdict->block, {})),
                                    true});
    *verdict = withoutSecrets(m_ctx, *verdict);
}

void Runner::runBehind(const Hook *hook, const AgentPtr &agent, const Occasion &occasion)
{
    m_ctx.spawn("hook", [this, hook, agent, occasion](Stop stop) -> Task<> {
        const Work work(agent->context(), "hook", stop);
        ++m_inBackground;
        const auto count = qScopeGuard([&] {
            --m_inBackground;
            m_oneEnded.notifyAll();
        });
        // The event may be in the middle of being logged.
        co_await nextTurn();
        co_await updateTranscripts(agent, work.stop());
        Verdict verdict;
        co_await runOne(hook, sceneOf(agent), occasion, &verdict, work.stop());
        injectContext(*agent, verdict);
        if (verdict.block && mayContinue(*agent))
            agent->send(api::pluginMessage(messageSource,
                                           fill("A %1 hook says:\n%2", occasion.event, *verdict.block)));
        // A notice would cut a reply that is being streamed in two.
        if (!verdict.notices.empty())
            co_await agent->whenIdle(work.stop());
        logNotices(*agent, verdict);
    });
}

} // namespace graft::hooks
