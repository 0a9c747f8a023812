#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/transcriptview.h"
#include "widgets/windowslots.h"

#include <QStyle>

namespace graft {
namespace {

QWidget *makeConversation(Slots &slots)
{
    auto *strip = new TabStrip;
    strip->setAccessibleName(Tr::tr("Views"));
    QWidget *header = holding(row({{Outlet::of<slot::SessionHeader>(slots), 1},
                                   Outlet::of<slot::SessionHeaderActions>(slots, Qt::Horizontal, 2),
                                   strip},
                                  8, {20, 0, 11, 0}),
                              new Panel(Ink::Background, Qt::BottomEdge));
    header->setFixedHeight(TabStrip::headerHeight);
    auto *views = TabOutlet::of<slot::SessionView>(slots, strip);
    slots.declare<slot::SessionView>(views, [strip, views] { strip->setVisible(views->tabCount() > 1); });

    // The transcript's column is centred beside its scroll bar.
    const int bar = header->style()->pixelMetric(QStyle::PM_ScrollBarExtent);
    QBoxLayout *input =
        column({Outlet::of<slot::ComposerDock>(slots), Outlet::of<slot::ComposerBar>(slots)}, 0);
    return holding(column({header,
                           {Outlet::covering<slot::SessionPage>(slots, views), 1},
                           centered(input, TranscriptView::columnWidth, {24, 0, 24 + bar, 16})},
                          0));
}

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::Center>(ctx, [&] { return makeConversation(slots); });
}

GRAFT_PLUGIN("ui-conversation", apply)

} // namespace
} // namespace graft
