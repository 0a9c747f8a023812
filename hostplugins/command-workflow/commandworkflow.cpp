#include "host/savedworkflows.h"
#include "loader/ondemand.h"

// Each saved workflow is a command of its name. What reads and runs them loads when a command is first
// sought.
namespace graft {
namespace {

Task<std::vector<Command>> commandsOf(OnDemand<SavedWorkflows> *saved, Path cwd, ScopePtr scope, Stop stop)
{
    try {
        co_return co_await saved->call(&SavedWorkflows::commands, stop, std::move(cwd), std::move(scope));
    } catch (const Error &) {
        // A profile without sub-agents or scripts has no workflows, and still has its other commands.
        co_return {};
    }
}

void apply(Context ctx, Commands &commands)
{
    auto &saved = ctx.make<OnDemand<SavedWorkflows>>(ctx, "saved-workflows");
    commands.addSource(ctx, "workflows", std::bind_front(commandsOf, &saved));
}

GRAFT_PLUGIN("command-workflow", apply)

} // namespace
} // namespace graft
