#include "client/navigation.h"
#include "client/remembered.h"
#include "loader/launch.h"
#include "widgets/card.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"
#include "widgets/transcriptview.h"

#include <QStyle>

namespace graft {
namespace {

struct SavedView
{
    /// The key of the tab that stored sessions open in; empty for the first.
    std::string view;
};

/// Takes the height that is left, so that a view gives way to a card that waits for an answer.
class Remainder : public QWidget
{
public:
    Remainder()
    {
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
        setMinimumHeight(TabStrip::headerHeight);
    }

    bool hasHeightForWidth() const override { return false; }
};

// A new session has nothing to show but the first view, and that is also where a message is revealed.
void rememberView(const Context &ctx, TabOutlet *views, SavedView &saved)
{
    auto &current = ctx.get<CurrentSession>();
    const auto restore = [views, &current, &saved] {
        views->choose(current.isBlank() ? "" : std::string(saved.view));
    };
    QObject::connect(&current, &CurrentSession::opened, views, restore);
    QObject::connect(views, &TabOutlet::currentChanged, views, [views, &current, &saved] {
        if (!current.isBlank() && views->isVisible())
            saved.view = views->chosen();
    });
    listen<RevealEvent>(ctx, views, [views](int64_t) { views->choose({}); });
    // Only then, so that the first view has been made.
    spawnFor(
        ctx, views, "restoring the view",
        [ctx, restore](Stop stop) -> Task<> {
            co_await ctx.fiber().treeSettled(stop);
            if (!stop.stop_requested())
                restore();
        },
        logWarning);
}

QWidget *makeConversation(const Context &ctx, Slots &slots, SavedView &saved)
{
    auto *strip = new TabStrip;
    strip->setAccessibleName(Tr::tr("Views"));
    // A long title gives way, rather than the tabs.
    strip->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QWidget *header = holding(row({Outlet::of<slot::HeaderStart>(slots, Qt::Horizontal, 2),
                                   {Outlet::of<slot::SessionHeader>(slots), 1},
                                   Outlet::of<slot::SessionHeaderActions>(slots, Qt::Horizontal, 2),
                                   strip,
                                   Outlet::of<slot::HeaderEnd>(slots, Qt::Horizontal, 2)},
                                  6, {10, 0, 10, 0}),
                              new Panel(Ink::Background, Qt::BottomEdge));
    header->setFixedHeight(TabStrip::headerHeight);
    auto *views = TabOutlet::of<slot::SessionView>(slots, strip);
    slots.declare<slot::SessionView>(views, [strip, views] { strip->setVisible(views->tabCount() > 1); });
    rememberView(ctx, views, saved);

    // The transcript's column is centred beside its scroll bar.
    const int bar = header->style()->pixelMetric(QStyle::PM_ScrollBarExtent);
    QBoxLayout *input =
        column({Outlet::of<slot::ComposerDock>(slots), Outlet::of<slot::ComposerBar>(slots)}, 0);
    QWidget *page = holding(column({Outlet::covering<slot::SessionPage>(slots, views)}), new Remainder);
    return holding(
        column({header, {page, 1}, centered(input, TranscriptView::columnWidth, {24, 0, 24 + bar, 16})}, 0));
}

void apply(Context ctx, Launch &launch, Slots &slots, CurrentSession &)
{
    auto &saved = rememberedIn<SavedView>(ctx, launch.home / "view.json");
    slots.fill<slot::Center>(ctx, [ctx, &slots, &saved] { return makeConversation(ctx, slots, saved); });
}

GRAFT_PLUGIN("ui-conversation", apply)

} // namespace
} // namespace graft
