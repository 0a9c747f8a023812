#include "authority.h"
#include "host/commands.h"
#include "host/paths.h"
#include "host/planmode.h"
#include "host/presets.h"

// What a session works under: its preset, its permissions, plan mode and its goal.
namespace graft::scriptagents {
namespace {

// To lift a limit is to answer for the user.
const api::Grants lifting{.approvals = true};

std::vector<Json> listPresets(const Borrowed<AgentPresets> &presets)
{
    std::vector<Json> found;
    for (const Path &root : {presets->shippedFolder(), presets->ownFolder()}) {
        std::vector<Path> folders = entriesIn(root);
        std::ranges::sort(folders);
        for (const Path &folder : folders) {
            const bool isShipped = root == presets->shippedFolder();
            const Path file = folder / AgentPresets::rowsFile;
            if (statusOf(file) && (isShipped || !statusOf(presets->shippedFolder() / folder.filename())))
                found.push_back(
                    {{"id", folder.filename()}, {"trust", isShipped ? "system" : "user"}, {"path", file}});
        }
    }
    return found;
}

void offerPresets(const Context &ctx, const Authority &authority)
{
    using Presets = Borrowed<AgentPresets>;
    ScriptOffer offer(ctx, "agentPresets", steering);
    offer.hasModule();
    const ScriptMemberOptions open{.needs = api::Grants()};
    offer.getter("defaultId", [ctx](const Stop &stop) { return Presets(ctx, stop)->defaultPreset(); }, open);
    offer.getter("authorable", [] { return false; }, open);
    offer.async("list", [ctx](const Stop &stop) { return listPresets(Presets(ctx, stop)); }, open);
    offer.async("read", [ctx](const std::string &name, const Stop &stop) {
        return Presets(ctx, stop)->read(name).rows;
    });
    offer.blocking("composedPreset", [&, ctx](std::string id, Stop stop) -> Task<std::string> {
        const AgentPtr agent = co_await authority.open(id, stop);
        co_return Presets(ctx, stop)->compositionOf(*agent).agentPreset;
    });
    offer.async("choose", [&, ctx](std::string id, std::string name, Stop stop) -> Task<> {
        const AgentPtr agent = co_await authority.open(id, stop);
        const Presets presets(ctx, stop);
        const auto chosen = agent->session().latest<api::PresetChoice>();
        if (!chosen || chosen->agentPreset != name)
            co_await presets->choose(agent, name, presets.stop());
    });
    offer.unsupported({"copy", "remove", "composeFrom", "serviceFor"});
    offer.publish();
}

void offerPermissions(const Context &ctx, const Authority &authority)
{
    ScriptOffer offer(ctx, "permissionPresets", steering);
    offer.hasModule();
    offer.getter("defaultPreset", [&] { return authority.policy.defaultPermissions().mode; },
                 {.needs = api::Grants()});
    offer.blocking(
        "set", [&](ScriptPtr script, std::string id, api::PermissionPreset preset, Stop stop) -> Task<> {
            if (preset > authority.ceiling())
                throw scriptError(
                    "NOT_GRANTED",
                    Error(Tr::tr("Only you can give a session more than the default permission.")));
            const AgentPtr agent = co_await authority.open(id, stop);
            if (preset > authority.policy.permissionsOf(*agent).mode)
                requireGrants(*script, lifting, "permissionPresets.set");
            agent->session().append(api::PermissionChoice{preset});
        });
    offer.unsupported({"selectFor"});
    offer.publish();
}

void offerPlanMode(const Context &ctx, const Authority &authority)
{
    ScriptOffer offer(ctx, "planMode", steering);
    offer.hasModule();
    offer.blocking("isActive", [&, ctx](std::string id, Stop stop) -> Task<bool> {
        const AgentPtr agent = co_await authority.open(id, stop);
        co_return Borrowed<PlanMode>(ctx, stop)->isActive(*agent);
    });
    offer.blocking("set", [&, ctx](ScriptPtr script, std::string id, bool isActive, Stop stop) -> Task<> {
        const AgentPtr agent = co_await authority.open(id, stop);
        if (!isActive) {
            requireGrants(*script, lifting, "planMode.set");
            authority.checkMayWake(*agent);
        }
        Borrowed<PlanMode>(ctx, stop)->set(*agent, isActive);
    });
    offer.publish();
}

void offerGoals(const Context &ctx, const Authority &authority)
{
    ScriptOffer offer(ctx, "goals", steering);
    offer.hasModule();
    // Answers with the message that starts a round, if one is due.
    offer.blocking(
        "command",
        [&, ctx](std::string id, std::string words, Stop stop) -> Task<std::optional<std::string>> {
            const AgentPtr agent = co_await authority.open(id, stop);
            if (words != "pause" && words != "clear")
                authority.checkMayWake(*agent);
            const Borrowed<Commands> commands(ctx, stop);
            const auto goal = co_await commands->find("goal", agent, commands.stop());
            if (!goal)
                throw scriptError("UNSUPPORTED", Error(Tr::tr("The service %1 is not loaded."), "goals"));
            co_return (co_await goal->run(agent, words, commands.stop())).prompt;
        });
    offer.unsupported({"edit", "complete", "block"});
    offer.publish();
}

} // namespace

void offerModes(const Context &ctx, const Authority &authority)
{
    offerPresets(ctx, authority);
    offerPermissions(ctx, authority);
    offerPlanMode(ctx, authority);
    offerGoals(ctx, authority);
}

} // namespace graft::scriptagents
