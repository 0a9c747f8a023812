#include "client/remembered.h"
#include "loader/launch.h"
#include "sessionsview.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

namespace graft {
namespace {

struct SavedSidebar
{
    std::vector<std::string> collapsed;
};

QWidget *makeSessions(const Context &ctx, SessionRows &rows)
{
    auto &sessions = ctx.get<SessionList>();
    auto *view = new SessionsView(ctx, rows);
    Label *note = paragraph();
    note->setContentsMargins(20, 16, 20, 0);
    const auto refresh = [&sessions, &rows, note] {
        note->setInk(sessions.problem().empty() ? Ink::Muted : Ink::Error);
        showText(note, !sessions.problem().empty()
                           ? Tr::tr("Sessions cannot be listed: %1").arg(qs(sessions.problem()))
                       : !sessions.isLoaded() ? Tr::tr("Loading sessions…")
                       : rows.rowCount() == 0 ? Tr::tr("No sessions yet.")
                                              : QString());
    };
    QObject::connect(&sessions, &SessionList::changed, note, refresh);
    QWidget *both = holding(column({note, {view, 1}}, 0, {0, 4, 0, 0}));
    refresh();
    return both;
}

void openNeighbour(const SessionList &sessions, CurrentSession &current, int step)
{
    SessionList::Sessions all;
    for (const auto &workspace : sessions.byWorkspace())
        all.insert(all.end(), workspace.sessions.begin(), workspace.sessions.end());
    if (step < 0)
        std::ranges::reverse(all);
    const auto place = size_t(std::ranges::find(all, current.id(), &api::SessionInfo::id) - all.begin());
    if (const size_t next = place + 1 < all.size() ? place + 1 : 0; !all.empty())
        current.open(all[next]->id, all[next]->cwd);
}

void apply(Context ctx, Launch &launch, Slots &slots, Connection &connection, SessionList &sessions,
           CurrentSession &current)
{
    auto &collapsed = rememberedIn<SavedSidebar>(ctx, launch.home / "sidebar.json").collapsed;
    auto &rows = ctx.make<SessionRows>(sessions, std::set(collapsed.begin(), collapsed.end()));
    ctx.defer("noting the sidebar",
              [&] { collapsed.assign(rows.collapsed().begin(), rows.collapsed().end()); });
    connection.watch<api::WatchMarks>(ctx, std::bind_front(&SessionRows::setMarks, &rows));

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
                               [&] { openNeighbour(sessions, current, 1); }, hasAny});
    slots.fill<slot::Actions>(ctx, "previous-session",
                              {Tr::tr("Previous session"), Qt::CTRL | Qt::Key_PageUp,
                               [&] { openNeighbour(sessions, current, -1); }, hasAny});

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

GRAFT_PLUGIN("ui-workspace", apply)

} // namespace
} // namespace graft
