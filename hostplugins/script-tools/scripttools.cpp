#include "api/dynamic.h"
#include "exchange.h"
#include "host/scriptcontent.h"
#include "host/scripts.h"
#include "host/scriptservice.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"

// Offers `tools` and its events to scripts.
namespace graft {
namespace {

struct Definition
{
    api::ToolSchema schema;
    std::optional<int> timeoutMs;
    bool canBeConcurrent = false;
};

struct Restriction
{
    bool admits(const std::string &name) const
    {
        return (!allow || std::ranges::count(*allow, name) > 0) && std::ranges::count(deny, name) == 0;
    }

    std::optional<std::vector<std::string>> allow;
    std::vector<std::string> deny;
};

// Graft takes no checkpoint before a safe call, so a script's word counts only if its grants bear it out.
bool canChangeFiles(const api::Grants &grants)
{
    return grants.workspace == api::Grants::Workspace::Write || !grants.writePaths.empty() || grants.agents;
}

Task<ToolResult> execute(Context bridge, ScriptObject object, Milliseconds limit, ToolCallPtr call, Stop stop)
{
    Json answer = co_await object.call("execute", describeCall(*call), stop, limit);
    ToolResult checked;
    try {
        const Work work(bridge, "checking images", stop);
        checked.content = co_await withCheckedImages(
            &bridge.get<Subprocess>(), fromJson<std::vector<api::ResultBlock>>(answer["content"]),
            work.stop());
        answer["content"] = toJson(checked.content);
        std::erase_if(checked.content, [](const auto &block) { return std::holds_alternative<Json>(block); });
    } catch (const Error &error) {
        object.script->note(
            fill(Tr::tr("The images from the tool %1 are left out: %2"), call->name, error.what()));
    }
    co_return resultFrom(answer, std::move(checked), object, *call->agent);
}

// Providers refuse a whole request for one tool that takes anything but an object.
void checkParameters(const api::ToolSchema &schema)
{
    if (valueAt(parseJson(schema.parameters), {"type"}) != "object")
        throw Error(Tr::tr("the parameters of the tool %1 must be a JSON Schema of the type \"object\""),
                    schema.name);
}

// A trial's own scope would shadow the tool that it will clash with once installed.
void checkNameIsFree(const std::string &name, const Script &script, const Tools &tools, Scripts &scripts)
{
    for (const api::ScriptStatus &status : scripts.list()) {
        if (api::withoutVersion(status.package) == api::withoutVersion(script.package())
            && std::ranges::count(status.contributions, name, &api::Contribution::name) > 0)
            return;
    }
    if (std::ranges::count(tools.schemas({}), name, &api::ToolSchema::name) > 0)
        throw Error(Tr::tr("another plugin already has a tool named \"%1\""), name);
}

void apply(Context ctx, ScriptBridges &bridges, Scripts &scripts, Tools &tools, Subprocess &)
{
    bridges.accept(
        ctx, "tool", [&, ctx](const ScriptObject &object, const Json &params) -> ScriptRegistration {
            const auto [schema, timeoutMs, canBeConcurrent] = fromJson<Definition>(params);
            checkParameters(schema);
            if (object.script->isTrial())
                checkNameIsFree(schema.name, *object.script, tools, scripts);
            const Milliseconds limit =
                timeoutMs > 0 ? Milliseconds(timeoutMs.value_or(0)) : longestScriptCall;
            return {
                {tools.add(object.ctx, {schema, canBeConcurrent && !canChangeFiles(object.script->grants()),
                                        std::bind_front(execute, ctx, object, limit)})},
                {{api::Contribution::Kind::Tool, schema.name, schema.description}}};
        });
    bridges.accept(
        ctx, "restriction", [&](const ScriptObject &object, const Json &params) -> ScriptRegistration {
            if (!object.ctx.scope())
                throw Error(Tr::tr("tools can be restricted only for an agent or a preset"));
            return {{tools.restrict(object.ctx,
                                    std::bind_front(&Restriction::admits, fromJson<Restriction>(params)))}};
        });
    bridges.handle(ctx, "tools/schemas",
                   [&](const ScriptPtr &, const Json &, Stop) { return ready(toJson(tools.schemas({}))); });
    acceptListeners(ctx, bridges);
    ScriptOffer offer(ctx, "tools");
    offer.hasModule();
    offer.unsupported({"execute", "executionMode", "presentAs"});
    offer.publish();
}

} // namespace

GRAFT_PLUGIN("script-tools", apply)

} // namespace graft
