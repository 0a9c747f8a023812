#include "api/worktrees.h"

#include "client/currentsession.h"
#include "client/navigation.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/paint.h"
#include "widgets/toast.h"
#include "widgets/windowslots.h"
#include "worktreespage.h"

namespace graft {
namespace {

using ChoiceChange = Emit<"ui-worktrees/change">;

/// Which blank sessions are to begin in a worktree. It is made when the first message is sent, so that it is
/// named after that, and a change of mind leaves nothing behind.
class Isolation : public QObject
{
public:
    Isolation(Context ctx, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {}

    bool isChosen() const { return m_current.isBlank() && m_chosen.contains(place()); }
    bool isMaking() const { return m_making.contains(m_current.id()); }

    void choose(bool isolates)
    {
        if (isolates)
            m_chosen.insert(place());
        else
            m_chosen.erase(place());
        m_ctx.emit<ChoiceChange>();
    }

    std::optional<std::monostate> holdBack(api::Delivery delivery)
    {
        if (!isChosen() || !m_current.hasDraft())
            return std::nullopt;
        if (m_making.insert(m_current.id()).second)
            callFor<api::CreateWorktree>(m_ctx, this, {m_current.folder(), m_current.draft()},
                                         std::bind_front(&Isolation::moveIn, this, place(), delivery),
                                         std::bind_front(&Isolation::fail, this, m_current.id()));
        m_ctx.emit<ChoiceChange>();
        return std::monostate();
    }

private:
    /// A blank session's id is used again for another folder.
    using Place = std::pair<std::string, std::string>;
    Place place() const { return {m_current.id(), m_current.folder()}; }

    void moveIn(const Place &asked, api::Delivery delivery, const api::NewWorktree &made)
    {
        m_making.erase(asked.first);
        if (place() != asked || !isChosen())
            return showToast(
                m_ctx,
                {Tr::tr("The worktree %1 is ready, but your message was not sent.").arg(qs(made.branch))});
        choose(false);
        m_current.open(asked.first, made.cwd);
        if (!m_ctx.bail<ComposerSend>(delivery))
            m_current.sendDraft(delivery);
    }

    void fail(const std::string &id, const std::string &message)
    {
        m_making.erase(id);
        m_ctx.emit<ChoiceChange>();
        toastFailure(m_ctx, Tr::tr("No worktree was made: %1"))(message);
    }

    Context m_ctx;
    CurrentSession &m_current;
    std::set<Place> m_chosen;
    std::set<std::string> m_making;
};

QWidget *makeChoice(const Context &ctx, CurrentSession &current, Isolation &isolation)
{
    auto *button = new Button({}, Button::Flat);
    button->setDropdown([&isolation](QMenu &menu) {
        addChoice(menu, Tr::tr("This folder"), !isolation.isChosen(),
                  [&isolation] { isolation.choose(false); });
        addChoice(menu, Tr::tr("Worktree: a new branch and folder, from the last commit"),
                  isolation.isChosen(), [&isolation] { isolation.choose(true); });
    });
    QWidget *holder = holding(row({button}));
    const auto refresh = [button, &current, &isolation] {
        button->setText(isolation.isMaking()   ? Tr::tr("Making a worktree…")
                        : isolation.isChosen() ? Tr::tr("Worktree")
                                               : Tr::tr("This folder"));
        button->setAccessibleName(Tr::tr("Work in: %1").arg(button->text()));
        button->setEnabled(!isolation.isMaking());
        button->setVisible(isolation.isChosen() || (current.isBlank() && current.branch()));
    };
    QObject::connect(&current, &CurrentSession::changed, button, refresh);
    listen<ChoiceChange>(ctx, button, refresh);
    refresh();
    return holder;
}

void apply(Context ctx, Slots &slots, Connection &, CurrentSession &current)
{
    auto &isolation = ctx.make<Isolation>(ctx, current);
    ctx.on<ComposerSend>(std::bind_front(&Isolation::holdBack, &isolation), {.prepend = true});
    slots.fill<slot::InputLeft>(
        ctx, "worktree", [ctx, &current, &isolation] { return makeChoice(ctx, current, isolation); }, 15);
    const auto begin = [&current, &isolation] {
        current.openNew(std::string(current.folder()));
        isolation.choose(true);
    };
    slots.fill<slot::Actions>(ctx, "new-worktree-session",
                              {Tr::tr("New session in a worktree"), {}, begin, [&current] {
                                   return current.branch().has_value();
                               }});
    slots.fill<slot::SettingsSection>(ctx, "worktrees",
                                      {Tr::tr("Worktrees"), [ctx] { return makeWorktreesPage(ctx); }}, 60);
    slots.fill<slot::Actions>(ctx, "settings-worktrees", {Tr::tr("Manage worktrees"), {}, [ctx] {
                                                              ctx.emit<OpenSettings>("worktrees");
                                                          }});
}

GRAFT_PLUGIN("ui-worktrees", apply)

} // namespace
} // namespace graft
