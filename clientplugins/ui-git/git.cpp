#include "api/git.h"

#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/changelist.h"
#include "widgets/diffpane.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

namespace graft {
namespace {

constexpr size_t shortCommitBytes = 8;

QString standingOf(const api::GitStatus &status)
{
    if (!status.upstream)
        return status.commit.empty() ? Tr::tr("No commits yet") : QString();
    const QString upstream = printable(qs(*status.upstream));
    if (status.ahead == 0 && status.behind == 0)
        return Tr::tr("Level with %1").arg(upstream);
    return Tr::tr("%1 ahead of and %2 behind %3").arg(status.ahead).arg(status.behind).arg(upstream);
}

/// Git is asked only while this is on show: when it appears, when a turn ends and when the window is
/// activated.
class GitTab : public Panel
{
public:
    GitTab(Context ctx, const CurrentSession &current, DiffPane &pane)
        : Panel(Ink::Side)
        , m_ctx(std::move(ctx))
        , m_current(current)
        , m_pane(pane)
    {
        auto *again = new Button(Tr::tr("Refresh"), Button::Flat);
        m_header = holding(column({row({m_branch, stretch, again}), m_standing}, 0, {8, 0, 0, 6}));
        m_notes->setContentsMargins(8, 4, 8, 0);
        setLayout(column({m_header, m_list, {m_state, 1}, m_notes, stretch}, 2, {12, 10, 12, 12}));
        showState({.title = Tr::tr("Loading…")});

        connect(again, &Button::clicked, this, &GitTab::refresh);
        connect(m_state, &StateView::triggered, this, &GitTab::refresh);
        connect(m_list, &ChangeList::chosen, this, [this](const api::ChangedFile &file) {
            file.key == m_pane.openKey() ? m_pane.close() : showDiff(file);
        });
        connect(&pane, &DiffPane::changed, this, [this] { m_list->setOpenKey(m_pane.openKey()); });
        connect(&current, &CurrentSession::opened, this, [this] {
            showState({.title = Tr::tr("Loading…")});
            refresh();
        });
        connect(&current.conversation(), &Conversation::statusChanged, this, [this] {
            if (!m_current.conversation().isRunning())
                refresh();
        });
    }

protected:
    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::Show || event->type() == QEvent::WindowActivate)
            refresh();
        return Panel::event(event);
    }

private:
    void refresh()
    {
        m_request = std::make_unique<QObject>();
        if (!isVisible())
            return;
        callFor<api::ReadGitStatus>(m_ctx, m_request.get(), {m_current.folder()},
                                    std::bind_front(&GitTab::present, this),
                                    [this](const std::string &problem) {
                                        showState({"alert", Tr::tr("The repository cannot be read"),
                                                   sentenceOf(problem), Tr::tr("Try again"), true});
                                    });
    }

    void showState(const StateView::State &state)
    {
        m_state->setState(state);
        m_state->show();
        m_header->hide();
        m_list->hide();
        m_notes->hide();
    }

    void present(const api::GitStatus &status)
    {
        if (!status.isRepository)
            return showState(
                {.title = Tr::tr("Not a repository"),
                 .detail =
                     Tr::tr("In a folder that git tracks, its branch and uncommitted files show here.")});
        const std::vector<api::ChangedFile> &files = status.files.listed;
        m_branch->setText(
            status.branch ? printable(qs(*status.branch))
                          : Tr::tr("Detached at %1").arg(qs(firstBytes(status.commit, shortCommitBytes))));
        showText(m_standing, standingOf(status));
        m_header->show();
        m_list->setFiles(files);
        m_list->setHidden(files.empty());
        m_state->setState({.title = Tr::tr("Nothing to commit")});
        m_state->setVisible(files.empty());
        showText(m_notes, omissionsOf(status.files));
        const auto open = std::ranges::find(files, m_pane.openKey(), &api::ChangedFile::key);
        open == files.end() ? m_pane.close() : showDiff(*open);
    }

    void showDiff(const api::ChangedFile &file)
    {
        m_pane.open(
            {file, [ctx = m_ctx, params = api::GitChangeParams{m_current.folder(), file.key}](Stop stop) {
                 return ctx.get<Connection>().call<api::DescribeGitChange>(params, std::move(stop));
             }});
    }

    Context m_ctx;
    const CurrentSession &m_current;
    DiffPane &m_pane;
    QWidget *m_header;
    Label *m_branch = new Label({}, Label::Strong);
    Label *m_standing = paragraph({}, Label::Small);
    ChangeList *m_list = new ChangeList(Tr::tr("Uncommitted files"));
    StateView *m_state = new StateView({});
    Label *m_notes = paragraph({}, Label::Small);
    std::unique_ptr<QObject> m_request;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    auto &pane = ctx.make<DiffPane>(ctx, slots, current, "git-diff");
    slots.fill<slot::Details>(
        ctx, "git", {Tr::tr("Git"), [ctx, &current, &pane] { return new GitTab(ctx, current, pane); }}, 20);
    slots.fill<slot::Actions>(
        ctx, "git", {Tr::tr("Show git status"), {}, [&slots] { slots.choose<slot::Details>("git"); }});
}

GRAFT_PLUGIN("ui-git", apply)

} // namespace
} // namespace graft
