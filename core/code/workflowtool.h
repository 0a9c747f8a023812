#pragma once

#include "code/coderunner.h"
#include "host/subagents.h"

namespace graft {

struct WorkflowLimits
{
    /// The time for which a sub-agent runs does not count.
    int timeoutMs = 60'000;
    int memoryMiB = 256;
    int maxAgents = 200;
};

/// The tool `workflow`, for the activation of `ctx`, which must have injected Subagents and NodeRunner.
Tool workflowTool(const Context &ctx, WorkflowLimits limits);

} // namespace graft
