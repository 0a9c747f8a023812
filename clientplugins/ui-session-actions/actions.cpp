#include "api/archive.h"
#include "client/wording.h"
#include "widgets/dialog.h"
#include "widgets/filterlist.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"
#include "widgets/toast.h"

// Rename, fork, archive, restore and delete.
namespace graft {
namespace {

using Session = api::SessionInfo;

class Housekeeper : public QObject
{
public:
    Housekeeper(Context ctx, SessionList &sessions, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_sessions(sessions)
        , m_current(current)
    {
        connect(&sessions, &SessionList::removed, this, &Housekeeper::leaveDeleted);
    }

    void rename(const Session &session)
    {
        const auto commit = [self = QPointer(this), id = session.id](const QString &title) {
            if (self)
                self->call<api::RenameSession>({id, title.toStdString()},
                                               Tr::tr("The session was not renamed: %1"));
        };
        if (!m_ctx.bail<slot::EditTitleInPlace>(slot::TitleEdit{session.id, commit}))
            askForText(m_ctx, {Tr::tr("Rename the session"), {}, Tr::tr("Rename")}, qs(session.title),
                       commit);
    }

    void fork(const Session &session)
    {
        call<api::ForkSession>({session.id}, Tr::tr("The session was not forked: %1"),
                               [this](const Session &copy) { m_current.open(copy.id, copy.cwd); });
    }

    void archive(const Session &session)
    {
        m_lastArchived = {session, m_current.id() == session.id};
        leave(session);
        const Toast done{Tr::tr("Archived “%1”.").arg(titleText(session.title)), Tr::tr("Undo"),
                         [this] { undoArchive(); }};
        call<api::ArchiveSession>({session.id}, Tr::tr("The session was not archived: %1"),
                                  [this, done](Nothing) { showToast(m_ctx, done); });
    }

    bool canUndoArchive() const
    {
        const Session *session = m_sessions.find(m_lastArchived.session.id);
        return session && session->archived;
    }

    void undoArchive()
    {
        const Session &session = m_lastArchived.session;
        restore(session);
        if (m_lastArchived.wasOpen)
            m_current.open(session.id, session.cwd);
    }

    void restore(const Session &session)
    {
        call<api::ArchiveSession>({session.id, false}, Tr::tr("The session was not restored: %1"),
                                  [this, title = titleText(session.title)](Nothing) {
                                      // It replaces the offer to undo, which no longer holds.
                                      showToast(m_ctx, {Tr::tr("Restored “%1”.").arg(title)});
                                  });
    }

    void remove(const Session &session)
    {
        const QString loss =
            session.activity == api::Activity::Idle
                ? Tr::tr(
                      "Its whole conversation is erased, and this cannot be undone. The files in its folder stay as they are.")
                : Tr::tr(
                      "Its turn is stopped and its whole conversation erased, and this cannot be undone. The files in its folder stay as they are.");
        askToConfirm(m_ctx,
                     {Tr::tr("Delete “%1”?").arg(titleText(session.title)), loss, Tr::tr("Delete"), true},
                     [this, id = session.id] {
                         call<api::RemoveSession>({id}, Tr::tr("The session was not deleted: %1"));
                     });
    }

    void listArchived() const
    {
        std::vector<ListRow> rows;
        const QDateTime now = QDateTime::currentDateTime();
        for (const Session *session : m_sessions.archived())
            rows.push_back({titleText(session->title), baseName(session->cwd),
                            ageText(QDateTime::fromMSecsSinceEpoch(session->updatedAt), now),
                            [this, id = session->id, folder = session->cwd] { m_current.open(id, folder); }});
        auto *list = new FilterList(m_ctx, Tr::tr("Open an archived session"));
        list->setEmptyText(Tr::tr("No session is archived."));
        list->setRows(std::move(rows));
    }

private:
    template<class M>
    void call(typename M::Params params, const QString &failure,
              std::function<void(typename M::Result)> done = {})
    {
        callFor<M>(m_ctx, this, std::move(params), std::move(done), toastFailure(m_ctx, failure));
    }

    void leave(const Session &session)
    {
        if (m_current.id() == session.id)
            m_current.openNew(workspaceOf(session));
    }

    // Another window may have deleted it while words were being typed here. Attachments go with it.
    void leaveDeleted(const Session &session)
    {
        if (m_current.id() != session.id)
            return;
        const std::string words = m_current.draft();
        m_current.replaceDraft({});
        leave(session);
        if (!words.empty())
            m_current.giveBack(m_current.id(), api::userMessage(words));
    }

    Context m_ctx;
    SessionList &m_sessions;
    CurrentSession &m_current;
    struct
    {
        Session session;
        bool wasOpen = false;
    } m_lastArchived;
};

// `refresh` is given the open session, or null while it is not stored.
void followOpenSession(const Context &ctx, QWidget *view, const std::function<void(const Session *)> &refresh)
{
    auto &sessions = ctx.get<SessionList>();
    auto &current = ctx.get<CurrentSession>();
    const auto look = [=, &sessions, &current] { refresh(sessions.find(current.id())); };
    QObject::connect(&sessions, &SessionList::changed, view, look);
    QObject::connect(&current, &CurrentSession::opened, view, look);
    look();
}

QWidget *makeMenuButton(const Context &ctx)
{
    Button *button = slot::iconButtonFor({Tr::tr("Session menu"), {}, [] {}}, "ellipsis");
    QObject::connect(button, &Button::clicked, button, [ctx, button] {
        auto *menu = new QMenu(button);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        if (const Session *session = ctx.get<SessionList>().find(ctx.get<CurrentSession>().id()))
            slot::fillSessionMenu(*menu, ctx.get<Slots>(), *session);
        menu->popup(
            button->mapToGlobal(QPoint(button->width() - menu->sizeHint().width(), button->height() + 4)));
    });
    QWidget *holder = holding(row({button}));
    followOpenSession(ctx, button, [button](const Session *session) { button->setVisible(session); });
    return holder;
}

QWidget *makeArchivedNote(const Context &ctx, Housekeeper &keeper)
{
    auto *restore = new Button(Tr::tr("Restore"));
    auto *card = new Card;
    card->body()->addLayout(
        row({{paragraph(Tr::tr("This session is archived. A new message restores it.")), 1}, restore}, 8,
            {13, 6, 6, 6}));
    QObject::connect(restore, &Button::clicked, &keeper, [ctx, &keeper] {
        if (const Session *session = ctx.get<SessionList>().find(ctx.get<CurrentSession>().id()))
            keeper.restore(*session);
    });
    QWidget *note = holding(row({card}, 0, {0, 0, 0, 8}));
    QWidget *holder = holding(row({note}));
    followOpenSession(ctx, note,
                      [note](const Session *session) { note->setVisible(session && session->archived); });
    return holder;
}

void apply(Context ctx, Slots &slots, Connection &, SessionList &sessions, CurrentSession &current)
{
    auto &keeper = ctx.make<Housekeeper>(ctx, sessions, current);
    const auto by = [&keeper](auto method) { return std::bind_front(method, &keeper); };
    constexpr auto both = Qt::CTRL | Qt::SHIFT;
    const auto isArchived = [](const Session &session) { return session.archived; };
    slot::offerSessionAction(ctx, "rename-session",
                             {Tr::tr("Rename the session"), Qt::Key_F2, by(&Housekeeper::rename)}, 10);
    slot::offerSessionAction(ctx, "fork-session",
                             {Tr::tr("Fork the session"), both | Qt::Key_K, by(&Housekeeper::fork)}, 20);
    slot::offerSessionAction(ctx, "archive-session",
                             {Tr::tr("Archive the session"), Qt::CTRL | Qt::Key_W, by(&Housekeeper::archive),
                              std::not_fn(isArchived)},
                             80);
    slot::offerSessionAction(ctx, "restore-session",
                             {Tr::tr("Restore the session"), {}, by(&Housekeeper::restore), isArchived}, 80);
    slot::offerSessionAction(ctx, "delete-session",
                             {Tr::tr("Delete the session…"), both | Qt::Key_Delete, by(&Housekeeper::remove)},
                             90);
    slots.fill<slot::Actions>(ctx, "undo-archive",
                              {Tr::tr("Undo archiving"), both | Qt::Key_W, by(&Housekeeper::undoArchive),
                               by(&Housekeeper::canUndoArchive)});
    slots.fill<slot::Actions>(
        ctx, "archived", {Tr::tr("Archived sessions"), both | Qt::Key_A, by(&Housekeeper::listArchived)});

    slots.fill<slot::SessionHeaderActions>(ctx, "menu", [ctx] { return makeMenuButton(ctx); }, 100);
    slots.fill<slot::ComposerDock>(
        ctx, "archived", [ctx, &keeper] { return makeArchivedNote(ctx, keeper); }, -100);
    slots.fill<slot::SidebarFooter>(
        ctx, "archived",
        [ctx, &keeper, &sessions] {
            Button *button = slot::buttonFor({Tr::tr("Archived"), {}, [&keeper] { keeper.listArchived(); }});
            QWidget *holder = holding(row({button}));
            followOpenSession(ctx, button, [button, &sessions](const Session *) {
                button->setHint(QLocale().toString(qulonglong(sessions.archived().size())));
                button->setVisible(!sessions.archived().empty());
            });
            return holder;
        },
        -10);
}

GRAFT_PLUGIN("ui-session-actions", apply)

} // namespace
} // namespace graft
