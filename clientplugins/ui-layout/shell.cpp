#include "shell.h"

#include "client/farewell.h"
#include "loader/loader.h"
#include "widgets/layouts.h"
#include "widgets/overlay.h"

#include <QScreen>

namespace graft {
namespace {

constexpr QSize largestFirstSize(1440, 900);
constexpr QSize smallestSize(720, 480);

Task<> quit(Context root, Stop stop)
{
    co_await sayFarewell(root, stop);
    root.emit<AppExit>(0);
}

// Rows also load again without the loader, when a service that they need restarts.
Task<> untilRowsLoaded(Context ctx, Stop stop)
{
    co_await ctx.get<Loader>().ready(stop);
    co_await ctx.fiber().treeSettled(stop);
}

class Shell : public QWidget
{
public:
    Shell(Context root, const QByteArray &geometry)
        : m_root(std::move(root))
    {
        giveTo(m_root, this);
        setObjectName(mainWindowName);
        setLayout(row({}));
        setMinimumSize(smallestSize);
        const QRect room = screen()->availableGeometry();
        QRect first({}, largestFirstSize.boundedTo(room.size()));
        first.moveCenter(room.center());
        if (!restoreGeometry(geometry))
            setGeometry(first);
    }

    void awaitSuccessor()
    {
        m_root.spawn("awaiting a layout", [root = m_root, self = QPointer(this)](Stop stop) -> Task<> {
            co_await untilRowsLoaded(root, stop);
            if (self && self->layout()->count() == 0)
                delete self;
        });
    }

protected:
    void closeEvent(QCloseEvent *) override { m_root.spawn("quitting", std::bind_front(quit, m_root)); }

private:
    Context m_root;
};

Shell &findOrMakeShell(const Context &ctx, const QByteArray &geometry)
{
    for (QWidget *widget : QApplication::topLevelWidgets()) {
        if (auto *shell = dynamic_cast<Shell *>(widget))
            return *shell;
    }
    return *new Shell(ctx.providerOf<Launch>(), geometry);
}

} // namespace

QWidget &mountInWindow(const Context &ctx, QWidget *content, const QByteArray &firstGeometry)
{
    Shell &shell = findOrMakeShell(ctx, firstGeometry);
    content->hide();
    shell.layout()->addWidget(content);
    giveTo(ctx, content);
    ctx.defer("window", [&shell] { shell.awaitSuccessor(); });

    // At the start of the unloading, when the other rows' widgets are still there to be seen.
    const auto freeze = [&shell] { shell.setUpdatesEnabled(false); };
    ctx.make<std::stop_callback<std::function<void()>>>(ctx.stop(), freeze);

    // Shown whole, so that the first key finds the widget that it is meant for.
    ctx.spawn("showing", [ctx, &shell, content](Stop stop) -> Task<> {
        co_await untilRowsLoaded(ctx, stop);
        content->show();
        shell.setUpdatesEnabled(true);
        // Qt drops a repaint that falls due while updates are off, and then takes it to be still on its way.
        QCoreApplication::postEvent(&shell, new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
        shell.show();
    });
    return shell;
}

} // namespace graft
