#include "following.h"
#include "host/inbox.h"
#include "host/sandboxpolicy.h"
#include "host/sessionstore.h"
#include "host/tools.h"
#include "host/turnstile.h"
#include "kernel/cut.h"
#include "providers.h"
#include "records.h"
#include "wording.h"

// Decides who may start, reach and stop which sub-agent.
namespace graft::subagents {
namespace {

constexpr size_t maxDescriptionBytes = 120;
constexpr int maxUnfinished = 1000;

bool isNamedBy(const api::SubagentInfo &info, const std::string &id)
{
    return id == info.id || id == info.shortId();
}

bool namesTask(const api::SubagentInfo &info, const std::string &id)
{
    return info.delegate && (isNamedBy(info, id) || id == info.taskId());
}

bool isBelow(const Run &run, const AgentPtr &ancestor)
{
    AgentPtr above = run.parent;
    while (above && above != ancestor)
        above = above->parent();
    return above != nullptr;
}

class Runner final : public SubagentRunner
{
public:
    Runner(Context ctx, SubagentLimits limits, Runs &runs)
        : m_ctx(std::move(ctx))
        , m_limits(limits)
        , m_runs(runs)
        , m_sessions(m_ctx.get<Sessions>())
    {}

    Task<SubagentResult> run(AgentPtr parent, SubagentRequest request, Stop stop) override
    {
        const RunPtr run = co_await launch(parent, std::move(request), false, stop);
        const std::stop_callback stopping(stop, [&] { run->stopper.request_stop(); });
        co_await untilOver(run, {});
        throwIfStopped(stop);
        co_return SubagentResult{run->info, run->text, reportOf(run->info, run->text)};
    }

    Task<api::SubagentInfo> start(AgentPtr parent, SubagentRequest request, Stop stop) override
    {
        const RunPtr run = co_await launch(parent, std::move(request), true, stop);
        co_return auto(run->info);
    }

    Task<> send(AgentPtr ancestor, std::string id, api::FollowUp message, Stop stop) override
    {
        if (trimmed(message.text).empty())
            throw Error("The message is empty.");
        api::Message mail = mailOf({message});
        const Turnstile::Pass pass = co_await m_sending.enter(ancestor->id(), stop);
        co_await recoverUnder(ancestor, stop);
        RunPtr run = liveRun(ancestor, id);
        if (run && run->stopper.stop_requested())
            co_await untilOver(std::exchange(run, nullptr), stop);
        if (!run) {
            api::SubagentInfo info = co_await childRecord(ancestor, id, isNamedBy, stop);
            if (!co_await m_ctx.get<SessionStore>().find(info.id))
                throw Error("That sub-agent never started, or has been removed. Start a new one.");
            throwIfStopped(stop);
            if (run = m_runs.find(info.id); !run) {
                if (!info.delegate)
                    co_return m_runs.relaunch(ancestor, info, {mail});
                info.delegate->followUps.push_back(std::move(message));
                co_return m_runs.relaunch(ancestor, info, {});
            }
        }
        if (run->info.delegate) {
            run->info.delegate->followUps.push_back(std::move(message));
            m_runs.record(*run->parent, run->info);
        } else if (run->info.state == api::SubagentState::Queued) {
            run->mail.push_back(std::move(mail));
        } else {
            run->child->send(std::move(mail));
        }
    }

    Task<> interrupt(AgentPtr ancestor, std::string id, Stop stop) override
    {
        if (const RunPtr run = liveRun(ancestor, id)) {
            run->stopper.request_stop();
            co_await untilOver(run, stop);
        } else {
            co_await childRecord(ancestor, id, isNamedBy, stop);
        }
    }

