#pragma once

#include "api/goals.h"
#include "host/commands.h"

namespace graft {

/// Keeps an agent working towards an objective. `command-goal` loads the provider on first use.
class Goals
{
public:
    static constexpr std::string_view serviceName = "goals";
    virtual ~Goals() = default;

    /// Does what follows "/goal". Only the user's words may reach this, since they set the budget.
    virtual Task<CommandResult> command(AgentPtr agent, std::string args, Stop stop) = 0;
};

inline std::optional<api::Goal> goalOf(const Session &session)
{
    return session.latest<api::GoalChange>().value_or(api::GoalChange()).goal;
}

} // namespace graft
