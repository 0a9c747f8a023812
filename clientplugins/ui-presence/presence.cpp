#include "client/presence.h"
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

void apply(Context ctx, Connection &, CurrentSession &)
{
    const auto tell = reportPresence(ctx, isUserHere);
    ctx.connect(qApp, &QGuiApplication::focusWindowChanged, tell);
}

GRAFT_PLUGIN("ui-presence", apply)

} // namespace
} // namespace graft
