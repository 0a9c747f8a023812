#include "client/machines.h"
#include "kernel/digest.h"
#include "loader/launch.h"
#include "views.h"
#include "widgets/titleslots.h"

namespace graft::gitui {
namespace {

void apply(Context ctx, Launch &launch, Slots &slots, CurrentSession &current, Connection &)
{
    using enum api::GitGroup;
    // Two machines may have a folder of the same name.
    const std::string machine = farMachineOf(ctx);
    const std::string suffix = machine.empty() ? "" : '-' + digestName(machine);
    auto &drafts = ctx.make<Drafts>(launch.home / fill("commit-messages%1.json", suffix));
    auto &checkout = ctx.make<Checkout>(ctx, slots, current, drafts);
    slots.fill<slot::Details>(ctx, "git", {Tr::tr("Git"), [&checkout] { return makeTab(checkout); }}, 20);
    slots.fill<slot::TitleDetails>(ctx, "git-branch", [&checkout] { return makeBranchButton(checkout); });

    const auto show = [ctx, &slots](Part part) {
        slots.choose<slot::Details>("git");
        ctx.emit<ShowPart>(part);
    };
    const auto isRepository = [&checkout] { return checkout.head().isRepository; };
    const auto isIdle = [&checkout] {
        return checkout.head().isRepository && checkout.activity().busy == Checkout::Busy::No;
    };
    const auto stageAll = [&checkout, show] {
        show(Part::Message);
        checkout.move(Unstaged);
        checkout.move(Untracked);
    };
    const auto unstageAll = [&checkout, show] {
        show(Part::Files);
        checkout.move(Staged);
    };
    const auto suggest = [&checkout, show] {
        show(Part::Message);
        checkout.suggest();
    };
    const std::map<std::string, slot::Action> actions{
        {"git", {Tr::tr("Show git status"), Qt::ALT | Qt::Key_G, std::bind_front(show, Part::Files)}},
        {"git-commit",
         {Tr::tr("Git: write a commit"), Qt::ALT | Qt::SHIFT | Qt::Key_G,
          std::bind_front(show, Part::Message), isRepository}},
        {"git-history",
         {Tr::tr("Git: show the history"), {}, std::bind_front(show, Part::History), isRepository}},
        {"git-stage", {Tr::tr("Git: stage all changes"), {}, stageAll, isIdle}},
        {"git-unstage", {Tr::tr("Git: unstage all changes"), {}, unstageAll, isIdle}},
        {"git-suggest", {Tr::tr("Git: suggest a commit message"), {}, suggest, isIdle}},
        {"git-switch", {Tr::tr("Git: switch branch"), {}, [&checkout] { pickBranch(checkout); }, isIdle}},
        {"git-branch",
         {Tr::tr("Git: create a branch"), {}, [&checkout] { askForNewBranch(checkout); }, isIdle}}};
    for (const auto &[key, action] : actions)
        slots.fill<slot::Actions>(ctx, key, action);
}

GRAFT_PLUGIN("ui-git", apply)

} // namespace
} // namespace graft::gitui
