#include "host/commands.h"
#include "host/scripts.h"
#include "host/scriptservice.h"
#include "kernel/registry.h"

// Offers `commands` to scripts.
namespace graft {
namespace {

constexpr Milliseconds longestCommand(600'000);

Task<CommandResult> runHandler(ScriptObject object, AgentPtr agent, std::string args, Stop stop)
{
    const Json invocation{{"agent", describeForScript(*agent)}, {"commandId", api::newId()}, {"args", args}};
    co_return {
        fromJson<std::string>(co_await object.call("run", invocation, std::move(stop), longestCommand))};
}

void apply(Context ctx, ScriptBridges &bridges, Scripts &scripts, Commands &commands)
{
    auto &own = ctx.make<Registry<Command>>("script command");
    bridges.accept(ctx, "command", [&](const ScriptObject &object, const Json &params) -> ScriptRegistration {
        const Command command{fromJson<api::CommandInfo>(params), std::bind_front(runHandler, object)};
        return {{commands.add(object.ctx, command), own.add(object.ctx, command.info.name, command)},
                {{api::Contribution::Kind::Command, command.info.name, command.info.description}}};
    });
    // For a command that is typed while its script is still starting.
    commands.addSource(ctx, "scripts", [&](Path, ScopePtr scope, Stop stop) -> Task<std::vector<Command>> {
        co_await scripts.ready(stop);
        std::vector<Command> found;
        for (const auto &entry : own.list(scope))
            found.push_back(entry->value);
        co_return found;
    });
    ScriptOffer offer(ctx, "commands");
    offer.hasModule();
    offer.unsupported({"list", "find", "execute"});
    offer.publish();
}

} // namespace

GRAFT_PLUGIN("script-commands", apply)

} // namespace graft
