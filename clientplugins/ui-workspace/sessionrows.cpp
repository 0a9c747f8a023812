#include "sessionrows.h"

#include "client/wording.h"
#include "widgets/label.h"
#include "widgets/paint.h"

namespace graft {
namespace {

// So that a long history in one workspace does not bury the others.
constexpr int shownAtFirst = 10;

enum Urgency { Calm, Unread, Failed, Running, Waiting };

} // namespace

SessionRows::SessionRows(const SessionList &sessions, std::set<std::string> collapsed)
    : m_sessions(sessions)
    , m_collapsed(std::move(collapsed))
{
    connect(&sessions, &SessionList::reordered, this, &SessionRows::regroup);
    connect(&sessions, &SessionList::changed, this, &SessionRows::repaint);
    regroup();
}

void SessionRows::regroup()
{
    beginResetModel();
    m_groups.clear();
    m_count = 0;
    const auto workspaces = m_sessions.byWorkspace();
    for (const SessionList::Workspace &workspace : workspaces) {
        const std::string &folder = workspace.folder;
        const int all = int(workspace.sessions.size());
        const bool isWhole = workspaces.size() == 1 || all <= shownAtFirst + 1 || m_whole.contains(folder);
        const int shown = m_collapsed.contains(folder) ? 0 : isWhole ? all : shownAtFirst;
        m_groups.push_back({workspace, m_count, shown});
        m_count += 1 + shown + (shown > 0 && shown < all ? 1 : 0);
    }
    endResetModel();
}

void SessionRows::repaint()
{
    if (m_count > 0)
        Q_EMIT dataChanged(index(0), index(m_count - 1));
}

SessionRows::Line SessionRows::at(const QModelIndex &index) const
{
    const Group &group = *std::prev(std::ranges::upper_bound(m_groups, index.row(), {}, &Group::firstRow));
    const int place = index.row() - group.firstRow - 1;
    if (place >= 0 && place < group.shown)
        return {Kind::Session, group.sessions[size_t(place)]};
    return {place < 0 ? Kind::Heading : Kind::More, group.sessions.front(),
            int(group.sessions.size()) - group.shown};
}

SessionRows::Key SessionRows::keyOf(const QModelIndex &index) const
{
    const Line line = at(index);
    return {line.kind, line.kind == Kind::Session ? line.session->id : workspaceOf(*line.session)};
}

QModelIndex SessionRows::indexOf(const Key &key) const
{
    const auto &[kind, name] = key;
    const api::SessionInfo *session = kind == Kind::Session ? m_sessions.find(name) : nullptr;
    const auto group = std::ranges::find(m_groups, session ? workspaceOf(*session) : name, &Group::folder);
    if (group == m_groups.end())
        return {};
    if (kind != Kind::Session)
        return index(group->firstRow + (kind == Kind::More ? std::min(group->shown, shownAtFirst + 1) : 0));
    const auto place = int(std::ranges::find(group->sessions, session) - group->sessions.begin());
    return place < group->shown ? index(group->firstRow + 1 + place) : QModelIndex();
}

int SessionRows::urgencyOf(const api::SessionInfo &session) const
{
    const auto mark = m_marks.find(session.id);
    if (mark != m_marks.end() && mark->second == api::SessionMark::Waiting)
        return Waiting;
    if (session.activity != api::Activity::Idle || m_sessions.hasBusySubagent(session.id))
        return session.activity == api::Activity::Waiting ? Waiting : Running;
    return mark == m_marks.end() ? Calm : mark->second == api::SessionMark::Failed ? Failed : Unread;
}

std::optional<SessionRows::Status> SessionRows::statusOf(const Line &line) const
{
    int urgency = line.kind == Kind::Session ? urgencyOf(*line.session) : Calm;
    if (line.kind == Kind::Heading && m_collapsed.contains(workspaceOf(*line.session))) {
        for (const api::SessionInfo *session :
             std::ranges::find(m_groups, workspaceOf(*line.session), &Group::folder)->sessions)
            urgency = std::max(urgency, urgencyOf(*session));
    }
    switch (urgency) {
    case Waiting:
        return Status{Ink::Warning, Tr::tr("Waiting for you")};
    case Running:
        return Status{Ink::Accent, Tr::tr("Running")};
    case Failed:
        return Status{Ink::Error, Tr::tr("Failed")};
    case Unread:
        return Status{Ink::Text, Tr::tr("Finished, not yet seen")};
    default:
        return std::nullopt;
    }
}

void SessionRows::toggle(const std::string &folder)
{
    if (m_collapsed.erase(folder) == 0)
        m_collapsed.insert(folder);
    m_whole.erase(folder);
    regroup();
}

void SessionRows::showAll(const std::string &folder)
{
    m_whole.insert(folder);
    regroup();
}

void SessionRows::uncover(const std::string &id)
{
    const api::SessionInfo *session = m_sessions.find(id);
    if (!session || session->archived || session->parent)
        return;
    if (m_collapsed.contains(workspaceOf(*session)))
        toggle(workspaceOf(*session));
    if (!indexOf({Kind::Session, id}).isValid())
        showAll(workspaceOf(*session));
}

void SessionRows::setMarks(api::SessionMarks marks)
{
    m_marks = std::move(marks);
    repaint();
}

int SessionRows::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : m_count;
}

QVariant SessionRows::data(const QModelIndex &index, int role) const
{
    const Line line = at(index);
    const auto status = [&] { return statusOf(line).value_or(Status()).text; };
    if (role == Qt::DisplayRole && line.kind == Kind::More)
        return Tr::tr("Show %n more", nullptr, line.hidden);
    const bool isHeading = line.kind == Kind::Heading;
    if (role == Qt::DisplayRole)
        return printable(isHeading ? baseName(workspaceOf(*line.session)) : titleText(line.session->title))
            .simplified();
    if (role == Qt::ToolTipRole && line.kind != Kind::More)
        return plainToolTip(
            QString(qs(isHeading ? workspaceOf(*line.session) : line.session->title) + '\n' + status())
                .trimmed());
    if (role == Qt::AccessibleDescriptionRole && isHeading)
        return m_collapsed.contains(workspaceOf(*line.session)) ? Tr::tr("Collapsed workspace")
                                                                : Tr::tr("Workspace");
    return role == Qt::AccessibleDescriptionRole ? status() : QVariant();
}

} // namespace graft
