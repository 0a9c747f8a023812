#include "client/remembered.h"
#include "client/visit.h"
#include "loader/launch.h"
#include "sessionsview.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

#include <QScrollBar>

namespace graft {
namespace {

struct SavedSidebar
{
    std::vector<std::string> collapsed;
};

// The list is made afresh for another machine, and should not seem to be.
void keepScrolling(QListView *view, Json &handover)
{
    QScrollBar *bar = view->verticalScrollBar();
    const int before = handover.is_number_integer() ? handover.get<int>() : 0;
    QTimer::singleShot(0, view, [view, bar, before, &handover] {
        view->doItemsLayout();
        bar->setValue(before);
        QObject::connect(bar, &QScrollBar::valueChanged, view, [&handover](int value) { handover = value; });
    });
}

QWidget *makeSessions(const Context &ctx, SessionRows &rows)
{
    auto &sessions = ctx.get<SessionList>();
    auto *view = new SessionsView(ctx, rows);
    keepScrolling(view, ctx.get<Launch>().handover["ui-workspace"]);
    Label *note = paragraph();
    note->setContentsMargins(20, 16, 20, 0);
    const auto refresh = [&sessions, &rows, note] {
        note->setInk(sessions.problem().empty() ? Ink::Muted : Ink::Error);
        showText(note, !sessions.problem().empty()
                           ? Tr::tr("Sessions cannot be listed: %1").arg(qs(sessions.problem()))
                       : rows.rowCount() > 0 ? QString()
                       : sessions.isLoaded() ? Tr::tr("No sessions yet.")
                                             : Tr::tr("Loading sessions…"));
    };
    QObject::connect(&sessions, &SessionList::changed, note, refresh);
    QObject::connect(&rows, &SessionRows::modelReset, note, refresh);
    QWidget *both = holding(column({note, {view, 1}}, 0, {0, 4, 0, 0}));
    refresh();
    return both;
}

void openNeighbour(Machines &machines, const CurrentSession &current, int step)
{
    std::vector<std::pair<const Machine *, const api::SessionInfo *>> all;
    for (const MachinePtr &machine : machines.list()) {
        for (const auto &workspace : machine->sessions.byWorkspace()) {
            for (const api::SessionInfo *session : workspace.sessions)
                all.emplace_back(machine.get(), session);
        }
    }
    if (step < 0)
        std::ranges::reverse(all);
    const Machine &present = machines.present();
    const auto place = size_t(std::ranges::find(all, std::pair(&present, present.sessions.find(current.id())))
                              - all.begin());
    if (!all.empty()) {
        const auto &[machine, session] = all[place + 1 < all.size() ? place + 1 : 0];
        machines.open({machine->address.name, session->id, session->cwd});
    }
}

// The actions speak to the present machine, so the session's own is made that first. One of the same key is
// looked up afresh there, since the plugins that offer them have restarted.
void actElsewhere(const Context &ctx, const Destination &place, const std::string &key)
{
    visitSession(ctx, place, [ctx, key, id = place.sessionId] {
        for (const Contribution &entry : ctx.get<Slots>().list<slot::SessionMenu>()) {
            const api::SessionInfo *session = ctx.get<Machines>().present().sessions.find(id);
            if (session && entry->name == key)
                attempt(entry, [&] { valueOf<slot::SessionMenu>(entry).run(auto(*session)); });
        }
    });
}

void showSessions(const Context &ctx, Slots &slots, Machines &machines, CurrentSession &current,
                  SessionRows &rows)
{
    const slot::Action start{Tr::tr("New session"), Qt::CTRL | Qt::Key_N,
                             [&] { current.openNew(current.folder()); }};
    slots.fill<slot::Actions>(ctx, "new-session", start);
    slots.fill<slot::SidebarAction>(ctx, "new-session", [start] {
        Button *button = slot::buttonFor(start, Button::Normal);
        button->setIcon(themeIcon("plus", Ink::Text));
        return button;
    });
    const auto hasAny = [&rows] { return rows.rowCount() > 0; };
    slots.fill<slot::Actions>(ctx, "next-session",
                              {Tr::tr("Next session"), Qt::CTRL | Qt::Key_PageDown,
                               [&] { openNeighbour(machines, current, 1); }, hasAny});
    slots.fill<slot::Actions>(ctx, "previous-session",
                              {Tr::tr("Previous session"), Qt::CTRL | Qt::Key_PageUp,
                               [&] { openNeighbour(machines, current, -1); }, hasAny});

    auto &list = ctx.make<QPointer<QWidget>>();
    slots.fill<slot::SidebarWorkspaces>(ctx, [ctx, &rows, &list] {
        QWidget *both = makeSessions(ctx, rows);
        list = both->findChild<QListView *>();
        return both;
    });
    slots.fill<slot::Actions>(ctx, "focus-sessions",
                              {Tr::tr("Go to the list of sessions"), Qt::CTRL | Qt::SHIFT | Qt::Key_B,
                               [&] {
                                   slots.choose<slot::SidebarWorkspaces>({});
                                   list->setFocus(Qt::ShortcutFocusReason);
                               },
                               [&list] { return !list.isNull(); }});
}

// The rows are of all machines, and last through a change of the present one.
void apply(Context ctx, Launch &launch, Slots &, Machines &machines)
{
    auto &collapsed = rememberedIn<SavedSidebar>(ctx, launch.home / "sidebar.json").collapsed;
    auto &rows = ctx.make<SessionRows>(ctx, machines, std::set(collapsed.begin(), collapsed.end()));
    ctx.defer("noting the sidebar",
              [&] { collapsed.assign(rows.collapsed().begin(), rows.collapsed().end()); });
    ctx.on<ActElsewhere>(std::bind_front(actElsewhere, ctx));
    ctx.mount(makePlugin("sessions", [&rows](const Context &shown, Launch &, Slots &slots, Machines &all,
                                             Connection &, SessionList &, CurrentSession &current) {
        showSessions(shown, slots, all, current, rows);
    }));
}

GRAFT_PLUGIN("ui-workspace", apply)

} // namespace
} // namespace graft
