#include "api/presets.h"
#include "client/currentsession.h"
#include "widgets/composerslots.h"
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

struct SlashCommands
{
    Task<> find(slot::CompletionQuery query, slot::OfferCompletions offer, Stop stop)
    {
        // An edit stops the request, so the next one takes it up again.
        isStale |= query.isFirst;
        if (isStale) {
            const api::Whereabouts place{current.folder(), current.id(),
                                         current.setting<api::PresetChoice>().transform(
                                             [](const auto &choice) { return choice.agentPreset; })};
            auto listed = co_await connection.call<api::ListCommands>(place, stop);
            hosted = std::move(listed);
            isStale = false;
        }
        offer({matching(qs(query.text))});
    }

    std::vector<slot::Completion> matching(const QString &typed) const
    {
        std::vector<slot::Completion> all;
        for (const api::CommandInfo &command : hosted) {
            const QString name = '/' + qs(command.name);
            all.push_back({{name, qs(command.description), qs(command.argumentHint)}, name + ' '});
        }
        for (const auto &[name, key] : config.actions) {
            if (const Contribution entry = actionNamed(name)) {
                const slot::Action &action = valueOf<slot::Actions>(entry);
                all.push_back(
                    {{'/' + qs(name), action.text, action.shortcut.toString(QKeySequence::NativeText),
                      std::bind_front(run, entry)}});
            }
        }
        const auto placeOf = [&](const slot::Completion &one) {
            return std::pair(one.row.title.indexOf(typed, 1, Qt::CaseInsensitive), one.row.title);
        };
        std::erase_if(all, [&](const slot::Completion &one) { return placeOf(one).first < 0; });
        std::ranges::sort(all, {}, placeOf);
        return all;
    }

    /// Null if it is not available, or the host has a command of that name.
    Contribution actionNamed(const std::string &name) const
    {
        const auto key = config.actions.find(name);
        if (key == config.actions.end() || std::ranges::count(hosted, name, &api::CommandInfo::name) > 0)
            return nullptr;
        for (const Contribution &entry : slots.list<slot::Actions>()) {
            const slot::Action &action = valueOf<slot::Actions>(entry);
            if (entry->name == key->second && (!action.isAvailable || action.isAvailable()))
                return entry;
        }
        return nullptr;
    }

    static void run(const Contribution &entry)
    {
        if (entry->owner.isLive())
            attempt(entry, valueOf<slot::Actions>(entry).run);
    }

    std::optional<std::monostate> runDraft(api::Delivery) const
    {
        const std::string_view line = trimmed(current.draft());
        const Contribution entry = line.starts_with('/') ? actionNamed(std::string(line.substr(1))) : nullptr;
        if (!entry)
            return std::nullopt;
        current.replaceDraft({});
        run(entry);
        return std::monostate();
    }

    Config config;
    Slots &slots;
    CurrentSession &current;
    Connection &connection;
    std::vector<api::CommandInfo> hosted;
    bool isStale = true;
};

void apply(Context ctx, Config config, Slots &slots, CurrentSession &current, Connection &connection)
{
    auto &commands = ctx.make<SlashCommands>(std::move(config), slots, current, connection);
    slots.fill<slot::CompletionSources>(ctx, "commands",
                                        {'/', std::bind_front(&SlashCommands::find, &commands), true});
    ctx.on<ComposerSend>(std::bind_front(&SlashCommands::runDraft, &commands));
}

GRAFT_PLUGIN("ui-commands", apply)

} // namespace
} // namespace graft
