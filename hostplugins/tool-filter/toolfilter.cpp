#include "host/toolfilter.h"
#include "host/tools.h"
#include "kernel/plugin.h"

// Narrows the tools of the scope that its row is in.
namespace graft {
namespace {

void apply(Context ctx, ToolFilter filter, Tools &tools)
{
    tools.restrict(ctx, std::move(filter));
}

GRAFT_PLUGIN("tool-filter", apply)

} // namespace
} // namespace graft
