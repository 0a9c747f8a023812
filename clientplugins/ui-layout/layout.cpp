#include "client/navigation.h"
#include "client/remembered.h"
#include "loader/loader.h"
#include "panes.h"
#include "shell.h"
#include "shortcuts.h"

namespace graft {
namespace {

struct Config
{
    /// If not, it is closed until it is asked for.
    bool remembersSidePanel = true;
};

void drawTitle(const Slots &slots, QWidget &window)
{
    QString title;
    for (const Contribution &entry : slots.list<slot::WindowTitle>())
        attempt(entry, [&] { title = valueOf<slot::WindowTitle>(entry)(); });
    window.setWindowTitle(title.isEmpty() ? "Graft" : title + " — Graft");
}

void offerResizing(const Context &ctx, Slots &slots, Panes *panes)
{
    const auto sidebar = [panes](const QString &text, QKeyCombination key, int steps) {
        return slot::Action{text, key, [=] { panes->widenSidebar(steps); },
                            [=] { return panes->hasSidebar(); }};
    };
    const auto details = [panes](const QString &text, QKeyCombination key, int steps) {
        return slot::Action{text, key, [=] { panes->widenDetails(steps); },
                            [=] { return panes->hasDetails(); }};
    };
    slots.fill<slot::Actions>(ctx, "widen-sidebar",
                              sidebar(Tr::tr("Widen the sidebar"), Qt::CTRL | Qt::Key_BracketRight, 1));
    slots.fill<slot::Actions>(ctx, "narrow-sidebar",
                              sidebar(Tr::tr("Narrow the sidebar"), Qt::CTRL | Qt::Key_BracketLeft, -1));
    slots.fill<slot::Actions>(ctx, "widen-side-panel",
                              details(Tr::tr("Widen the side panel"), Qt::ALT | Qt::Key_BracketLeft, 1));
    slots.fill<slot::Actions>(ctx, "narrow-side-panel",
                              details(Tr::tr("Narrow the side panel"), Qt::ALT | Qt::Key_BracketRight, -1));
}

void apply(Context ctx, Config config, Launch &launch, Loader &, Slots &slots)
{
    Theme::current().apply();
    auto &saved = rememberedIn<SavedLayout>(ctx, launch.home / "layout.json");
    // A page such as Settings would hide the tab that was asked for.
    ctx.connect(&slots, &Slots::chosen, [ctx](const std::string &slot) {
        if (slot == slot::Details::name || slot == slot::SessionView::name)
            ctx.emit<ClosePages>();
    });
    auto *panes = new Panes(slots, saved, config.remembersSidePanel);
    QWidget &window = mountInWindow(ctx, panes, QByteArray::fromBase64(saved.geometry.c_str()));
    ctx.defer("noting the layout", [panes, &saved] { saved = panes->saved(); });
    new Shortcuts(slots, panes, panes->banner());
    slots.declare<slot::WindowTitle>(panes, [&] { drawTitle(slots, window); });

    const slot::Action sidebar{Tr::tr("Show or hide the sidebar"), Qt::CTRL | Qt::Key_B,
                               [panes] { panes->toggleSidebar(); }, [panes] { return panes->hasSidebar(); }};
    const slot::Action details{Tr::tr("Show or hide the side panel"), Qt::CTRL | Qt::Key_J,
                               [panes] { panes->toggleDetails(); }, [panes] { return panes->hasDetails(); }};
    slots.fill<slot::Actions>(ctx, "sidebar", sidebar);
    slots.fill<slot::Actions>(ctx, "side-panel", details);
    slots.fill<slot::HeaderStart>(ctx, "sidebar",
                                  std::bind_front(slot::iconButtonFor, sidebar, "panel-left"));
    slots.fill<slot::HeaderEnd>(ctx, "side-panel",
                                std::bind_front(slot::iconButtonFor, details, "panel-right"));
    offerResizing(ctx, slots, panes);
    slots.fill<slot::Actions>(ctx, "full-screen",
                              {Tr::tr("Enter or leave full screen"), Qt::Key_F11,
                               [&] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); }});
    slots.fill<slot::Actions>(ctx, "quit", {Tr::tr("Quit"), Qt::CTRL | Qt::Key_Q, [&] { window.close(); }});
}

GRAFT_PLUGIN("ui-layout", apply)

} // namespace
} // namespace graft
