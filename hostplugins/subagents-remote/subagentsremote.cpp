#include "host/sessionstore.h"
#include "host/subagents.h"
#include "remote/remote.h"

namespace graft {
namespace {

using Infos = std::vector<api::SubagentInfo>;

constexpr Milliseconds watchInterval(100);
constexpr Milliseconds elsewhereInterval(1000);

struct SubagentWatcher
{
    Task<> watch(api::SessionRef session, Sink<Infos> send, Stop stop) const
    {
        Infos news;
        const Condition arrived;
        const Effect listening = ctx.on<SubagentProgress>([&](const api::SubagentInfo &info) {
            if (info.parent != session.sessionId)
                return;
            const auto known = std::ranges::find(news, info.key(), &api::SubagentInfo::key);
            (known == news.end() ? news.emplace_back() : *known) = info;
            arrived.notifyAll();
        });
        const auto leave = qScopeGuard([&] { listening.dispose(); });

        // Another process says nothing of its sub-agents, so their records are read again now and then. The
        // lock may also be taken only while they are read, as it is to end a dead host's turn.
        for (bool isElsewhere = true; isElsewhere;) {
            const bool isHere = std::ranges::count(agents.list(), session.sessionId, &Agent::id) > 0;
            const bool wasLocked = store.isLocked(session.sessionId);
            Infos all = co_await subagents.list(session.sessionId, stop);
            isElsewhere = !isHere && (wasLocked || !std::ranges::all_of(all, &api::SubagentInfo::isOver));
            co_await send(std::move(all));
            if (isElsewhere)
                co_await sleep(elsewhereInterval, stop);
        }
        while (true) {
            if (news.empty())
                co_await arrived.wait(stop);
            co_await send(std::exchange(news, {}));
            co_await sleep(watchInterval, stop);
        }
    }

    Task<> stopOne(api::SubagentRef ref, Stop stop) const
    {
        co_await subagents.interrupt(co_await agents.open(ref.sessionId, {}, stop), ref.subagentId, stop);
    }

    Context ctx;
    Subagents &subagents;
    Agents &agents;
    SessionStore &store;
};

void apply(Context ctx, Subagents &subagents, Agents &agents, SessionStore &store, Remote &remote)
{
    const auto &watcher = ctx.make<SubagentWatcher>(ctx, subagents, agents, store);
    remote.serve<api::WatchSubagents>(ctx, std::bind_front(&SubagentWatcher::watch, &watcher));
    remote.handle<api::StopSubagent>(ctx, std::bind_front(&SubagentWatcher::stopOne, &watcher));
}

GRAFT_PLUGIN("subagents-remote", apply)

} // namespace
} // namespace graft
