#include "api/acplend.h"
#include "client/modelchoices.h"
#include "client/presetstore.h"
#include "tuikit/dialogs.h"
#include "tuikit/request.h"

// /agent, which chooses a preset of Graft's own agent or an external one, and --agent.
namespace graft::tui {
namespace {

void lend(const Context &ctx, Connection &connection, CurrentSession &current,
          const api::AcpAgentConfig &agent)
{
    spawnFor(
        ctx, &ctx.make<QObject>(), "lending an agent",
        [&connection, agent](Stop stop) {
            return connection.follow<api::LendAcpAgent>([agent] { return auto(agent); }, [](Nothing) {},
                                                        std::move(stop));
        },
        toastFailure(ctx));
    // A new session has it from --model. A stored one is given it when the user first writes there.
    const api::ModelSelection model{api::acpProviderOf(agent.id), std::string(api::acpDefaultModel)};
    ctx.on<ComposerSend>([&current, model,
                          &isGiven = ctx.make<bool>()](api::Delivery) -> std::optional<std::monostate> {
        const auto now = current.setting<api::ModelSelection>();
        if (!std::exchange(isGiven, true) && !current.isBlank() && (!now || now->provider != model.provider))
            current.choose(api::SessionSetting::of(model));
        return std::nullopt;
    });
}

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &connection, Launch &launch)
{
    if (const auto agent = Request::of(launch).agent)
        lend(ctx, connection, current, *agent);

    auto &offers = ctx.make<std::vector<api::AcpAgentOffer>>();
    connection.watch<api::WatchAcpOffers>(ctx, [&](std::vector<api::AcpAgentOffer> now) {
        offers = std::move(now);
        slots.refresh<slot::ModelOptions>();
    });
    const auto discover = [ctx, lifetime = &ctx.make<QObject>()](const std::string &id) {
        callFor<api::DiscoverAcpAgent>(ctx, lifetime, {id}, {}, toastFailure(ctx));
    };
    slots.fill<slot::ModelOptions>(ctx, "agents",
                                   [&, discover] { return agentOptions(offers, current, discover); });

    auto &presets = ctx.make<PresetStore>(ctx, current);
    ctx.on<PresetStore::Change>([ctx] { ctx.emit<Redraw>(); });
    const auto inUse = [&] { return current.setting<api::ModelSelection>().and_then(api::acpInstanceOf); };
    const auto rows = [&, inUse] {
        std::vector<ListRow> rows = inUse() ? std::vector<ListRow>() : presets.choices();
        for (ListRow &row : rows) {
            row.isEnabled = current.isBlank();
            row.detail = row.isEnabled ? row.detail : Tr::tr("A session keeps its preset.");
        }
        for (const api::AcpAgentOffer &offer : offers)
            rows.push_back({qs(offer.name), Tr::tr("External agent"),
                            inUse() == offer.id ? Tr::tr("In use") : QString(),
                            [&current, provider = api::acpProviderOf(offer.id)] {
                                current.choose(api::SessionSetting::of(
                                    api::ModelSelection{provider, std::string(api::acpDefaultModel)}));
                            }});
        return rows;
    };
    const QString title = Tr::tr("Choose the agent");
    slots.fill<slot::Actions>(ctx, "agent", {title, "agent", {}, [=] { showPicker(ctx, title, rows); }}, 10);
    slots.fill<slot::InputLeft>(ctx, "agent", [&, inUse] {
        return inUse() || presets.inUse().empty() ? Node()
                                                  : line({{presets.titleOf(presets.inUse()), Ink::Muted}});
    });
    slots.fill<slot::ComposerDock>(
        ctx, "unconfined",
        [&, inUse] {
            const auto offer = std::ranges::find(offers, inUse().value_or(""), &api::AcpAgentOffer::id);
            return offer == offers.end() ? Node() : paragraph(offer->unconfined.value_or(""), Ink::Warning);
        },
        60);
}

GRAFT_PLUGIN("tui-agents", apply)

} // namespace
} // namespace graft::tui
