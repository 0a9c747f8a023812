#include "client/slashcommands.h"

#include "api/acpagents.h"
#include "api/presets.h"
#include "client/completion.h"
#include "client/currentsession.h"

namespace graft {

namespace {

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
        std::vector<ListRow> rows = unclaimed();
        for (const api::CommandInfo &command : hosted) {
            const QString name = '/' + qs(command.name);
            if (std::ranges::count(rows, name, &ListRow::title) == 0)
                all.push_back({{name, qs(command.description), qs(command.argumentHint)}, name + ' '});
        }
        for (ListRow &row : rows)
            all.push_back({std::move(row)});
        const auto placeOf = [&](const slot::Completion &one) {
            return std::pair(one.row.title.indexOf(typed, 1, Qt::CaseInsensitive), one.row.title);
        };
        std::erase_if(all, [&](const slot::Completion &one) { return placeOf(one).first < 0; });
        std::ranges::sort(all, {}, placeOf);
        return all;
    }

    std::vector<ListRow> unclaimed() const
    {
        std::vector<ListRow> rows = own();
        // An external agent's /model or /quit must not take the place of Graft's.
        if (current.setting<api::ModelSelection>().and_then(api::acpInstanceOf))
            return rows;
        std::erase_if(rows, [this](const ListRow &row) {
            return std::ranges::count(hosted, row.title.mid(1).toStdString(), &api::CommandInfo::name) > 0;
        });
        return rows;
    }

    std::optional<std::monostate> runDraft(api::Delivery) const
    {
        const std::vector<ListRow> rows = unclaimed();
        const auto row = std::ranges::find(rows, qs(trimmed(current.draft())), &ListRow::title);
        if (row == rows.end())
            return std::nullopt;
        current.replaceDraft({});
        row->choose();
        return std::monostate();
    }

    std::function<std::vector<ListRow>()> own;
    CurrentSession &current;
    Connection &connection;
    std::vector<api::CommandInfo> hosted;
    bool isStale = true;
};

} // namespace

void offerSlashCommands(const Context &ctx, std::function<std::vector<ListRow>()> own)
{
    auto &commands =
        ctx.make<SlashCommands>(std::move(own), ctx.get<CurrentSession>(), ctx.get<Connection>());
    ctx.get<Slots>().fill<slot::CompletionSources>(
        ctx, "commands", {'/', std::bind_front(&SlashCommands::find, &commands), true});
    ctx.on<ComposerSend>(std::bind_front(&SlashCommands::runDraft, &commands));
}

} // namespace graft
