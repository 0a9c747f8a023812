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
            const auto known = std::ranges::find(news, info.id, &api::SubagentInfo::id);
            (known == news.end() ? news.emplace_back() : *known) = info;
            arrived.notifyAll();
        });
        const auto leave = qScopeGuard([&] { listening.dispose(); });

        // Another process says nothing of its sub-agents, so their records are read again now and then.
        for (bool isElsewhere = true; isElsewhere;) {
            isElsewhere = isOpenElsewhere(session.sessionId);
            co_await send(co_await subagents.list(session.sessionId, stop));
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

    bool isOpenElsewhere(const std::string &id) const
    {
        return std::ranges::count(agents.list(), id, &Agent::id) == 0 && store.isLocked(id);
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
