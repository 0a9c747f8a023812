#include "api/attention.h"
#include "client/currentsession.h"
#include "kernel/plugin.h"
#include "widgets/overlay.h"

#include <QWindow>

// Tells the host which session this window shows, and whether the user is at it.
namespace graft {
namespace {

// A dialog of the window's counts.
bool isUserHere()
{
    const QWidget *active = QApplication::activeWindow();
    return active && (active->objectName() == mainWindowName || active->parentWidget());
}

void apply(Context ctx, Connection &connection, CurrentSession &current)
{
    struct Told
    {
        api::Presence presence;
        /// The stream is open while this lives.
        std::unique_ptr<QObject> holder;
    };
    auto &told = ctx.make<Told>();
    const auto tell = [ctx, &connection, &current, &told] {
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
    ctx.connect(qApp, &QGuiApplication::focusWindowChanged, tell);
    tell();
}

GRAFT_PLUGIN("ui-presence", apply)

} // namespace
} // namespace graft
