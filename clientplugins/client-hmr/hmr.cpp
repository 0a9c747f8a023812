#include "api/host.h"
#include "client/bursts.h"
#include "client/lifetime.h"
#include "client/wording.h"
#include "loader/problems.h"
#include "widgets/banner.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

using ProblemsChange = Emit<"client-hmr/problems">;

void apply(Context ctx, Loader &loader, Slots &slots, Connection &connection)
{
    reloadOnEdits(ctx, loader);
    slots.fill<slot::Actions>(
        ctx, "reload",
        {Tr::tr("Reload the window"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, [&] { loader.restart(); }});

    struct Problems
    {
        std::vector<std::string> client;
        std::vector<std::string> host;
    };
    auto &problems = ctx.make<Problems>();
    onBurstOf<LoaderChange>(ctx, [ctx, &loader, &problems] {
        problems.client = allProblems(ctx, loader);
        ctx.emit<ProblemsChange>();
    });
    connection.watch<api::WatchProblems>(ctx, [ctx, &problems](std::vector<std::string> current) {
        problems.host = std::move(current);
        ctx.emit<ProblemsChange>();
    });
    slots.fill<slot::Banner>(ctx, "problems", [ctx, &problems] {
        auto *banner = new Banner;
        const auto refresh = [banner, &problems] {
            banner->setNews(summaryOfProblems(problems.client, problems.host));
        };
        listen<ProblemsChange>(ctx, banner, refresh);
        refresh();
        return banner;
    });
}

GRAFT_PLUGIN("client-hmr", apply)

} // namespace
} // namespace graft
