#include "host/goals.h"
#include "loader/ondemand.h"

namespace graft {
namespace {

Task<CommandResult> forward(OnDemand<Goals> *goals, AgentPtr agent, std::string args, Stop stop)
{
    return goals->call(&Goals::command, std::move(stop), std::move(agent), std::move(args));
}

// Whatever drives a goal holds its agent, so nothing drives that of a new one.
void pauseAbandoned(const AgentPtr &agent)
{
    if (auto goal = goalOf(agent->session()); goal && goal->phase == api::GoalPhase::Active) {
        goal->phase = api::GoalPhase::Paused;
        agent->session().append(api::GoalChange{std::move(goal)});
    }
}

void apply(Context ctx, Commands &commands)
{
    commands.add(ctx, {{"goal", fill(Tr::tr("Keep working until an objective is met")),
                        fill(Tr::tr("[--rounds N] [--cost USD] [--time 1h] objective"))},
                       std::bind_front(forward, &ctx.make<OnDemand<Goals>>(ctx, "goal"))});
    ctx.on<AgentCreated>(pauseAbandoned);
}

GRAFT_PLUGIN("command-goal", apply)

} // namespace
} // namespace graft
