#include "client/preferences.h"
#include "widgets/theme.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

constexpr std::array textSizes{11, 12, 13, 14, 15, 16, 17, 18, 20, 22, 24};

struct Zoom
{
    int textSize = usualTextSize;
};

Json zoomSchema()
{
    std::vector<schema::Option> options;
    for (const int size : textSizes)
        options.push_back({size, fill(Tr::tr("%1 px"), size)});
    return schema::object(Tr::tr("Text"), "",
                          {{"textSize", Tr::tr("Text size"),
                            Tr::tr("Ctrl+= and Ctrl+- change it anywhere, and Ctrl+0 resets it."),
                            schema::choice(usualTextSize, options)}});
}

void apply(Context ctx, Preferences &preferences, Slots &slots)
{
    preferences.declare(ctx, {"zoom", zoomSchema(), "appearance", 10});
    preferences.follow<Zoom>(ctx, "zoom", [](const Zoom &zoom) { setTextSize(zoom.textSize); });
    ctx.defer("text size", [] { setTextSize(usualTextSize); });

    const auto step = [&preferences](int by) {
        const auto now =
            std::ranges::find(textSizes, preferences.read<Zoom>("zoom").textSize) - textSizes.begin();
        preferences.set({"zoom", "textSize"},
                        textSizes[size_t(std::clamp<ptrdiff_t>(now + by, 0, textSizes.size() - 1))]);
    };
    slots.fill<slot::Actions>(
        ctx, "zoom-in", {Tr::tr("Make text larger"), Qt::CTRL | Qt::Key_Equal, std::bind_front(step, 1)});
    slots.fill<slot::Actions>(
        ctx, "zoom-out", {Tr::tr("Make text smaller"), Qt::CTRL | Qt::Key_Minus, std::bind_front(step, -1)});
    slots.fill<slot::Actions>(ctx, "zoom-reset",
                              {Tr::tr("Reset the text size"), Qt::CTRL | Qt::Key_0,
                               [&preferences] { preferences.set({"zoom", "textSize"}, Json()); }});
}

GRAFT_PLUGIN("ui-zoom", apply)

} // namespace
} // namespace graft
