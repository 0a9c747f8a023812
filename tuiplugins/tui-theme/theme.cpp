#include "api/schema.h"
#include "client/preferences.h"
#include "kernel/jsontext.h"
#include "tuikit/dialogs.h"

// Chooses among the themes, and offers the terminal's own colours and the window's two.
namespace graft::tui {
namespace {

const std::string section = "terminal";

void apply(Context ctx, Slots &slots, Preferences &preferences)
{
    slots.fill<slot::Themes>(ctx, "terminal", {Tr::tr("The terminal's colours"), Palette::ofTerminal()}, -1);
    slots.fill<slot::Themes>(ctx, "light", {Tr::tr("Light"), Palette::builtIn("light")});
    slots.fill<slot::Themes>(ctx, "dark", {Tr::tr("Dark"), Palette::builtIn("dark")});

    preferences.declare(ctx,
                        {section, schema::object("", "", {{"theme", "", "", schema::text("terminal")}}), ""});
    ctx.on<PreferencesChange>([ctx](const std::string &) { ctx.emit<Redraw>(); });
    const auto chosen = [&] { return textAt(preferences.get(section), {"theme"}); };
    slots.fill<slot::Colors>(ctx, [&, chosen] {
        for (const Contribution &entry : slots.list<slot::Themes>()) {
            if (entry->name == chosen())
                return valueOf<slot::Themes>(entry).colors;
        }
        return Palette::ofTerminal();
    });

    const auto rows = [&, chosen] {
        std::vector<ListRow> rows;
        for (const Contribution &entry : slots.list<slot::Themes>())
            rows.push_back(
                {valueOf<slot::Themes>(entry).title,
                 {},
                 entry->name == chosen() ? Tr::tr("In use") : QString(),
                 [&preferences, name = entry->name] { preferences.set({section, "theme"}, name); }});
        return rows;
    };
    const QString title = Tr::tr("Choose a theme");
    slots.fill<slot::Actions>(ctx, "theme", {title, "theme", {}, [=] { showPicker(ctx, title, rows); }}, 30);
}

GRAFT_PLUGIN("tui-theme", apply)

} // namespace
} // namespace graft::tui
