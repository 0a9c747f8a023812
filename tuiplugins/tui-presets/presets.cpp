#include "client/lifetime.h"
#include "loader/uipresetchoice.h"
#include "tuikit/dialogs.h"

// /ui chooses among the UI presets. The loader applies the choice.
namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, Launch &launch, Loader &)
{
    const QString title = Tr::tr("Choose a layout");
    const auto pick = [ctx, title, &launch, lifetime = &ctx.make<QObject>()] {
        std::vector<ListRow> rows;
        const std::string chosen = uipreset::chosen(launch);
        for (const std::string &name : uipreset::names(launch))
            rows.push_back({uipreset::titleOf(name),
                            {},
                            name == chosen ? Tr::tr("In use") : QString(),
                            [ctx, lifetime, name] {
                                spawnFor(ctx, lifetime, "choosing a UI preset",
                                         std::bind_front(uipreset::choose, ctx, name), toastFailure(ctx));
                            }});
        showPicker(ctx, title, [rows] { return rows; });
    };
    slots.fill<slot::Actions>(ctx, "ui-preset", {title, "ui", {}, pick}, 30);
}

GRAFT_PLUGIN("tui-presets", apply)

} // namespace
} // namespace graft::tui
