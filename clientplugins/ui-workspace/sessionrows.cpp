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

SessionRows::SessionRows(const Context &ctx, const Machines &machines, std::set<std::string> collapsed)
    : m_machines(machines)
    , m_collapsed(std::move(collapsed))
{
    machines.forEach(ctx, [this](const Context &own, Machine &machine) {
        own.connect(&machine.sessions, &SessionList::reordered, [this] { regroup(); });
        own.connect(&machine.sessions, &SessionList::changed, [this] { repaint(); });
        own.defer("marks", [this, &machine] { m_marks.erase(&machine); });
        machine.connection.watch<api::WatchMarks>(own, [this, &machine](api::SessionMarks marks) {
            m_marks[&machine] = std::move(marks);
            repaint();
        });
    });
    ctx.on<MachinesChange>([this] { regroup(); });
    regroup();
}

std::string SessionRows::placeOf(const Line &line)
{
    return (line.machine->isFar() ? line.machine->address.name + ':' : "")
           + (line.session ? workspaceOf(*line.session) : "");
}

void SessionRows::regroup()
{
    beginResetModel();
    m_groups.clear();
    m_count = 0;
    for (const MachinePtr &machine : m_machines.list()) {
        if (machine->isFar())
            m_groups.push_back({{}, machine, m_count++, 0});
        if (isCollapsed({Kind::Machine, machine.get()}))
            continue;
        const auto workspaces = machine->sessions.byWorkspace();
        const bool isAlone = workspaces.size() == 1 && m_machines.list().size() == 1;
        for (const SessionList::Workspace &workspace : workspaces) {
            const std::string place = placeOf({Kind::Heading, machine.get(), workspace.sessions.front()});
            const int all = int(workspace.sessions.size());
            const bool isWhole = isAlone || all <= shownAtFirst + 1 || m_whole.contains(place);
            const int shown = m_collapsed.contains(place) ? 0 : isWhole ? all : shownAtFirst;
            m_groups.push_back({workspace, machine, m_count, shown});
            m_count += 1 + shown + (shown > 0 && shown < all ? 1 : 0);
        }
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
    const Machine *machine = group.machine.get();
    const int place = index.row() - group.firstRow - 1;
    if (group.sessions.empty())
        return {Kind::Machine, machine};
    if (place >= 0 && place < group.shown)
        return {Kind::Session, machine, group.sessions[size_t(place)]};
    return {place < 0 ? Kind::Heading : Kind::More, machine, group.sessions.front(),
            int(group.sessions.size()) - group.shown};
}

SessionRows::Key SessionRows::keyOf(const QModelIndex &index) const
{
    const Line line = at(index);
    return {line.kind, line.machine->address.name,
            line.kind == Kind::Session ? line.session->id
            : line.session             ? workspaceOf(*line.session)
                                       : ""};
}

QModelIndex SessionRows::indexOf(const Key &key) const
{
    const MachinePtr machine = m_machines.find(key.machine);
    const api::SessionInfo *session =
        machine && key.kind == Kind::Session ? machine->sessions.find(key.name) : nullptr;
    const auto group = std::ranges::find_if(m_groups, [&](const Group &one) {
        return one.machine == machine && one.folder == (session ? workspaceOf(*session) : key.name);
    });
    if (group == m_groups.end())
        return {};
    if (key.kind != Kind::Session)
        return index(group->firstRow
                     + (key.kind == Kind::More ? std::min(group->shown, shownAtFirst + 1) : 0));
    const auto place = int(std::ranges::find(group->sessions, session) - group->sessions.begin());
    return place < group->shown ? index(group->firstRow + 1 + place) : QModelIndex();
}

int SessionRows::urgencyOf(const Machine &machine, const api::SessionInfo &session) const
{
    std::optional<api::SessionMark> mark;
    if (m_marks.contains(&machine) && m_marks.at(&machine).contains(session.id))
        mark = m_marks.at(&machine).at(session.id);
    if (mark == api::SessionMark::Waiting)
        return Waiting;
    if (session.activity != api::Activity::Idle || machine.sessions.hasBusySubagent(session.id))
        return session.activity == api::Activity::Waiting ? Waiting : Running;
    return !mark ? Calm : mark == api::SessionMark::Failed ? Failed : Unread;
}

std::optional<SessionRows::Status> SessionRows::linkOf(const Machine &machine)
{
    if (machine.connection.isConnected())
        return std::nullopt;
    return machine.isConnecting ? Status{Ink::Muted, Tr::tr("Connecting…")}
                                : Status{Ink::Warning, Tr::tr("Not connected")};
}

std::optional<SessionRows::Status> SessionRows::statusOf(const Line &line) const
{
    int urgency = line.kind == Kind::Session ? urgencyOf(*line.machine, *line.session) : Calm;
    if (line.kind != Kind::Session && isCollapsed(line)) {
        for (const auto &[folder, sessions] : line.machine->sessions.byWorkspace()) {
            if (line.session && folder != workspaceOf(*line.session))
                continue;
            for (const api::SessionInfo *session : sessions)
                urgency = std::max(urgency, urgencyOf(*line.machine, *session));
        }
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

void SessionRows::toggle(const Line &line)
{
    if (m_collapsed.erase(placeOf(line)) == 0)
        m_collapsed.insert(placeOf(line));
    m_whole.erase(placeOf(line));
    regroup();
}

void SessionRows::showAll(const Line &line)
{
    m_whole.insert(placeOf(line));
    regroup();
}

void SessionRows::uncover(const Machine &machine, const std::string &id)
{
    const Line line{Kind::Session, &machine, machine.sessions.find(id)};
    if (!line.session || line.session->archived || line.session->parent)
        return;
    for (const Line &outer : {Line{Kind::Machine, &machine}, line}) {
        if (isCollapsed(outer))
            toggle(outer);
    }
    if (!indexOf({Kind::Session, machine.address.name, id}).isValid())
        showAll(line);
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
    if (line.kind == Kind::Machine) {
        const QString name = qs(line.machine->address.name);
        const QString problem = qs(line.machine->connection.problem() + line.machine->sessions.problem());
        if (role == Qt::AccessibleDescriptionRole)
            return linkOf(*line.machine).value_or(Status{.text = Tr::tr("Connected")}).text;
        if (role == Qt::ToolTipRole)
            return plainToolTip(problem.isEmpty() ? name : problem);
        return role == Qt::DisplayRole ? name : QVariant();
    }
    const bool isHeading = line.kind == Kind::Heading;
    if (role == Qt::DisplayRole)
        return printable(isHeading ? baseName(workspaceOf(*line.session)) : titleText(line.session->title))
            .simplified();
    if (role == Qt::ToolTipRole && line.kind != Kind::More)
        return plainToolTip(
            QString(qs(isHeading ? placeOf(line) : line.session->title) + '\n' + status()).trimmed());
    if (role == Qt::AccessibleDescriptionRole && isHeading)
        return isCollapsed(line) ? Tr::tr("Collapsed workspace") : Tr::tr("Workspace");
    return role == Qt::AccessibleDescriptionRole ? status() : QVariant();
}

} // namespace graft
