#include "client/currentsession.h"
#include "client/wording.h"
#include "tuikit/slots.h"

#include <QLocale>

namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::InputRight>(
        ctx, "usage",
        [&] {
            const Conversation::Status &status = current.conversation().status();
            if (status.contextTokens == 0)
                return Node();
            const std::optional<double> cost = status.totalUsage.cost;
            return line(
                {{Tr::tr("%1 tokens").arg(QLocale().toString(qlonglong(status.contextTokens))), Ink::Muted},
                 {cost ? " · " + costText(*cost) : QString(), Ink::Muted}});
        },
        10);
}

GRAFT_PLUGIN("tui-usage", apply)

} // namespace
} // namespace graft::tui
