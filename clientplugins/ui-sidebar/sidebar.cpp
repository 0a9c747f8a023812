#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

QWidget *makeSidebar(Slots &slots)
{
    auto *brand = new Label("Graft", Label::Title);
    brand->setContentsMargins(8, 0, 0, 0);
    brand->setFixedHeight(TabStrip::headerHeight);
    return holding(
        column({column({row({brand, stretch, Outlet::of<slot::SidebarBrand>(slots, Qt::Horizontal, 4)}),
                        Outlet::of<slot::SidebarAction>(slots, Qt::Vertical, 6)},
                       4, {12, 0, 12, 0}),
                {Outlet::of<slot::SidebarWorkspaces>(slots), 1},
                column({Outlet::of<slot::SidebarFooter>(slots, Qt::Vertical, 4)}, 0, {12, 0, 12, 12})},
               4),
        new Panel(Ink::Side));
}

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::Sidebar>(ctx, [&] { return makeSidebar(slots); });
}

GRAFT_PLUGIN("ui-sidebar", apply)

} // namespace
} // namespace graft
