#pragma once

#include "api/attention.h"
#include "client/machines.h"
#include "widgets/theme.h"

#include <QAbstractListModel>

namespace graft {

/// The lines of the sidebar: this computer's workspaces, and then each other machine with its own. None is
/// stored: each is worked out from its workspace when it is asked for.
class SessionRows : public QAbstractListModel
{
public:
    enum class Kind { Heading, Session, More, Machine };
    struct Line
    {
        Kind kind;
        const Machine *machine;
        /// Null for a machine. For the other kinds than Session, the latest of its workspace.
        const api::SessionInfo *session = nullptr;
        /// How many of the workspace's sessions have no line.
        int hidden = 0;
    };
    /// Names a line across changes: a session by its id, a workspace's lines by their folder.
    struct Key
    {
        Kind kind = Kind::Session;
        std::string machine;
        std::string name;
    };
    struct Status
    {
        Ink ink;
        QString text;
    };

    SessionRows(const Context &ctx, const Machines &machines, std::set<std::string> collapsed);

    Line at(const QModelIndex &index) const;
    Key keyOf(const QModelIndex &index) const;
    QModelIndex indexOf(const Key &key) const;
    /// A collapsed heading or machine has the most pressing of its sessions'.
    std::optional<Status> statusOf(const Line &line) const;
    /// Of a machine that has no link.
    static std::optional<Status> linkOf(const Machine &machine);
    const std::set<std::string> &collapsed() const { return m_collapsed; }
    /// These take a line for its workspace, or a machine's own line for the machine.
    bool isCollapsed(const Line &line) const { return m_collapsed.contains(placeOf(line)); }
    void toggle(const Line &line);
    void showAll(const Line &line);
    /// Gives the session a line, if it is listed.
    void uncover(const Machine &machine, const std::string &id);

    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    /// With no sessions, it is a machine's own line.
    struct Group : SessionList::Workspace
    {
        MachinePtr machine;
        int firstRow;
        int shown;
    };

    static std::string placeOf(const Line &line);
    void regroup();
    void repaint();
    int urgencyOf(const Machine &machine, const api::SessionInfo &session) const;

    const Machines &m_machines;
    std::set<std::string> m_collapsed;
    std::set<std::string> m_whole;
    std::map<const Machine *, api::SessionMarks> m_marks;
    std::vector<Group> m_groups;
    int m_count = 0;
};

} // namespace graft
