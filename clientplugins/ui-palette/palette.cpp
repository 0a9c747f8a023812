#include "client/navigation.h"
#include "widgets/filterlist.h"
#include "widgets/frameslots.h"

namespace graft {
namespace {

// What can be done now comes first, and each part is in the order of the alphabet.
std::vector<ListRow> sorted(std::vector<ListRow> rows)
{
    std::ranges::sort(rows, [](const ListRow &one, const ListRow &other) {
        return one.isEnabled != other.isEnabled ? one.isEnabled
                                                : one.title.localeAwareCompare(other.title) < 0;
    });
    return rows;
}

std::vector<ListRow> actionRows(const Slots &slots)
{
    std::vector<ListRow> rows;
    for (const Contribution &entry : slots.list<slot::Actions>()) {
        const slot::Action &action = valueOf<slot::Actions>(entry);
        rows.push_back({action.text,
                        {},
                        slot::hintOf(action.shortcut),
                        [entry] { slot::run(entry); },
                        slot::isAvailable(entry)});
    }
    return rows;
}

template<class Tabs>
void addTabs(std::vector<ListRow> &rows, const Slots &slots, const QString &place,
             const std::function<void(const std::string &)> &show)
{
    const std::vector<Contribution> actions = slots.list<slot::Actions>();
    for (const Contribution &tab : slots.list<Tabs>()) {
        const QString &title = valueOf<Tabs>(tab).title;
        const auto isItsCommand = [&](const Contribution &action) {
            return action->name == tab->name && valueOf<slot::Actions>(action).text == title;
        };
        if (std::ranges::none_of(actions, isItsCommand))
            rows.push_back({title, place, {}, std::bind_front(show, tab->name)});
    }
}

void showPalette(const Context &ctx, Slots &slots)
{
    std::vector<ListRow> rows = actionRows(slots);
    addTabs<slot::SessionView>(rows, slots, Tr::tr("Views"),
                               std::bind_front(&Slots::choose<slot::SessionView>, &slots));
    addTabs<slot::Details>(rows, slots, Tr::tr("Side panel"),
                           std::bind_front(&Slots::choose<slot::Details>, &slots));
    addTabs<slot::SettingsSection>(rows, slots, Tr::tr("Settings"),
                                   [ctx](const std::string &key) { ctx.emit<OpenSettings>(key); });
    (new FilterList(ctx, Tr::tr("Run a command")))->setRows(sorted(std::move(rows)));
}

// Keys that belong to one control, and so are no commands.
std::vector<ListRow> controlKeys()
{
    const QString composer = Tr::tr("In the composer");
    const QString approval = Tr::tr("At an approval");
    const auto note = [](const QString &text, const QString &place, const QKeySequence &key) {
        return ListRow{text, place, slot::hintOf(key)};
    };
    return {note(Tr::tr("Send, or steer the turn"), composer, Qt::Key_Return),
            note(Tr::tr("Send after the turn"), composer, Qt::ALT | Qt::Key_Return),
            note(Tr::tr("Break the line"), composer, Qt::SHIFT | Qt::Key_Return),
            note(Tr::tr("Stop the turn"), composer, Qt::Key_Escape),
            note(Tr::tr("Allow once"), approval, Qt::ALT | Qt::Key_Y),
            note(Tr::tr("Allow for this session"), approval, Qt::ALT | Qt::Key_S),
            note(Tr::tr("Always allow"), approval, Qt::ALT | Qt::Key_A),
            note(Tr::tr("Deny"), approval, Qt::ALT | Qt::Key_N),
            note(Tr::tr("Deny with a message"), approval, Qt::ALT | Qt::Key_M)};
}

void showKeys(const Context &ctx, const Slots &slots)
{
    std::vector<ListRow> rows = sorted(actionRows(slots));
    std::erase_if(rows, [](const ListRow &row) { return row.hint.isEmpty(); });
    std::ranges::move(controlKeys(), std::back_inserter(rows));
    auto *list = new FilterList(ctx, Tr::tr("Keyboard shortcuts"));
    list->list()->setMaximumRows(int(rows.size()));
    list->setRows(std::move(rows));
}

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::Actions>(ctx, "palette",
                              {Tr::tr("Command palette"), Qt::CTRL | Qt::SHIFT | Qt::Key_P,
                               [ctx, &slots] { showPalette(ctx, slots); }});
    slots.fill<slot::Actions>(
        ctx, "keys", {Tr::tr("Keyboard shortcuts"), Qt::Key_F1, [ctx, &slots] { showKeys(ctx, slots); }});
}

GRAFT_PLUGIN("ui-palette", apply)

} // namespace
} // namespace graft
