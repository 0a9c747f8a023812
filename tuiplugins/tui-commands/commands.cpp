#include "client/currentsession.h"
#include "client/slashcommands.h"
#include "tuikit/dialogs.h"

// Offers the commands after a slash, and in a palette.
namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &, Connection &)
{
    offerSlashCommands(ctx, [&] {
        std::vector<ListRow> rows;
        for (const Command &command : commandsOf(slots)) {
            if (!command.name.empty())
                rows.push_back({'/' + qs(command.name), command.title, qs(command.shortcut), command.run});
        }
        return rows;
    });
    const auto rows = [&] {
        std::vector<ListRow> rows;
        for (const Command &command : commandsOf(slots))
            rows.push_back({command.title, qs(command.name.empty() ? "" : '/' + command.name),
                            qs(command.shortcut), command.run});
        return rows;
    };
    const QString title = Tr::tr("All commands");
    slots.fill<slot::Actions>(ctx, "palette",
                              {title, "help", "Ctrl+P", [=] { showPicker(ctx, title, rows); }}, 80);
}

GRAFT_PLUGIN("tui-commands", apply)

} // namespace
} // namespace graft::tui
