#include "client/presence.h"

#include "api/attention.h"
#include "client/currentsession.h"

namespace graft {

std::function<void()> reportPresence(const Context &ctx, std::function<bool()> isUserHere)
{
    auto &connection = ctx.get<Connection>();
    auto &current = ctx.get<CurrentSession>();
    struct Told
    {
        api::Presence presence;
        /// The stream is open while this lives.
        std::unique_ptr<QObject> holder;
    };
    auto &told = ctx.make<Told>();
    auto tell = [ctx, &connection, &current, &told, isUserHere = std::move(isUserHere)] {
        const api::Presence now{current.id(), isUserHere()};
        if (std::exchange(told.presence, now) == now)
            return;
        // The one before ends only after this one has begun.
        const auto before = std::exchange(told.holder, std::make_unique<QObject>());
        const auto show = [&connection, now](Stop stop) {
            return connection.follow<api::ShowSession>([now] { return auto(now); }, [](Nothing) {},
                                                       std::move(stop));
        };
        spawnFor(ctx, told.holder.get(), "showing a session", show, logWarning);
    };
    ctx.connect(&current, &CurrentSession::opened, tell);
    tell();
    return tell;
}

} // namespace graft
