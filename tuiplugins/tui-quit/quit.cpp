#include "client/currentsession.h"
#include "client/farewell.h"
#include "loader/launch.h"
#include "tuikit/slots.h"

#include <QDeadlineTimer>

namespace graft::tui {
namespace {

constexpr Milliseconds secondPress(1500);

Task<> quit(Context ctx, Stop stop)
{
    co_await sayFarewell(ctx, stop);
    ctx.emit<AppExit>(0);
}

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    const auto leave = [ctx] { ctx.spawn("quitting", std::bind_front(quit, ctx)); };
    // It undoes the most recent thing first, and quits only when pressed twice with nothing to undo.
    const auto interrupt = [ctx, leave, &current, &again = ctx.make<QDeadlineTimer>()] {
        if (!current.draft().empty())
            return current.replaceDraft({});
        if (!again.hasExpired())
            return leave();
        if (current.conversation().isRunning())
            current.stopTurn();
        again.setRemainingTime(secondPress);
        ctx.emit<Toast>(fill(Tr::tr("Press Ctrl+C again to quit.")), false);
    };
    slots.fill<slot::Actions>(ctx, "interrupt",
                              {Tr::tr("Clear the message, or stop the turn"), {}, "Ctrl+C", interrupt}, 90);
    slots.fill<slot::Actions>(ctx, "quit", {Tr::tr("Quit"), "quit", "Ctrl+D", leave}, 90);
}

GRAFT_PLUGIN("tui-quit", apply)

} // namespace
} // namespace graft::tui
