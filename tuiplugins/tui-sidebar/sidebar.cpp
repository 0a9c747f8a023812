#include "tuikit/slots.h"

namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::Sidebar>(ctx, [&] {
        Nodes list = nodesOf<slot::OnePanel<"sidebar.workspaces">>(slots);
        return column({row({line({{"Graft", Ink::Accent, Style::Bold}}),
                            row(nodesOf<slot::Panels<"sidebar.brand">>(slots))}),
                       column(nodesOf<slot::Panels<"sidebar.action">>(slots)),
                       growing(list.empty() ? Node() : std::move(list.front())),
                       column(nodesOf<slot::Panels<"sidebar.footer.action">>(slots))},
                      1);
    });
}

GRAFT_PLUGIN("tui-sidebar", apply)

} // namespace
} // namespace graft::tui
