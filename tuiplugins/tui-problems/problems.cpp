#include "loader/problems.h"
#include "api/host.h"
#include "client/currentsession.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "tuikit/slots.h"

// Follows edits of the profile, and says what is wrong in either tree or with the link between them.
namespace graft::tui {
namespace {

void apply(Context ctx, Loader &loader, Slots &slots, Connection &connection, SessionList &sessions,
           CurrentSession &current)
{
    reloadOnEdits(ctx, loader);
    slots.fill<slot::Actions>(ctx, "reload",
                              {Tr::tr("Reload the interface"), {}, {}, [&] { loader.restart(); }}, 85);
    auto &own = ctx.make<std::vector<std::string>>(allProblems(ctx, loader));
    auto &hosts = ctx.make<std::vector<std::string>>();
    ctx.on<LoaderChange>([ctx, &own, &loader] {
        own = allProblems(ctx, loader);
        ctx.emit<Redraw>();
    });
    connection.watch<api::WatchProblems>(ctx, [ctx, &hosts](std::vector<std::string> now) {
        hosts = std::move(now);
        ctx.emit<Redraw>();
    });
    slots.fill<slot::Banner>(ctx, "problems", [&] {
        const api::SessionInfo *info = sessions.find(current.id());
        return Node{Scroll{0.25},
                    {column({paragraph(connection.problem(), Ink::Warning),
                             paragraph(sessions.problem(), Ink::Warning),
                             paragraph(info ? info->problem.value_or("") : "", Ink::Warning),
                             paragraph(summaryOfProblems(own, hosts), Ink::Warning)})}};
    });
}

GRAFT_PLUGIN("tui-problems", apply)

} // namespace
} // namespace graft::tui
