#include "chat.h"
#include "client/wording.h"
#include "messageactions.h"
#include "widgets/banner.h"
#include "widgets/layouts.h"
#include "widgets/stateview.h"
#include "widgets/transcriptslots.h"

#include <QStackedWidget>

namespace graft {
namespace {

/// What stands in for a conversation that has nothing to show.
StateView::State emptyState(const CurrentSession &current)
{
    if (!current.logProblem().empty())
        return {.title = Tr::tr("This session cannot be read"),
                .detail = sentenceOf(current.logProblem()),
                .action = Tr::tr("Try again"),
                .isFailure = true};
    if (!current.isBlank() && !current.conversation().status().isLoaded)
        return {.title = Tr::tr("Loading…")};
    if (!current.folderProblem().empty())
        return {.title = Tr::tr("This folder cannot be opened"),
                .detail = sentenceOf(current.folderProblem()) + '\n'
                          + Tr::tr("Open another folder, or put this one right."),
                .action = Tr::tr("Try again"),
                .isFailure = true};
    return {.icon = "folder",
            .title = Tr::tr("What shall we do in %1?").arg(baseName(current.folder())),
            .detail = Tr::tr("Graft reads, edits and runs commands in %1").arg(qs(current.folder()))};
}

QWidget *makeTranscript(Slots &slots, Chat *chat, CurrentSession &current)
{
    auto *stack = new QStackedWidget;
    auto *empty = new StateView({});
    stack->addWidget(chat);
    stack->addWidget(empty);
    const auto refresh = [=, &current] {
        const Conversation &conversation = current.conversation();
        const ShownTurn &last = *conversation.lastTurn();
        const bool hasRows =
            !current.starting().empty()
            || (conversation.status().isLoaded && (last.firstSeq() > 0 || !last.entries().empty()));
        if (hasRows && current.logProblem().empty())
            return stack->setCurrentWidget(chat);
        empty->setState(emptyState(current));
        stack->setCurrentWidget(empty);
    };
    QObject::connect(empty, &StateView::triggered, &current,
                     [&current] { current.open(current.id(), current.folder()); });
    QObject::connect(&current, &CurrentSession::changed, stack, refresh);
    refresh();

    auto *banner = new Banner;
    QObject::connect(&chat->turnWindow(), &TurnWindow::settled, banner, [banner, chat] {
        const std::string &problem = chat->turnWindow().problem();
        banner->setNews(problem.empty()
                            ? QString()
                            : Tr::tr("This part of the session cannot be read. %1").arg(sentenceOf(problem)));
    });
    return holding(column({Outlet::of<slot::TranscriptBar>(slots), banner, {stack, 1}}, 0));
}

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    auto &chat = ctx.make<QPointer<Chat>>();
    const auto make = [ctx, &slots, &current, &chat] {
        return makeTranscript(slots, chat = new Chat(ctx, current), current);
    };
    slots.fill<slot::SessionView>(ctx, "chat", {Tr::tr("Chat"), make});
    offerMessageActions(ctx, slots, current);

    const auto reveal = [&](int64_t seq, std::optional<int> match = {}) {
        slots.choose<slot::SessionView>("chat");
        if (chat)
            chat->reveal(seq, match);
    };
    ctx.on<RevealEvent>(reveal);
    ctx.on<RevealMatch>(reveal);
    ctx.on<ReadingPlace>([&chat] { return chat ? chat->readingPlace() : std::nullopt; });
    ctx.on<MarkText>([&chat](const QString &text) {
        if (chat)
            chat->setHighlight(text);
    });
}

GRAFT_PLUGIN("ui-transcript", apply)

} // namespace
} // namespace graft
