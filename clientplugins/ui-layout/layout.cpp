#include "client/lifetime.h"
#include "loader/loader.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/overlay.h"
#include "widgets/windowslots.h"

#include <QAction>
#include <QCloseEvent>
#include <QScreen>

namespace graft {
namespace {

constexpr QSize largestFirstSize(1440, 900);
constexpr QSize smallestSize(720, 480);
constexpr int sidebarWidth = 256;
constexpr int narrowSidebarWidth = 220;
constexpr int detailsWidth = 320;
constexpr int widthWithDetails = 1180;
constexpr Milliseconds quitLimit(1000);

Task<> quit(Context ctx, Stop stop)
{
    const Timeout timeout(quitLimit, stop);
    try {
        co_await ctx.parallel<BeforeQuit>(timeout.stop());
    } catch (const std::exception &) {
        // Whatever failed to say goodbye, the user still wants to leave.
    }
    ctx.emit<AppExit>(0);
}

class Window : public QWidget
{
public:
    Window(Context ctx, Slots &slots)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
        , m_sidebar(Outlet::of<slot::Sidebar>(slots))
    {
        auto *strip = new TabStrip;
        strip->setAccessibleName(Tr::tr("Side panel"));
        m_tabs = TabOutlet::of<slot::Details>(slots, strip);
        auto *header =
            holding(row({strip, stretch}, 0, {11, 0, 11, 0}), new Panel(Ink::Side, Qt::BottomEdge));
        m_details = holding(column({header, {m_tabs, 1}, Outlet::of<slot::DetailsFooter>(slots)}, 0),
                            new Panel(Ink::Side));
        m_details->setFixedWidth(detailsWidth);

        QWidget *work = holding(row({{Outlet::of<slot::Center>(slots), 1}, m_details}, 0));
        setLayout(row(
            {m_sidebar,
             {column({Outlet::of<slot::Banner>(slots), {Outlet::covering<slot::Page>(slots, work), 1}}, 0),
              1}},
            0));
        setMinimumSize(smallestSize);
        setObjectName(mainWindowName);

        connect(m_tabs, &TabOutlet::tabsChanged, this, &Window::fitPanels);
        slots.declare<slot::Sidebar>(this, [this] { fitPanels(); });
        slots.declare<slot::Actions>(this, [this] { drawActions(); });
        slots.declare<slot::WindowTitle>(this, [this] { drawTitle(); });
    }

protected:
    void resizeEvent(QResizeEvent *) override { fitPanels(); }
    void closeEvent(QCloseEvent *) override { m_ctx.spawn("quitting", std::bind_front(quit, m_ctx)); }

private:
    void fitPanels()
    {
        const bool isWide = width() >= widthWithDetails;
        m_sidebar->setFixedWidth(m_slots.list<slot::Sidebar>().empty() ? 0
                                 : isWide                              ? sidebarWidth
                                                                       : narrowSidebarWidth);
        m_details->setVisible(isWide && m_tabs->tabCount() > 0);
    }

    void drawActions()
    {
        qDeleteAll(actions());
        for (const Contribution &entry : m_slots.list<slot::Actions>()) {
            const slot::Action &action = valueOf<slot::Actions>(entry);
            addAction(action.text, action.shortcut, this, [entry] {
                const slot::Action &chosen = valueOf<slot::Actions>(entry);
                attempt(entry, [&] {
                    if (entry->owner.isLive() && (!chosen.isAvailable || chosen.isAvailable()))
                        chosen.run();
                });
            });
        }
    }

    void drawTitle()
    {
        QString title;
        for (const Contribution &entry : m_slots.list<slot::WindowTitle>())
            attempt(entry, [&] { title = valueOf<slot::WindowTitle>(entry)(); });
        setWindowTitle(title.isEmpty() ? "Graft" : title + " — Graft");
    }

    Context m_ctx;
    Slots &m_slots;
    QWidget *m_sidebar;
    QWidget *m_details;
    TabOutlet *m_tabs;
};

void apply(Context ctx, Launch &launch, Loader &loader, Slots &slots)
{
    Theme::current().apply();
    auto &window = ctx.make<Window>(ctx, slots);
    slots.fill<slot::Actions>(ctx, "quit", {Tr::tr("Quit"), Qt::CTRL | Qt::Key_Q, [&] { window.close(); }});

    Json &geometry = launch.handover["ui-layout"];
    const QRect screen = window.screen()->availableGeometry();
    QRect first({}, largestFirstSize.boundedTo(screen.size()));
    first.moveCenter(screen.center());
    window.setGeometry(first);
    if (geometry.is_string())
        window.restoreGeometry(QByteArray::fromBase64(geometry.get<std::string>().c_str()));
    ctx.defer("handover", [&] { geometry = window.saveGeometry().toBase64().toStdString(); });

    // Shown whole, so that the first key finds the widget that it is meant for.
    ctx.spawn("showing", [&](Stop stop) -> Task<> {
        co_await loader.ready(stop);
        window.show();
    });
}

GRAFT_PLUGIN("ui-layout", apply)

} // namespace
} // namespace graft
