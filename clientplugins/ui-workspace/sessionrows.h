#pragma once

#include "api/attention.h"
#include "client/sessionlist.h"
#include "widgets/theme.h"

#include <QAbstractListModel>

namespace graft {

/// The lines of the sidebar. None is stored: each is worked out from its workspace when it is asked for.
class SessionRows : public QAbstractListModel
{
public:
    enum class Kind { Heading, Session, More };
    struct Line
    {
        Kind kind;
        /// For another kind than Session, the latest of its workspace.
        const api::SessionInfo *session;
        /// How many of the workspace's sessions have no line.
        int hidden = 0;
    };
    /// Names a line across changes: a session by its id, the other kinds by their folder.
    using Key = std::pair<Kind, std::string>;
    struct Status
    {
        Ink ink;
        QString text;
    };

    SessionRows(const SessionList &sessions, std::set<std::string> collapsed);

    Line at(const QModelIndex &index) const;
    Key keyOf(const QModelIndex &index) const;
    QModelIndex indexOf(const Key &key) const;
    /// A collapsed heading has the most pressing of its sessions'.
    std::optional<Status> statusOf(const Line &line) const;
    const std::set<std::string> &collapsed() const { return m_collapsed; }

    void toggle(const std::string &folder);
    void showAll(const std::string &folder);
    /// Gives the session a line, if it is listed.
    void uncover(const std::string &id);
    void setMarks(api::SessionMarks marks);

    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    struct Group : SessionList::Workspace
    {
        int firstRow;
        int shown;
    };

    void regroup();
    void repaint();
    int urgencyOf(const api::SessionInfo &session) const;

    const SessionList &m_sessions;
    std::set<std::string> m_collapsed;
    std::set<std::string> m_whole;
    api::SessionMarks m_marks;
    std::vector<Group> m_groups;
    int m_count = 0;
};

} // namespace graft
