#include "systemscheme.h"

#include "client/preferences.h"
#include "widgets/theme.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

enum class Scheme { System, Light, Dark };

struct Appearance
{
    Scheme theme = Scheme::System;
};

class Themer
{
public:
    explicit Themer(const Context &ctx)
    {
        ctx.connect(&m_system, &SystemScheme::changed, [this] { show(m_appearance); });
    }

    bool isDark() const
    {
        return m_appearance.theme == Scheme::Dark
               || (m_appearance.theme == Scheme::System && m_system.isDark());
    }

    void show(const Appearance &appearance)
    {
        m_appearance = appearance;
        if (const Theme theme = Theme::builtIn(isDark() ? "dark" : "light"); theme != Theme::current())
            theme.apply();
    }

private:
    Appearance m_appearance;
    SystemScheme m_system;
};

void offerChoice(const Context &ctx, Themer &themer, Preferences &preferences, Slots &slots)
{
    const Json schemes = schema::choice(
        "system", {{"system", Tr::tr("System")}, {"light", Tr::tr("Light")}, {"dark", Tr::tr("Dark")}});
    preferences.declare(
        ctx, {"appearance",
              schema::object(Tr::tr("Colours"), "",
                             {{"theme", Tr::tr("Theme"),
                               Tr::tr("System follows your desktop's light or dark setting."), schemes}}),
              "appearance", 0});
    preferences.follow<Appearance>(ctx, "appearance", std::bind_front(&Themer::show, &themer));
    slots.fill<slot::Actions>(ctx, "theme", {Tr::tr("Switch between light and dark"), {}, [&] {
                                                 preferences.set({"appearance", "theme"},
                                                                 themer.isDark() ? "light" : "dark");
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
