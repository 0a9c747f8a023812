#include "api/presetroster.h"
#include "bridge/reader.h"
#include "host/agenttypes.h"
#include "host/presets.h"
#include "host/providers.h"
#include "host/subagents.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

// One agent of another agent's package, as a type of sub-agent and as a preset.
namespace graft {
namespace {

// Only among the models of the provider that the user chose, which lists its newest first.
std::optional<api::ModelSelection> modelFor(const std::string &wanted, const Agent &child,
                                            Providers &providers)
{
    auto present = child.session().latest<api::ModelSelection>();
    if (!present)
        present = providers.defaultModel();
    if (wanted.empty() || !present)
        return std::nullopt;
    const auto fits = [&](const std::string &id) {
        return id == wanted || id.ends_with('/' + wanted) || id.contains(fill("claude-%1-", wanted));
    };
    if (fits(present->model))
        return std::nullopt;
    for (const api::ModelInfo &model : providers.describe(providers.find(present->provider)).models) {
        if (fits(model.id))
            return api::ModelSelection{present->provider, model.id};
    }
    return std::nullopt;
}

Task<> giveRole(SubagentRole role, std::string model, Providers *providers, AgentPtr child, SubagentRequest,
                Stop)
{
    if (const auto own = modelFor(model, *child, *providers)) {
        role.hasOwnModel = true;
        child->session().append(*own);
    }
    child->session().append(role);
    co_return;
}

std::string rowsOf(const SubagentRole &role)
{
    const Json voice{{"id", "voice"}, {"name", "persona"}, {"config", {{"text", role.prompt}}}};
    const Json tools{{"name", "tool-filter"}, {"config", toJson(role.tools)}};
    return fill("- %1\n- %2\n", dumpJson(voice), dumpJson(tools));
}

void apply(Context ctx, AgentPart part, Launch &launch, Subagents &subagents, AgentTypes &types,
           AgentPresets &presets, Providers &providers, Remote &remote)
{
    const PackageAtHand package(launch.profileFolder(), part.package, ctx.find<PackageOptions>());
    const MarkdownFile markdown = MarkdownFile::read(pathInPackage(package.root, part.file));
    const std::string description = lineFrom(markdown.fields["description"].toStdString(), 400);
    const SubagentRole role{filledIn(markdown.body.toStdString(), package.placeholders), part.tools, false,
                            part.name};
    subagents.providers.add(ctx, part.name, std::bind_front(giveRole, role, part.model, &providers));
    types.add(ctx, part.name, description);

    const auto announce = [&remote] { remote.publish<api::PresetsChanged>({}); };
    ctx.defer("news of a preset", announce);
    presets.supplied.add(ctx, part.name, {lineFrom(description, 120), rowsOf(role)});
    announce();
}

GRAFT_PLUGIN("part-agent", apply)

} // namespace
} // namespace graft
