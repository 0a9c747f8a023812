#include "children.h"

namespace graft {

Children::Children(Context ctx)
    : m_ctx(std::move(ctx))
{
    auto &current = m_ctx.get<CurrentSession>();
    m_ctx.connect(&current, &CurrentSession::opened, [this] { forget(); });
    m_ctx.connect(&current, &CurrentSession::changed, [this] { follow(); });
    follow();
}

int Children::unfinished() const
{
    return int(std::ranges::count(m_all, false, &api::SubagentInfo::isOver));
}

void Children::forget()
{
    m_watcher.reset();
    m_all.clear();
    m_problem.clear();
    m_ctx.emit<ChildrenChange>();
    follow();
}

// It asks afresh with each turn, since another process may be running that.
void Children::follow()
{
    const CurrentSession &current = m_ctx.get<CurrentSession>();
    const Conversation &log = current.conversation();
    const Json &turn = log.latest(std::string(api::TurnStart::type));
    if (log.latest(std::string(api::SubagentChanged::type)).is_null() || (m_watcher && turn == m_turn))
        return;
    m_turn = turn;
    m_watcher = std::make_unique<QObject>();
    const auto watch = [this, id = current.id()](Stop stop) {
        const auto onItem = [this, stop](const std::vector<api::SubagentInfo> &changed) {
            if (!stop.stop_requested())
                take(changed);
        };
        return m_ctx.get<Connection>().follow<api::WatchSubagents>([id] { return api::SessionRef{id}; },
                                                                   onItem, stop);
    };
    spawnFor(m_ctx, m_watcher.get(), "watching sub-agents", watch, [this](const std::string &problem) {
        m_all.clear();
        m_problem = problem;
        m_ctx.emit<ChildrenChange>();
    });
}

void Children::take(const std::vector<api::SubagentInfo> &changed)
{
    std::unordered_map<std::string, size_t> places;
    for (const api::SubagentInfo &info : m_all)
        places.emplace(info.key(), places.size());
    for (const api::SubagentInfo &info : changed)
        (places.contains(info.key()) ? m_all[places[info.key()]] : m_all.emplace_back()) = info;
    m_problem.clear();
    m_ctx.emit<ChildrenChange>();
}

} // namespace graft
