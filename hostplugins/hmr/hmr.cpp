#include "api/host.h"
#include "loader/problems.h"
#include "remote/remote.h"

// Applies edits of the patch files to the running host, and tells clients what is wrong with them.
namespace graft {
namespace {

void apply(Context ctx, Loader &loader, Remote &remote)
{
    reloadOnEdits(ctx, loader);
    const Condition changed;
    ctx.on<LoaderChange>([changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchProblems>(ctx, changed, [ctx, &loader] { return allProblems(ctx, loader); });
}

GRAFT_PLUGIN("hmr", apply)

} // namespace
} // namespace graft
