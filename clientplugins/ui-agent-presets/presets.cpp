#include "agentinspector.h"
#include "client/navigation.h"
#include "presetspage.h"
#include "widgets/filterlist.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

#include <QMenu>

namespace graft {
namespace {

// A dropdown while the session is blank, and then a mark that leads to the inspector.
QWidget *makePicker(const Context &ctx, PresetStore *store, const slot::Action &inspect,
                    const slot::Action &manage)
{
    auto *picker = new Button({}, Button::Flat);
    auto *mark = new Button({}, Button::Flat);
    QWidget *both = holding(row({picker, mark}, 0));
    picker->setDropdown([=](QMenu &menu) {
        for (const ListRow &choice : store->choices())
            addChoice(menu,
                      choice.detail.isEmpty() ? choice.title
                                              : Tr::tr("%1: %2").arg(choice.title, choice.detail),
                      !choice.hint.isEmpty(), choice.choose);
        menu.addSeparator();
        for (const slot::Action &action : {inspect, manage})
            addChoice(menu, action.text, false, action.run);
    });
    mark->setToolTip(Tr::tr("A session keeps its preset. Click to see what the agent has."));
    QObject::connect(mark, &Button::clicked, mark, inspect.run);
    const auto refresh = [=] {
        const QString title = store->titleOf(store->inUse());
        for (Button *button : {picker, mark}) {
            button->setText(title);
            button->setAccessibleName(Tr::tr("Preset: %1").arg(title));
            button->setVisible(!title.isEmpty() && (button == picker) == store->current.isBlank());
        }
    };
    QObject::connect(&store->current, &CurrentSession::changed, both, refresh);
    listen<PresetStore::Change>(ctx, both, refresh);
    refresh();
    return both;
}

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    auto *store = &ctx.make<PresetStore>(ctx, current);
    const slot::Action inspect{
        Tr::tr("Show what the agent has"), {}, [ctx, store] { inspectAgent(ctx, *store); }};
    const slot::Action manage{Tr::tr("Manage presets"), {}, [ctx] { ctx.emit<OpenSettings>("presets"); }};
    const QString prompt = Tr::tr("Choose the agent's preset");
    slots.fill<slot::Actions>(ctx, "preset",
                              {prompt,
                               {},
                               [=] { (new FilterList(ctx, prompt))->setRows(store->choices()); },
                               [&current] { return current.isBlank(); }});
    slots.fill<slot::Actions>(ctx, "inspect-agent", inspect);
    slots.fill<slot::Actions>(ctx, "settings-presets", manage);
    slots.fill<slot::InputLeft>(ctx, "agent-preset", [=] { return makePicker(ctx, store, inspect, manage); });
    slots.fill<slot::SettingsSection>(
        ctx, "presets", {Tr::tr("Presets"), [ctx, store] { return makePresetsPage(ctx, *store); }}, 25);
}

GRAFT_PLUGIN("ui-agent-presets", apply)

} // namespace
} // namespace graft
