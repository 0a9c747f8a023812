#include "client/visit.h"

#include "client/currentsession.h"
#include "kernel/fiber.h"

namespace graft {

void visitSession(const Context &ctx, Destination session, std::function<void()> then)
{
    auto &machines = ctx.get<Machines>();
    const auto isThere = [&machines, name = session.machine] {
        return machines.present().address.name == name;
    };
    const auto isOpen = [ctx, isThere, id = session.sessionId] {
        const CurrentSession *current = ctx.find<CurrentSession>();
        return isThere() && current && current->id() == id;
    };
    const bool staysThere = isThere();
    if (!isOpen())
        machines.open(std::move(session));
    if (staysThere)
        return then();
    ctx.spawn("visiting a session", [ctx, isOpen, then = std::move(then)](Stop stop) -> Task<> {
        co_await nextTurn();
        co_await ctx.fiber().treeSettled(stop);
        if (isOpen())
            then();
    });
}

} // namespace graft
