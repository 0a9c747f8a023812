#include "host/fs.h"
#include "host/scriptservice.h"
#include "kernel/plugin.h"

// The services that run wholly in a script's process, so that its sandbox is what bounds them.
namespace graft {
namespace {

using Workspace = api::Grants::Workspace;

void apply(const Context &ctx, ScriptBridges &bridges)
{
    ScriptOffer files(ctx, "fs", {.workspace = Workspace::Read});
    files.hasModule();
    files.event("fs/observed", [](const ScriptObject &object, const Json &) -> ScriptRegistration {
        return {{object.ctx.on<FsObserved>([object](const AgentPtr &agent, const Path &path, FileVersion) {
            object.tell("listen", {{"path", path}, {"agent", describeForScript(*agent)}});
        })}};
    });
    files.publish();

    const api::Grants forCommands{.workspace = Workspace::Write, .programs = true};
    bridges.declare(ctx, {.name = "shell", .needs = forCommands, .hasModule = true});
    ScriptOffer programs(ctx, "subprocess", forCommands);
    programs.hasModule();
    programs.unsupported({"spawnTerminal"});
    programs.publish();

    ScriptOffer policy(ctx, "sandboxPolicy");
    policy.hasModule();
    policy.getter("defaultMode", [](const ScriptPtr &script) {
        return std::string(script->grants().workspace == Workspace::Write ? "workspace-write" : "read-only");
    });
    policy.publish();

    for (const char *name : {"storage", "storageDomain", "launchEnvironment"})
        bridges.offer(ctx, name);
}

} // namespace

GRAFT_PLUGIN("script-service-local", apply)

} // namespace graft
