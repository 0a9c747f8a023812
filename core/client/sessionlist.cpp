#include "client/sessionlist.h"

namespace graft {
namespace {

constexpr int deepestSubagent = 64;
constexpr size_t mostSessions = 1'000'000;

// Another machine's host may name parents in a circle, round which whoever follows them would go for ever.
bool hasSoundAncestry(const SessionList &list, const api::SessionInfo &info)
{
    const api::SessionInfo *session = &info;
    for (int depth = 0; session && session->parent; ++depth) {
        if (session->parent == info.id || depth == deepestSubagent)
            return false;
        session = list.find(*session->parent);
    }
    return true;
}

} // namespace

bool SessionList::isBefore(const api::SessionInfo *one, const api::SessionInfo *other)
{
    return std::tie(static_cast<const Listed *>(one)->rank, one->id)
           > std::tie(static_cast<const Listed *>(other)->rank, other->id);
}

const api::SessionInfo *SessionList::find(const std::string &id) const
{
    const auto found = m_sessions.find(id);
    return found == m_sessions.end() ? nullptr : &found->second;
}

bool SessionList::hasBusySubagent(const std::string &id) const
{
    return std::ranges::any_of(m_busySubagents, [&](const std::string &busy) {
        const api::SessionInfo *session = find(busy);
        while (session && session->parent && session->parent != id)
            session = find(*session->parent);
        return session && session->parent == id;
    });
}

std::vector<SessionList::Workspace> SessionList::byWorkspace() const
{
    std::vector<Workspace> workspaces;
    for (const auto &[folder, sessions] : m_workspaces)
        workspaces.push_back({folder, sessions});
    std::ranges::sort(workspaces, isBefore, [](const Workspace &one) { return one.sessions.front(); });
    return workspaces;
}

void SessionList::link(const Listed &session)
{
    if (session.parent)
        return;
    Sessions &list = session.archived ? m_archived : m_workspaces[workspaceOf(session)];
    list.insert(std::ranges::lower_bound(list, &session, isBefore), &session);
}

void SessionList::unlink(const Listed &session)
{
    if (session.parent)
        return;
    const std::string &folder = workspaceOf(session);
    Sessions &list = session.archived ? m_archived : m_workspaces[folder];
    list.erase(std::ranges::lower_bound(list, &session, isBefore));
    if (list.empty() && !session.archived)
        m_workspaces.erase(folder);
}

void SessionList::read(const api::SessionChanges &changes)
{
    if ((changes.reset ? 0 : m_sessions.size()) + changes.changed.size() > mostSessions)
        throw Error(Tr::tr("the host has more than %1 sessions"), mostSessions);
    if (changes.reset) {
        m_workspaces.clear();
        m_archived.clear();
        m_sessions.clear();
        m_busySubagents.clear();
    }
    bool hasMoved = changes.reset;
    for (const api::SessionInfo &info : changes.changed) {
        if (!hasSoundAncestry(*this, info))
            continue;
        const auto [place, isNew] = m_sessions.try_emplace(info.id);
        Listed &listed = place->second;
        const bool isInTurn = listed.activity != api::Activity::Idle && info.activity != api::Activity::Idle;
        const int64_t rank = isInTurn ? listed.rank : info.updatedAt;
        const bool moves = isNew || rank != listed.rank || info.archived != listed.archived
                           || workspaceOf(info) != workspaceOf(listed) || info.cwd != listed.cwd
                           || info.parent != listed.parent;
        hasMoved |= moves && (!info.parent || (!isNew && !listed.parent));
        if (moves && !isNew)
            unlink(listed);
        listed = {info, rank};
        if (moves)
            link(listed);
        if (info.parent && info.activity != api::Activity::Idle)
            m_busySubagents.insert(info.id);
        else
            m_busySubagents.erase(info.id);
    }
    std::vector<api::SessionInfo> gone;
    for (const std::string &id : changes.removed) {
        if (const auto found = m_sessions.find(id); found != m_sessions.end()) {
            unlink(found->second);
            gone.push_back(found->second);
            m_sessions.erase(found);
            m_busySubagents.erase(id);
        }
    }

    m_isLoaded = true;
    if (hasMoved || !gone.empty())
        Q_EMIT reordered();
    setProblem({});
    for (const api::SessionInfo &session : gone)
        Q_EMIT removed(session);
}

void SessionList::setProblem(std::string problem)
{
    m_problem = std::move(problem);
    Q_EMIT changed();
}

} // namespace graft
