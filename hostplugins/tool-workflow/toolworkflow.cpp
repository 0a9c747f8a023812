#include "code/workflowtool.h"
#include "kernel/plugin.h"

namespace graft {
namespace {

void apply(Context ctx, WorkflowLimits limits, Tools &tools, Subagents &, NodeRunner &)
{
    tools.add(ctx, workflowTool(ctx, limits));
}

GRAFT_PLUGIN("tool-workflow", apply)

} // namespace
} // namespace graft
