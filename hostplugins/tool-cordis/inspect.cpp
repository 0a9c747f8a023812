#include "inspect.h"

#include "host/dynamicplugins.h"
#include "host/scripts.h"
#include "loader/loader.h"

namespace graft {
namespace {

const api::ToolSchema inspectSchema{
    "cordis_inspect",
    "Look at this Graft as it runs now: its services, events, window slots, tools, or the dynamic plugins.",
    R"({"type":"object","properties":{)"
    R"("what":{"type":"string","enum":["services","events","slots","tools","plugins"]},)"
    R"("name":{"type":"string","description":"A tool or pluginId, to see it in full"},)"
    R"("packageId":{"type":"string","description":"With a pluginId: the version; by default the latest"}},)"
    R"("required":["what"]})"};

struct Question
{
    enum class What { Services, Events, Slots, Tools, Plugins };

    What what = What::Services;
    std::string name;
    std::string packageId;
};

using Owners = std::map<std::string, std::set<std::string>>;

void collect(const std::vector<FiberReport> &fibers, std::string_view kind, Owners &owners)
{
    for (const FiberReport &fiber : fibers) {
        for (const std::string &effect : fiber.effects) {
            if (effect.starts_with(kind))
                owners[effect.substr(kind.size())].insert(fiber.name);
        }
        collect(fiber.children, kind, owners);
    }
}

/// A line for each effect whose label begins with `kind`, with the rows that have it.
std::string listEffects(const Context &ctx, std::string_view kind)
{
    Owners owners;
    collect(ctx.get<Loader>().report(), kind, owners);
    std::vector<std::string> lines;
    for (const auto &[name, rows] : owners)
        lines.push_back(fill("%1 (%2)", name, join(std::vector(rows.begin(), rows.end()), ", ")));
    return join(lines, "\n");
}

std::string describeTools(const Tools &tools, const Agent &agent, const std::string &name)
{
    std::vector<std::string> names;
    for (const Exposure exposure : {Exposure::Listed, Exposure::Unlisted}) {
        for (const api::ToolSchema &tool : tools.schemas(agent.scope(), exposure)) {
            if (tool.name == name)
                return fill("%1\n%2", tool.description, tool.parameters);
            names.push_back(tool.name);
        }
    }
    return (name.empty() ? "The tools are: " : "There is no such tool. The tools are: ") + join(names, ", ");
}

std::string lineOf(const api::DynamicPlugin &plugin)
{
    const api::DynamicVersion &latest = plugin.versions.back();
    return fill("%1 (latest %2, %3): %4. %5%6", plugin.pluginId, latest.packageId,
                plugin.running ? "running " + *plugin.running : "stopped", latest.name, latest.purpose,
                plugin.problem.empty() ? "" : "\nProblem: " + plugin.problem);
}

Task<std::string> describePlugins(Context ctx, Question question)
{
    constexpr size_t logBytes = 4000;
    auto &dynamic = ctx.get<DynamicPlugins>();
    const std::vector<api::DynamicPlugin> plugins = co_await dynamic.list();
    std::vector<std::string> lines;
    const auto plugin = std::ranges::find(plugins, question.name, &api::DynamicPlugin::pluginId);
    if (plugin == plugins.end()) {
        std::ranges::transform(plugins, std::back_inserter(lines), lineOf);
        co_return (question.name.empty() ? "" : "There is no such plugin.\n")
            + (lines.empty() ? "None is defined." : join(lines, "\n"));
    }
    const api::DynamicRef ref{question.name, question.packageId.empty() ? plugin->versions.back().packageId
                                                                        : question.packageId};
    const api::DynamicDefinition definition = co_await dynamic.read(ref);
    lines = {lineOf(*plugin),
             fill("Grants of %1: %2", ref.packageId, dumpJson(toJson(definition.version.grants))),
             api::listingOf(definition.code)};
    for (const api::ScriptStatus &status : ctx.get<Scripts>().list()) {
        for (const api::Refusal &refusal : status.refusals) {
            if (status.package == api::packageOf(ref))
                lines.push_back(fill("Its sandbox refused: %1", dumpJson(toJson(refusal))));
        }
    }
    lines.push_back(fill("Its log:\n%1", lastBytes(ctx.get<Scripts>().log(api::packageOf(ref)), logBytes)));
    co_return join(lines, "\n\n");
}

Task<std::string> answer(Context ctx, ToolCallPtr call, Stop stop)
{
    using enum Question::What;
    const auto question = call->as<Question>();
    switch (question.what) {
    case Services:
        co_return fill(
            "A host half can inject these, and client, timer and logger:\n%1\n\nA client half can inject slots, "
            "commands, themes, overlays, host, timer and logger.\n\nOnly native plugins can use the others:\n%2",
            listEffects(ctx, "script service "), listEffects(ctx, "service "));
    case Events:
        co_return "The events that rows listen to. A script gets only those that the skill lists.\n"
            + listEffects(ctx, "listener ");
    case Slots:
        co_return (co_await ctx.get<DynamicPlugins>().slotsOfWindow(stop))
            .value_or("No window is open, so a client half would show nowhere.");
    case Tools:
        co_return describeTools(ctx.get<graft::Tools>(), *call->agent, question.name);
    case Plugins:
        break;
    }
    co_return co_await describePlugins(ctx, question);
}

Task<ToolResult> inspect(Context ctx, ToolCallPtr call, Stop stop)
{
    co_return ToolResult::text(co_await answer(std::move(ctx), std::move(call), std::move(stop)));
}

} // namespace

Tool inspectTool(const Context &ctx)
{
    return {inspectSchema, true, std::bind_front(inspect, ctx)};
}

} // namespace graft
