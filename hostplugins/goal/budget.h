#pragma once

#include "api/goals.h"

namespace graft {

/// Takes options such as "--rounds 5" from the start of the text, and returns the budget with those in it.
/// Throws for one that is unknown or has no usable value.
api::GoalBudget takeBudget(std::string_view &text, api::GoalBudget budget);

/// Which limit is reached, as a sentence; empty if none is. The last round may run to its end, so rounds
/// count only `betweenRounds`.
std::string whyExhausted(const api::GoalBudget &budget, const api::GoalProgress &spent, bool betweenRounds);

} // namespace graft
