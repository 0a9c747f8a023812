#include "client/currentsession.h"
#include "tuikit/slots.h"

namespace graft::tui {
namespace {

constexpr size_t shownMessages = 3;
constexpr size_t shownBytes = 400;

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::ComposerDock>(
        ctx, "queue",
        [&] {
            const std::vector<api::QueuedMessage> queued = current.queued();
            Nodes lines;
            for (size_t index = queued.size() - std::min(queued.size(), shownMessages); index < queued.size();
                 ++index) {
                const auto &[message, delivery] = queued[index];
                lines.push_back(
                    row({line({{fill("%1. ", index + 1), Ink::Muted},
                               {firstBytes(api::textOf(message.content), shownBytes)}}),
                         growing(),
                         line({{delivery == api::Delivery::NextStep ? Tr::tr("At the next step")
                                                                    : Tr::tr("After this turn"),
                                Ink::Muted},
                               {index + 1 == queued.size() ? " · " + Tr::tr("Alt+Up edits") : QString(),
                                Ink::Muted}})}));
            }
            return column(std::move(lines));
        },
        40);
    const auto hasQueue = [&] { return !current.queued().empty(); };
    slots.fill<slot::Actions>(ctx, "unqueue",
                              {Tr::tr("Edit the last queued message"),
                               {},
                               "Alt+Up",
                               [&] { current.takeBack(current.queued().back().message); },
                               hasQueue},
                              40);
    slots.fill<slot::Actions>(
        ctx, "hurry",
        {Tr::tr("Send the first queued message now"),
         {},
         {},
         [&] { current.hurry(current.queued().front().message, current.conversation().isRunning()); },
         hasQueue},
        40);
}

GRAFT_PLUGIN("tui-queue", apply)

} // namespace
} // namespace graft::tui
