#include "client/currentsession.h"
#include "tuikit/slots.h"

// The page of a new session. Other plugins fill it.
namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    const auto render = [&] {
        Node page = column(
            {column(nodesOf<slot::WelcomeHero>(slots), 1), column(nodesOf<slot::WelcomeInfo>(slots), 1)}, 1);
        return column({growing(), {Centered{64}, {std::move(page)}}, growing()});
    };
    slots.fill<slot::SessionPage>(ctx, "welcome", {[&] { return current.isBlank(); }, render}, 100'000);
}

GRAFT_PLUGIN("tui-welcome", apply)

} // namespace
} // namespace graft::tui
