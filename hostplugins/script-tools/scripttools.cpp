#include "api/dynamic.h"
#include "exchange.h"
#include "host/scripts.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"

// Offers `tools` and its events to scripts.
namespace graft {
namespace {

struct Definition
{
    api::ToolSchema schema;
    std::optional<int> timeoutMs;
};

Task<ToolResult> execute(ScriptObject object, Milliseconds limit, ToolCallPtr call, Stop stop)
{
    const Json answer = co_await object.call("execute", describeCall(*call), std::move(stop), limit);
    co_return resultFrom(answer, {}, object, *call->agent);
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

void apply(Context ctx, ScriptBridges &bridges, Scripts &scripts, Tools &tools)
{
    bridges.accept(ctx, "tool", [&](const ScriptObject &object, const Json &params) -> ScriptRegistration {
        const auto [schema, timeoutMs] = fromJson<Definition>(params);
        checkParameters(schema);
        if (object.script->isTrial())
            checkNameIsFree(schema.name, *object.script, tools, scripts);
        const Milliseconds limit = timeoutMs > 0 ? Milliseconds(timeoutMs.value_or(0)) : longestScriptCall;
        return {{tools.add(object.ctx, {schema, false, std::bind_front(execute, object, limit)})},
                {{api::Contribution::Kind::Tool, schema.name, schema.description}}};
    });
    bridges.handle(ctx, "tools/schemas",
                   [&](const ScriptPtr &, const Json &, Stop) { return ready(toJson(tools.schemas({}))); });
    acceptListeners(ctx, bridges);
    bridges.offer(ctx, "tools");
}

} // namespace

GRAFT_PLUGIN("script-tools", apply)

} // namespace graft