    Task<SubagentResult> result(AgentPtr parent, std::string id, Milliseconds patience, Stop stop) override
    {
        RunPtr run = liveTask(parent, id);
        if (!run) {
            co_await recoverUnder(parent, stop);
            const api::SubagentInfo info = co_await childRecord(parent, id, namesTask, stop);
            if (run = liveTask(parent, info.taskId()); !run)
                co_return co_await resultOf(&m_sessions, info, stop);
        }
        const Timeout timeout(patience, stop);
        const auto place = run->waiters.insert(run->waiters.end(), timeout.stop());
        const auto leave = qScopeGuard([&] { run->waiters.erase(place); });
        try {
            co_await untilOver(run, timeout.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
        co_return SubagentResult{run->info, run->text,
                                 run->info.isOver() ? reportOf(run->info, run->text) : ""};
    }

    Task<> cancel(AgentPtr parent, std::string id, Stop stop) override
    {
        const Turnstile::Pass pass = co_await m_sending.enter(parent->id(), stop);
        co_await recoverUnder(parent, stop);
        if (const RunPtr run = liveTask(parent, id)) {
            run->info.delegate->followUps.clear();
            run->info.isBackground = false;
            m_runs.record(*parent, run->info);
            run->stopper.request_stop();
            co_await untilOver(run, stop);
            co_return co_await dropMail(run->info.id, stop);
        }
        api::SubagentInfo info = co_await childRecord(parent, id, namesTask, stop);
        const api::SubagentInfo latest = co_await childRecord(parent, info.id, namesTask, stop);
        if (latest.key() != info.key() || m_runs.find(info.id))
            co_return;
        if (!std::exchange(info.delegate->followUps, {}).empty())
            m_runs.record(*parent, info);
        co_await dropMail(info.id, stop);
    }

    Task<> prepare(AgentPtr agent, Stop stop) override
    {
        co_await recoverUnder(agent, stop);
        if (agent->isRunning())
            co_await retell(&m_sessions, agent, stop);
        const AgentPtr parent = agent->parent();
        if (!parent || !agent->isRunning())
            co_return;
        if (!m_runs.find(agent->id())) {
            co_await recoverUnder(parent, stop);
            const api::SubagentInfo info = co_await childRecord(parent, agent->id(), isNamedBy, stop);
            if (!m_runs.find(agent->id()))
                m_runs.relaunch(parent, info, {}, agent);
        }
        if (const RunPtr run = m_runs.find(agent->id()); run && run->info.state == api::SubagentState::Queued)
            throw Error(Tr::tr("This sub-agent is waiting in line. Send a message once it has started."));
    }

    Task<std::vector<api::SubagentInfo>> list(std::string sessionId, Stop stop) override
    {
        // One may end while the log is read.
        auto runs = m_runs.all();
        auto records = co_await recordsOf(&m_sessions, sessionId, stop);
        runs.merge(auto(m_runs.all()));
        const bool isElsewhere = std::ranges::count(m_ctx.get<Agents>().list(), sessionId, &Agent::id) == 0
                                 && m_ctx.get<SessionStore>().isLocked(sessionId);
        for (api::SubagentInfo &info : records) {
            if (runs.contains(info.id) && runs.at(info.id)->info.key() == info.key()
                && info.parent == sessionId)
                info = runs.at(info.id)->info;
            else if (!info.isOver() && !isElsewhere)
                info.state = api::SubagentState::Interrupted;
        }
        co_return records;
    }

    Task<api::TurnEndReason> whenSettled(AgentPtr agent, Stop stop) override
    {
        return m_runs.whenSettled(std::move(agent), std::move(stop));
    }

private:
    Task<RunPtr> launch(AgentPtr parent, SubagentRequest request, bool isBackground, Stop stop)
    {
        co_await recoverUnder(parent, stop);
        throwIfStopped(stop);
        check(parent, request);
        const QString description = startOnOneLine(trimmed(request.description), maxDescriptionBytes);
        const auto run = std::make_shared<Run>(Run{.info = {.id = api::newId(),
                                                            .parent = parent->id(),
                                                            .callId = request.callId,
                                                            .description = description.toStdString(),
                                                            .isBackground = isBackground,
                                                            .delegate = request.delegate},
                                                   .parent = parent,
                                                   .request = request});
        m_runs.launch(run);
        co_return run;
    }

    void check(const AgentPtr &parent, const SubagentRequest &request) const
    {
        if (trimmed(request.description).empty() || trimmed(request.prompt).empty())
            throw Error("A sub-agent needs a description and a prompt.");
        if (depthOf(*parent) >= m_limits.maxDepth)
            throw Error("Sub-agents go only %1 deep. Do this task yourself.", m_limits.maxDepth);
        if (m_runs.countUnder(*parent) >= maxUnfinished)
            throw Error("%1 of your sub-agents are unfinished. Wait for those first.", maxUnfinished);
        if (!m_ctx.get<Subagents>().providers.find(request.provider, parent->scope()))
            throw Error("There is no provider of sub-agents named \"%1\".", request.provider);
        if (request.isIsolated
            && m_ctx.get<SandboxPolicy>().policyOf(parent)->permissions.mode == api::SandboxMode::ReadOnly)
            throw Error("This session is read-only, so it cannot make a worktree.");
    }

    // A task that ended before its turn began has left its message in the child's inbox.
    Task<> dropMail(std::string childId, Stop stop) const
    {
        if (!co_await m_ctx.get<SessionStore>().find(childId))
            co_return;
        const AgentPtr child = co_await m_ctx.get<Agents>().open(childId, {}, stop);
        const auto inbox = child->session().latest<api::AgentInbox>().value_or(api::AgentInbox());
        for (const api::QueuedMessage &queued : inbox.messages) {
            if (queued.message.source.plugin == api::fromAncestor)
                child->context().emit<AgentUnqueuing>(child, queued.message.id);
        }
        co_await child->session().flush(Durability::PowerLoss, stop);
    }

    Task<> recoverUnder(AgentPtr parent, Stop stop)
    {
        const Turnstile::Pass pass = co_await m_recovering.enter(parent->id(), stop);
        co_await recover(&m_sessions, &m_runs, parent, stop);
    }

    RunPtr liveRun(const AgentPtr &ancestor, const std::string &id) const
    {
        for (const auto &[wholeId, run] : m_runs.all()) {
            if (isNamedBy(run->info, id) && isBelow(*run, ancestor))
                return run;
        }
        return nullptr;
    }

    RunPtr liveTask(const AgentPtr &parent, const std::string &id) const
    {
        for (const auto &[wholeId, run] : m_runs.all()) {
            if (namesTask(run->info, id) && run->parent == parent)
                return run;
        }
        return nullptr;
    }

    // The newest that fits.
    Task<api::SubagentInfo> childRecord(AgentPtr parent, std::string id, decltype(&isNamedBy) fits,
                                        Stop stop) const
    {
        auto records = co_await recordsOf(&m_sessions, parent->id(), stop);
        std::ranges::reverse(records);
        for (const api::SubagentInfo &info : records) {
            if (fits(info, id) && info.parent == parent->id())
                co_return info;
        }
        throw Error("You have no sub-agent \"%1\". list_agents gives their ids.", firstBytes(id, 80));
    }

    Context m_ctx;
    SubagentLimits m_limits;
    Runs &m_runs;
    Sessions &m_sessions;
    Turnstile m_recovering;
    /// Keeps an ancestor's messages in their order.
    Turnstile m_sending;
};

void apply(Context ctx, SubagentLimits limits, Subagents &subagents, Agents &, Sessions &, SessionStore &,
           Tools &, SandboxPolicy &)
{
    auto &runs = ctx.make<Runs>(ctx, limits.maxConcurrent);
    followRuns(ctx, runs);
    addProviders(ctx, subagents);
    ctx.provide<SubagentRunner>(ctx.make<Runner>(ctx, limits, runs));
}

GRAFT_PLUGIN("subagent-runner", apply)

} // namespace
} // namespace graft::subagents
