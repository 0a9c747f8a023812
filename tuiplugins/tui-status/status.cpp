#include "client/currentsession.h"
#include "client/turnwording.h"
#include "client/wording.h"
#include "tuikit/slots.h"

// What the turn is doing, and why the host did not do what was asked.
namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &connection)
{
    auto &clock = ctx.make<QTimer>();
    clock.setSingleShot(true);
    ctx.connect(&clock, &QTimer::timeout, [ctx] { ctx.emit<Redraw>(); });
    slots.fill<slot::ComposerDock>(ctx, "status", [&] {
        const Conversation::Status &status = current.conversation().status();
        if ((!status.turnStartedAt && current.starting().empty()) || !status.approvals.empty()
            || status.questions)
            return Node();
        if (!clock.isActive())
            clock.start(Milliseconds(500));
        const bool isHeldUp = status.retry || !connection.isConnected();
        return indented({"● ", isHeldUp ? Ink::Warning : Ink::Accent}, {"  "},
                        {Words{{{activityText(status, connection.isConnected())},
                                {"  " + Tr::tr("Esc stops"), Ink::Muted}}}});
    });
    slots.fill<slot::ComposerDock>(
        ctx, "refusal",
        [&] {
            Nodes lines;
            for (const std::string &problem :
                 {current.logProblem(), current.folderProblem(), current.refusal()})
                lines.push_back(problem.empty() ? Node() : paragraph(sentenceOf(problem), Ink::Error));
            return column(std::move(lines));
        },
        70);
}

GRAFT_PLUGIN("tui-status", apply)

} // namespace
} // namespace graft::tui
