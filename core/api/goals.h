#pragma once

#include "kernel/json.h"

// A session's goal. The command /goal starts and steers it.
namespace graft::api {

/// Exhausted means that its budget has run out.
enum class GoalPhase { Active, Paused, Blocked, Exhausted, Complete };

struct GoalBudget
{
    /// A round is a turn that the goal starts.
    int rounds = 20;
    /// In US dollars.
    std::optional<double> cost;
    std::optional<int64_t> tokens;
    std::optional<int64_t> milliseconds;
};

struct Goal
{
    std::string objective;
    /// A goal that is Active in the log of a host that died, or of a fork, is in truth paused.
    GoalPhase phase = GoalPhase::Active;
    GoalBudget budget;
    /// For the user: why it is Blocked or Exhausted.
    std::string reason;
};

struct GoalChange
{
    static constexpr std::string_view type = "goal/change";
    /// Absent once it is cleared.
    std::optional<Goal> goal;
};

/// What the goal has used of its budget, with its sub-agents.
struct GoalProgress
{
    static constexpr std::string_view type = "goal/progress";
    int rounds = 0;
    double cost = 0;
    int64_t tokens = 0;
    int64_t milliseconds = 0;
};

} // namespace graft::api
