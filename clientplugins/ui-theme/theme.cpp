#include "systemscheme.h"

#include "client/preferences.h"
#include "widgets/shellslots.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

struct Appearance
{
    /// "system", "light", "dark", or the key of an entry of slot::Themes.
    std::string theme = "system";
};

class Themer
{
public:
    explicit Themer(const Context &ctx)
    {
        ctx.connect(&m_system, &SystemScheme::changed, [this] { show(m_name, m_added); });
    }

    void show(std::string name, std::optional<Theme> added)
    {
        m_name = std::move(name);
        m_added = added;
        const bool isDark = m_name == "dark" || (m_name != "light" && m_system.isDark());
        if (const Theme theme = added.value_or(Theme::builtIn(isDark ? "dark" : "light"));
            theme != Theme::current())
            theme.apply();
    }

private:
    std::string m_name;
    std::optional<Theme> m_added;
    SystemScheme m_system;
};

Preferences::Section sectionWith(const std::vector<Contribution> &added)
{
    std::vector<schema::Option> themes{
        {"system", Tr::tr("System")}, {"light", Tr::tr("Light")}, {"dark", Tr::tr("Dark")}};
    for (const Contribution &entry : added)
        themes.push_back({entry->name, valueOf<slot::Themes>(entry).title});
    return {"appearance",
            schema::object(
                Tr::tr("Colours"), "",
                {{"theme", Tr::tr("Theme"), Tr::tr("System follows your desktop's light or dark setting."),
                  schema::choice("system", themes)}}),
            "appearance", 0};
}

void offerChoice(const Context &ctx, Themer &themer, Preferences &preferences, Slots &slots)
{
    const auto show = [&](const Appearance &appearance) {
        std::optional<Theme> added;
        for (const Contribution &entry : slots.list<slot::Themes>()) {
            if (entry->name == appearance.theme)
                added = valueOf<slot::Themes>(entry).colors;
        }
        themer.show(appearance.theme, added);
    };
    auto &declared = ctx.make<Effect>();
    // The choice of a theme that has gone stays saved, and counts again when that is back.
    slots.declare<slot::Themes>(&ctx.make<QObject>(), [&, ctx, show] {
        if (!ctx.isLive())
            return;
        declared.dispose();
        declared = preferences.declare(ctx, sectionWith(slots.list<slot::Themes>()));
        show(preferences.read<Appearance>("appearance"));
    });
    preferences.follow<Appearance>(ctx, "appearance", show);
    slots.fill<slot::Actions>(ctx, "theme",
                              {Tr::tr("Switch between light and dark"), {}, [&] {
                                   const bool isDark = themeColor(Ink::Background).lightnessF() < 0.5;
                                   preferences.set({"appearance", "theme"}, isDark ? "light" : "dark");
                               }});
}

void apply(Context ctx)
{
    auto &themer = ctx.make<Themer>(ctx);
    ctx.defer("theme", [] { Theme::builtIn("light").apply(); });
    // A child, so that the colours stay while the interface is built again in another language.
    ctx.mount(makePlugin("ui-theme", [&themer](Context child, Preferences &preferences, Slots &slots) {
        offerChoice(child, themer, preferences, slots);
    }));
}

GRAFT_PLUGIN("ui-theme", apply)

} // namespace
} // namespace graft
