#pragma once

#include "api/sessions.h"

#include <QObject>
#include <set>
#include <span>
#include <unordered_map>

namespace graft {

/// The folder that a session is listed under. For one in a worktree, that is the worktree's origin.
inline const std::string &workspaceOf(const api::SessionInfo &session)
{
    return session.origin ? *session.origin : session.cwd;
}

/// The host's sessions, as WatchSessions reports them. News of one session moves only that one. A sub-agent's
/// can be found, but is in no list.
class SessionList : public QObject
{
    Q_OBJECT

public:
    static constexpr std::string_view serviceName = "sessionList";

    /// The latest first, though one keeps its place during a turn. It lasts until reordered().
    using Sessions = std::vector<const api::SessionInfo *>;
    struct Workspace
    {
        std::string folder;
        /// Never empty.
        std::span<const api::SessionInfo *const> sessions;
    };

    bool isLoaded() const { return m_isLoaded; }
    /// Why the host does not list them; empty if it does.
    const std::string &problem() const { return m_problem; }
    /// Null if there is none.
    const api::SessionInfo *find(const std::string &id) const;
    bool isSubagent(const std::string &id) const { return find(id) && find(id)->parent; }
    /// Whether one at any depth below this session is in a turn.
    bool hasBusySubagent(const std::string &id) const;
    /// Without the archived ones, and the workspace with the latest first.
    std::vector<Workspace> byWorkspace() const;
    const Sessions &archived() const { return m_archived; }

    void read(const api::SessionChanges &changes);
    void setProblem(std::string problem);

Q_SIGNALS:
    /// A session came, went or moved. changed() follows.
    void reordered();
    void changed();
    /// It was deleted, here or by another client.
    void removed(const api::SessionInfo &session);

private:
    struct Listed : api::SessionInfo
    {
        /// `updatedAt`, held still during a turn so that running sessions do not keep changing places.
        int64_t rank = 0;
    };

    static bool isBefore(const api::SessionInfo *one, const api::SessionInfo *other);
    void link(const Listed &session);
    void unlink(const Listed &session);

    std::unordered_map<std::string, Listed> m_sessions;
    std::map<std::string, Sessions> m_workspaces;
    Sessions m_archived;
    std::set<std::string> m_busySubagents;
    std::string m_problem;
    bool m_isLoaded = false;
};

} // namespace graft
