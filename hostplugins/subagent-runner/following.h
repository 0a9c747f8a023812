#pragma once

#include "runs.h"

namespace graft::subagents {

/// For as long as `ctx` lives, passes Stop and the model down each tree, and progress and spending up.
void followRuns(const Context &ctx, const Runs &runs);

} // namespace graft::subagents
