#include "messageactions.h"

#include "api/archive.h"
#include "client/wording.h"
#include "widgets/dialog.h"
#include "widgets/messageslots.h"

#include <QClipboard>

namespace graft {

void offerMessageActions(const Context &ctx, Slots &slots, CurrentSession &current)
{
    const auto copy = [](const slot::ShownMessage &shown) {
        QApplication::clipboard()->setText(qs(api::textOf(shown.message.content)));
    };
    const auto fork = [ctx, &current](const slot::ShownMessage &shown) {
        callFor<api::ForkSession>(
            ctx, &current, {current.id(), shown.turnEndSeq},
            [&current](const api::SessionInfo &made) { current.open(made.id, made.cwd); },
            [ctx](const std::string &problem) {
                new Dialog(ctx, Tr::tr("The session was not forked"), sentenceOf(problem));
            });
    };
    slots.fill<slot::MessageActions>(ctx, "copy-prompt",
                                     {Tr::tr("Copy message"), "copy", api::Role::User, copy}, -10);
    slots.fill<slot::MessageActions>(ctx, "copy-answer",
                                     {Tr::tr("Copy answer"), "copy", api::Role::Assistant, copy}, -10);
    slots.fill<slot::MessageActions>(ctx, "fork",
                                     {Tr::tr("Fork from here"), "fork", api::Role::Assistant, fork}, 100);
}

} // namespace graft
