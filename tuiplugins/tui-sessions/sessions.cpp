#include "client/currentsession.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "tuikit/dialogs.h"
#include "tuikit/request.h"

// The session list, as a picker and in the sidebar, and --continue.
namespace graft::tui {
namespace {

constexpr size_t sidebarRows = 100;

class Sessions
{
public:
    Sessions(const Context &ctx, CurrentSession &current, const SessionList &list)
        : m_current(current)
        , m_list(list)
    {
        ctx.connect(&list, &SessionList::changed, [this] {
            m_rows.reset();
            m_listed.notifyAll();
        });
        ctx.connect(&current, &CurrentSession::opened, [this] { m_rows.reset(); });
    }

    const std::vector<ListRow> &rows()
    {
        if (m_rows)
            return *m_rows;
        m_rows.emplace();
        const QDateTime now = QDateTime::currentDateTime();
        for (const api::SessionInfo *session : inOrder(SIZE_MAX))
            m_rows->push_back(
                {titleText(session->title), baseName(workspaceOf(*session)),
                 session->id == m_current.id() ? Tr::tr("In use") : ageOf(*session, now),
                 [this, id = session->id, cwd = session->cwd] { m_current.open(id, cwd); }, true,
                 session->activity == api::Activity::Idle ? std::nullopt
                                                          : std::optional(inkOf(toneOf(*session)))});
        return *m_rows;
    }

    Node sidebar() const
    {
        api::node::List shown{.empty =
                                  fill(m_list.isLoaded() ? Tr::tr("No sessions yet.") : Tr::tr("Loading…")),
                              .onSelect = "open"};
        const QDateTime now = QDateTime::currentDateTime();
        const SessionList::Sessions sessions = inOrder(sidebarRows);
        for (const api::SessionInfo *session : sessions)
            shown.items.push_back({session->id,
                                   titleText(session->title).toStdString(),
                                   {},
                                   (session->id == m_current.id() ? "◂" : ageOf(*session, now)).toStdString(),
                                   toneOf(*session)});
        return {.kind = std::move(shown), .send = [this, sessions](const std::string &, const Json &path) {
                    const api::SessionInfo chosen = *sessions.at(path.at(0).get<size_t>());
                    m_current.open(chosen.id, chosen.cwd);
                }};
    }

    Task<> openLatest(Stop stop) const
    {
        while (!m_list.isLoaded())
            co_await m_listed.wait(stop);
        const SessionList::Sessions latest = inOrder(1);
        if (!latest.empty() && workspaceOf(*latest.front()) == m_current.folder())
            m_current.open(latest.front()->id, latest.front()->cwd);
    }

private:
    static QString ageOf(const api::SessionInfo &session, const QDateTime &now)
    {
        return ageText(QDateTime::fromMSecsSinceEpoch(session.updatedAt), now);
    }

    static api::node::Tone toneOf(const api::SessionInfo &session)
    {
        using enum api::node::Tone;
        return session.activity == api::Activity::Idle      ? Plain
               : session.activity == api::Activity::Running ? Success
                                                            : Warning;
    }

    /// Those of this folder first.
    SessionList::Sessions inOrder(size_t most) const
    {
        std::vector<SessionList::Workspace> workspaces = m_list.byWorkspace();
        if (const auto own =
                std::ranges::find(workspaces, m_current.folder(), &SessionList::Workspace::folder);
            own != workspaces.end())
            std::rotate(workspaces.begin(), own, own + 1);
        SessionList::Sessions all;
        for (const SessionList::Workspace &workspace : workspaces)
            std::ranges::copy(
                workspace.sessions.first(std::min(most - all.size(), workspace.sessions.size())),
                std::back_inserter(all));
        return all;
    }

    CurrentSession &m_current;
    const SessionList &m_list;
    std::optional<std::vector<ListRow>> m_rows;
    Condition m_listed;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, SessionList &list, Launch &launch)
{
    auto &sessions = ctx.make<Sessions>(ctx, current, list);
    slots.fill<slot::OnePanel<"sidebar.workspaces">>(ctx, [&] { return sessions.sidebar(); });
    slots.fill<slot::Actions>(ctx, "sessions",
                              {Tr::tr("Open a session"), "sessions", "Ctrl+R", [ctx, &sessions] {
                                   showPicker(ctx, Tr::tr("Open a session"), [&] { return sessions.rows(); });
                               }});
    slots.fill<slot::Actions>(ctx, "new-session", {Tr::tr("New session"), "new", "Ctrl+N", [&] {
                                                       current.openNew(auto(current.folder()));
                                                   }});
    ctx.connect(&list, &SessionList::removed, [&](const api::SessionInfo &gone) {
        if (gone.id == current.id())
            current.openNew(workspaceOf(gone));
    });
    ctx.on<Opening>([&](Stop stop) -> Task<> {
        Request request = Request::of(launch);
        if (!std::exchange(request.continues, false))
            co_return;
        request.leaveIn(launch);
        co_await sessions.openLatest(stop);
    });
}

GRAFT_PLUGIN("tui-sessions", apply)

} // namespace
} // namespace graft::tui
