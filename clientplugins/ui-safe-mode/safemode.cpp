#include "kernel/plugin.h"
#include "loader/launch.h"
#include "widgets/banner.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

void apply(const Context &ctx, Launch &launch, Slots &slots)
{
    if (!launch.isSafeMode)
        return;
    slots.fill<slot::Banner>(ctx, "safe-mode", [] {
        auto *banner = new Banner;
        banner->setNews(
            Tr::tr("Safe mode: only the plugins that ship with Graft run, and all of them do. Disable "
                   "or remove what is at fault under Plugins, and then start Graft again."));
        return banner;
    });
}

GRAFT_PLUGIN("ui-safe-mode", apply)

} // namespace
} // namespace graft
