#include "api/tree.h"
#include "loader/loader.h"
#include "remote/remote.h"

namespace graft {
namespace {

constexpr Milliseconds batchTime(100);

void apply(Context ctx, Loader &loader, Remote &remote)
{
    remote.handle<api::InspectTree>(ctx, [&loader](Nothing) { return loader.report(); });

    auto &batch = ctx.make<QTimer>();
    batch.setSingleShot(true);
    ctx.connect(&batch, &QTimer::timeout, [&remote] { remote.publish<api::TreeChanged>({}); });
    ctx.on<LoaderChange>([&batch] { batch.start(batchTime); });
}

GRAFT_PLUGIN("tree-remote", apply)

} // namespace
} // namespace graft
