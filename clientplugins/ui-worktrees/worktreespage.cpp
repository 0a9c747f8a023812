#include "worktreespage.h"

#include "api/worktrees.h"
#include "client/currentsession.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/dialog.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"

namespace graft {
namespace {

class WorktreesPage : public QWidget
{
public:
    explicit WorktreesPage(Context ctx)
        : m_ctx(std::move(ctx))
    {
        setLayout(column(
            {sectionHeading(
                 Tr::tr("Worktrees"),
                 Tr::tr(
                     "Checkouts that Graft made for sessions and sub-agents. Each stays until you remove it.")),
             m_failure, m_list, stretch}));
        m_failure->hide();
        m_list->addWidget(paragraph(Tr::tr("Loading…")));
    }

protected:
    void showEvent(QShowEvent *) override
    {
        m_failure->hide();
        load();
    }

private:
    void load()
    {
        callFor<api::ListWorktrees>(m_ctx, this, {}, std::bind_front(&WorktreesPage::present, this),
                                    [this](const std::string &message) {
                                        clearLayout(m_list);
                                        showText(m_failure, sentenceOf(message));
                                    });
    }

    void present(const std::vector<api::Worktree> &worktrees)
    {
        clearLayout(m_list);
        auto *card = new Card;
        for (const api::Worktree &worktree : worktrees)
            addCardLine(card, lineFor(worktree));
        if (worktrees.empty())
            addCardLine(
                card,
                column({paragraph(Tr::tr(
                    "There is none. To work in one, choose Worktree under the message box of a new session."))}));
        m_list->addWidget(card);
    }

    QLayout *lineFor(const api::Worktree &worktree)
    {
        const QString name = printable(worktree.branch ? qs(*worktree.branch) : baseName(worktree.path));
        auto *path = new Label(printable(qs(worktree.path)), Label::Small);
        path->setElideMode(Qt::ElideMiddle);
        path->setToolTip(plainToolTip(path->text()));
        auto *state = new Label((worktree.holdsWork ? Tr::tr("Of %1. It may hold uncommitted work.")
                                                    : Tr::tr("Of %1. Everything is committed."))
                                    .arg(printable(baseName(worktree.origin))));
        state->setInk(worktree.holdsWork ? Ink::Warning : Ink::Text);

        auto *open = new Button(Tr::tr("New session"), Button::Flat);
        open->setAccessibleName(Tr::tr("New session in %1").arg(name));
        connect(open, &Button::clicked, this, [this, folder = worktree.path] {
            m_ctx.get<CurrentSession>().openNew(folder);
            m_ctx.emit<ClosePages>();
        });
        auto *remove = new Button(Tr::tr("Remove"), Button::Flat);
        remove->setAccessibleName(Tr::tr("Remove %1").arg(name));
        connect(remove, &Button::clicked, this, [this, worktree, name] { askToRemove(worktree, name); });
        return row({{column({new Label(name, Label::Strong), state, path}, 2), 1}, open, remove});
    }

    void askToRemove(const api::Worktree &worktree, const QString &name)
    {
        const DialogWords words{
            Tr::tr("Remove %1?").arg(name),
            worktree.holdsWork
                ? Tr::tr(
                      "Its folder is deleted, and whatever is not committed to a branch is lost. This cannot be undone.")
                : Tr::tr(
                      "Its folder is deleted, with the files that git ignores. Its branch stays unless it has been merged."),
            worktree.holdsWork ? Tr::tr("Discard the work") : Tr::tr("Remove the worktree"), true};
        askToConfirm(m_ctx, words, [page = QPointer(this), worktree] {
            if (page)
                page->remove({worktree.path, worktree.holdsWork});
        });
    }

    void remove(api::RemoveWorktreeParams params)
    {
        const auto ended = [this](const QString &failure) {
            showText(m_failure, failure);
            load();
        };
        callFor<api::RemoveWorktree>(
            m_ctx, this, std::move(params), [ended](Nothing) { ended({}); },
            [ended](const std::string &message) { ended(sentenceOf(message)); });
    }

    Context m_ctx;
    Label *m_failure = paragraph({}, Label::Failure);
    QBoxLayout *m_list = column({});
};

} // namespace

QWidget *makeWorktreesPage(const Context &ctx)
{
    return scrollingPage(column({new WorktreesPage(ctx)}));
}

} // namespace graft
