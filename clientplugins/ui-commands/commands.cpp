#include "client/currentsession.h"
#include "client/slashcommands.h"
#include "widgets/windowslots.h"

// Completes / with the host's commands and skills, and with commands that run an action of the window.
namespace graft {
namespace {

struct Config
{
    /// The key of an entry of shell.action, by the command that runs it.
    std::map<std::string, std::string> actions{{"model", "model"},
                                               {"effort", "effort"},
                                               {"permission", "permission"},
                                               {"new", "new-session"},
                                               {"export", "export-markdown"}};
};

std::vector<ListRow> ownCommands(const Config &config, const Slots &slots)
{
    std::vector<ListRow> rows;
    for (const Contribution &entry : slots.list<slot::Actions>()) {
        const slot::Action &action = valueOf<slot::Actions>(entry);
        const auto run = [entry] {
            if (entry->owner.isLive())
                attempt(entry, valueOf<slot::Actions>(entry).run);
        };
        for (const auto &[name, key] : config.actions) {
            if (entry->name == key && (!action.isAvailable || action.isAvailable()))
                rows.push_back(
                    {'/' + qs(name), action.text, action.shortcut.toString(QKeySequence::NativeText), run});
        }
    }
    return rows;
}

void apply(Context ctx, Config config, Slots &slots, CurrentSession &, Connection &)
{
    offerSlashCommands(ctx, [config = std::move(config), &slots] { return ownCommands(config, slots); });
}

GRAFT_PLUGIN("ui-commands", apply)

} // namespace
} // namespace graft
