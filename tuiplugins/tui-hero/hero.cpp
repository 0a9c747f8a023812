#include "client/currentsession.h"
#include "tuikit/slots.h"

namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::WelcomeHero>(ctx, "name", [&] {
        return column({line({{"Graft", Ink::Accent, Style::Bold}, {" " GRAFT_VERSION, Ink::Muted}}),
                       paragraph(current.folder(), Ink::Muted)});
    });
}

GRAFT_PLUGIN("tui-hero", apply)

} // namespace
} // namespace graft::tui
