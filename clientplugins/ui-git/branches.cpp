#include "views.h"
#include "widgets/dialog.h"
#include "widgets/filterlist.h"
#include "widgets/paint.h"

namespace graft::gitui {
namespace {

std::vector<ListRow> rowsOf(Checkout &checkout, const std::vector<api::GitBranch> &branches,
                            const QString &typed)
{
    std::vector<ListRow> rows;
    bool exists = false;
    for (const api::GitBranch &branch : branches) {
        const QString name = qs(branch.name);
        if (!name.contains(typed, Qt::CaseInsensitive))
            continue;
        ListRow row{name, qs(branch.subject), ageOf(branch.time),
                    [&checkout, key = branch.key] { checkout.switchTo(key); }};
        if (branch.name == checkout.head().branch)
            row.mark = Ink::Accent;
        exists |= name == typed;
        rows.insert(name == typed ? rows.begin() : rows.end(), std::move(row));
    }
    if (typed.isEmpty())
        rows.push_back(
            {.title = Tr::tr("New branch…"), .choose = [&checkout] { askForNewBranch(checkout); }});
    else if (!exists)
        rows.push_back({.title = Tr::tr("Create the branch %1").arg(typed),
                        .choose = [&checkout, typed] { checkout.createBranch(typed.toStdString()); }});
    return rows;
}

} // namespace

void pickBranch(Checkout &checkout)
{
    auto *picker = new FilterList(checkout.ctx, Tr::tr("Switch to a branch, or name a new one"));
    const auto known = std::make_shared<std::optional<std::vector<api::GitBranch>>>();
    picker->setSource([&checkout, known](std::string query, Stop stop) -> Task<std::vector<ListRow>> {
        const api::GitParams params{checkout.folder()};
        if (!*known)
            *known = co_await checkout.ctx.get<Connection>().call<api::ListGitBranches>(params, stop);
        co_return rowsOf(checkout, **known, qs(query).trimmed());
    });
}

void askForNewBranch(Checkout &checkout)
{
    askForText(checkout.ctx,
               {Tr::tr("New branch"), Tr::tr("It starts at the present commit, and your changes come along."),
                Tr::tr("Create and switch")},
               {}, [&checkout](const QString &name) { checkout.createBranch(name.toStdString()); });
}

QWidget *makeBranchButton(Checkout &checkout)
{
    auto *button = new Button({}, Button::Flat);
    button->setIcon(themeIcon("branch"));
    button->setToolTip(Tr::tr("Switch branch"));
    const auto present = [button, &checkout] {
        const api::GitHead &head = checkout.head();
        button->setText(head.branch ? printable(qs(*head.branch))
                                    : Tr::tr("Detached at %1").arg(shortId(head.commit)));
        button->setAccessibleName(Tr::tr("Branch: %1").arg(button->text()));
        button->setEnabled(checkout.activity().busy == Checkout::Busy::No);
        // Shown before it has a parent, it would be a window.
        if (button->parent() || !head.isRepository)
            button->setVisible(head.isRepository);
    };
    QObject::connect(&checkout, &Checkout::changed, button, present);
    QObject::connect(button, &Button::clicked, button, [&checkout] { pickBranch(checkout); });
    present();
    return button;
}

} // namespace graft::gitui
