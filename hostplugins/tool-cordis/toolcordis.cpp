#include "api/packages.h"
#include "host/approval.h"
#include "host/dynamicplugins.h"
#include "host/sandboxpolicy.h"
#include "host/scripts.h"
#include "host/skills.h"
#include "inspect.h"
#include "loader/catalog.h"
#include "loader/loader.h"

// Creator mode: the tools with which an agent writes and runs plugins for the Graft that it runs in.
namespace graft {
namespace {

const api::ToolSchema defineSchema{
    "cordis_define",
    "Store a new version of a dynamic plugin for this Graft, after checking its syntax. Nothing runs until cordis_run. "
    "Load the skill graft-plugins first. A version is whole: give both halves and all grants each time.",
    R"({"type":"object","properties":{"plugin":{"type":"object","properties":{)"
    R"("kind":{"type":"string","enum":["new","existing"]},)"
    R"("idPrefix":{"type":"string","description":"For a new one: its id, such as build-monitor"},)"
    R"("pluginId":{"type":"string","description":"For an existing one"}},"required":["kind"]},)"
    R"("name":{"type":"string","description":"A short title"},)"
    R"("purpose":{"type":"string","description":"One sentence for the user"},)"
    R"("code":{"type":"object","description":"One ES module a half; at least one","properties":{)"
    R"("host":{"type":"string"},"client":{"type":"string"}},"additionalProperties":false},)"
    R"("grants":{"type":"object","properties":{"network":{"type":"boolean"},)"
    R"("workspace":{"type":"string","enum":["none","read","write"]},"programs":{"type":"boolean"},)"
    R"("sessions":{"type":"boolean"},"models":{"type":"boolean"},"agents":{"type":"boolean"},)"
    R"("readPaths":{"type":"array","items":{"type":"string"}},"writePaths":{"type":"array","items":{"type":"string"}},)"
    R"("credentials":{"type":"array","items":{"type":"string"}}},"additionalProperties":false}},)"
    R"("required":["plugin","name","purpose","code"]})"};

const api::ToolSchema runSchema{
    "cordis_run",
    "Ask the user to run a version of a dynamic plugin, in place of any other, and wait until it has loaded. "
    "If it fails you get the error, and the version that ran before goes on.",
    R"({"type":"object","properties":{"pluginId":{"type":"string"},"packageId":{"type":"string"}},)"
    R"("required":["pluginId","packageId"]})"};

const std::string onlyPluginId =
    R"({"type":"object","properties":{"pluginId":{"type":"string"}},"required":["pluginId"]})";
const api::ToolSchema stopSchema{
    "cordis_stop",
    "Stop a dynamic plugin, which takes back all that it added and deletes its HOME. Its versions stay.",
    onlyPluginId};
const api::ToolSchema undefineSchema{"cordis_undefine",
                                     "Stop a dynamic plugin and delete all of its versions.", onlyPluginId};

struct Definition
{
    struct
    {
        std::string kind;
        std::string idPrefix;
        std::string pluginId;
    } plugin;
    std::string name;
    std::string purpose;
    api::DynamicCode code;
    api::Grants grants;
};

std::string oneLine(const std::string &text, size_t maxBytes)
{
    return std::string(firstBytes(qs(text).simplified().toStdString(), maxBytes));
}

Task<ToolResult> define(Context ctx, ToolCallPtr call, Stop stop)
{
    const auto given = call->as<Definition>();
    const bool isNew = given.plugin.kind == "new";
    const std::string pluginId = isNew ? given.plugin.idPrefix : given.plugin.pluginId;
    if (pluginId.empty())
        throw Error("Give plugin.%1.", isNew ? "idPrefix" : "pluginId");
    if (trimmed(given.code.host).empty() && trimmed(given.code.client).empty())
        throw Error("Give code.host, code.client or both.");
    const api::DynamicVersion version{{}, oneLine(given.name, 80), oneLine(given.purpose, 300), given.grants};
    const api::DynamicRef ref = co_await ctx.get<DynamicPlugins>().define(
        {pluginId, isNew, call->agent->id(), version, given.code}, stop);
    co_return ToolResult::text(
        fill("Defined pluginId %1, packageId %2. It is not running yet.", ref.pluginId, ref.packageId),
        toJson(ref));
}

// With full access the agent could as well edit the profile itself.
Task<> askUser(Context ctx, ToolCallPtr call, api::ApprovalAsked request, Stop stop)
{
    const PolicyPtr policy = ctx.get<SandboxPolicy>().policyOf(call->agent);
    policy->checkMayAskToWrite();
    if (policy->permissions.preset() == api::PermissionPreset::DangerFullAccess)
        co_return;
    request.toolName = call->name;
    request.callId = call->id;
    co_await ctx.get<Approval>().require(call->agent, std::move(request), std::move(stop));
}

std::string noteOn(const api::DynamicDefinition &definition, const api::TrialReport &trial)
{
    std::vector<std::string> lines;
    for (const api::ReviewSection &section : api::describe(
             api::PackageReview{.trial = trial, .grants = definition.version.grants, .hasScripts = true}))
        lines.push_back(fill(Tr::tr("%1: %2"), section.title.toStdString(), join(section.lines, "; ")));
    return join(lines, "\n");
}

Task<ToolResult> run(Context ctx, ToolCallPtr call, Stop stop)
{
    auto &dynamic = ctx.get<DynamicPlugins>();
    const auto ref = call->as<api::DynamicRef>();
    const api::DynamicDefinition definition = co_await dynamic.read(ref);
    const auto failure = [&](const std::string &problem) {
        return ToolResult::error(
            fill("It did not load. Define a new version of %1 that mends this:\n%2", ref.pluginId, problem));
    };
    // The user is not asked about code that cannot load, unless a grant may be all that it lacks.
    const api::TrialReport trial = co_await dynamic.tryOut(ref, stop);
    if (!trial.problem.empty() && (trial.refusals.empty() || definition.version.grants == api::Grants()))
        co_return failure(trial.problem);

    co_await askUser(ctx, call,
                     {.need = api::Need::Plugin,
                      .subject = api::listingOf(definition.code),
                      .reason = fill("%1 (%2): %3", definition.version.name, api::packageOf(ref),
                                     definition.version.purpose),
                      .note = noteOn(definition, trial)},
                     stop);
    try {
        const bool isWhole = co_await dynamic.run(ref, stop);
        co_return ToolResult::text(
            isWhole ? "It is running."
                    : "It is running. No window is open, so its client half waits for one.",
            toJson(ref));
    } catch (const Error &error) {
        co_return failure(error.what());
    }
}

bool isGuarding(Scripts &scripts, const api::DynamicPlugin &plugin)
{
    return plugin.running && std::ranges::any_of(scripts.list(), [&](const api::ScriptStatus &status) {
               return status.package == api::packageOf(api::DynamicRef{plugin.pluginId, *plugin.running})
                      && std::ranges::count(status.contributions, api::Contribution::Kind::Guard,
                                            &api::Contribution::kind)
                             > 0;
           });
}

// A guard, and what another session made, are the user's to give up.
Task<std::string> ownedPlugin(Context ctx, ToolCallPtr call, Stop stop)
{
    const std::string pluginId = call->as<api::DynamicRef>().pluginId;
    const std::vector<api::DynamicPlugin> plugins = co_await ctx.get<DynamicPlugins>().list();
    const auto plugin = std::ranges::find(plugins, pluginId, &api::DynamicPlugin::pluginId);
    if (plugin == plugins.end())
        throw Error("There is no dynamic plugin %1.", pluginId);
    if (isGuarding(ctx.get<Scripts>(), *plugin))
        co_await askUser(ctx, call,
                         {.subject = pluginId, .note = fill(Tr::tr("This plugin guards the agent's calls."))},
                         stop);
    else if (plugin->sessionId != call->agent->id())
        co_await askUser(ctx, call,
                         {.subject = pluginId, .note = fill(Tr::tr("Another session made this plugin."))},
                         stop);
    co_return pluginId;
}

Task<ToolResult> halt(Context ctx, ToolCallPtr call, Stop stop)
{
    co_await ctx.get<DynamicPlugins>().halt(co_await ownedPlugin(ctx, call, stop), stop);
    co_return ToolResult::text("It is stopped.");
}

Task<ToolResult> undefine(Context ctx, ToolCallPtr call, Stop stop)
{
    co_await ctx.get<DynamicPlugins>().remove(co_await ownedPlugin(ctx, call, stop), stop);
    co_return ToolResult::text("It is deleted.");
}

Task<SkillCatalog> listSkill(const Path &, const Stop &)
{
    const auto read = [](const char *file) {
        return readTextFile(fill(":/creator/%1", file), 1 << 20).value_or("");
    };
    std::vector<std::string> pages;
    for (const char *page :
         {"hostplugins/tool-cordis/skill.md", "docs/script-plugins.md", "docs/client-plugins.md"})
        pages.push_back(read(page));
    for (const char *example : {"examples/greet/index.js", "examples/guard/index.js"})
        pages.push_back(graft::fill("## %1\n\n```js\n%2```\n", example, read(example)));
    const api::SkillInfo info{
        .name = "graft-plugins",
        .description =
            "How to add tools, commands and panels to this Graft with cordis_define and cordis_run.",
        .source = "tool-cordis"};
    return ready(SkillCatalog{{{info, join(pages, "\n")}}});
}

void offerTools(Context ctx, Tools &tools, Skills &skills, DynamicPlugins &, Scripts &, Approval &,
                SandboxPolicy &, Loader &)
{
    tools.add(ctx, inspectTool(ctx));
    tools.add(ctx, {defineSchema, false, std::bind_front(define, ctx)});
    tools.add(ctx, {runSchema, false, std::bind_front(run, ctx)});
    tools.add(ctx, {stopSchema, false, std::bind_front(halt, ctx)});
    tools.add(ctx, {undefineSchema, false, std::bind_front(undefine, ctx)});
    skills.addProvider(ctx, {"tool-cordis", 0, listSkill});
}

// The window's host has the runner as a row, so that it lists the plugins in any session. Elsewhere only this
// preset pays for it.
void apply(Context ctx, Launch &launch)
{
    const Context inner =
        launch.surface == Launch().surface ? ctx : ctx.isolate(std::string(DynamicPlugins::serviceName));
    if (launch.surface != Launch().surface)
        inner.mount(shippedPlugin("cordis-host-runner"));
    inner.mount(makePlugin("tool-cordis", offerTools));
}

GRAFT_PLUGIN("tool-cordis", apply)

} // namespace
} // namespace graft
