#include "client/currentsession.h"
#include "client/machines.h"
#include "client/presence.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "tuikit/slots.h"

// Names the open session: in the header, in the terminal's title, and to the host.
namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &current, SessionList &sessions, Connection &,
           Machines &)
{
    const auto title = [&] {
        const api::SessionInfo *info = sessions.find(current.id());
        return titleText(info ? info->title : "");
    };
    slots.fill<slot::Title>(ctx, [title] { return Tr::tr("%1 – Graft").arg(title()); });
    slots.fill<slot::OnePanel<"conversation.session.header">>(
        ctx, [title, &current, machine = farMachineOf(ctx)] {
            return row({line({{title(), Ink::Text, Style::Bold}}), growing(),
                        line({{machine.empty() ? "" : machine + ": ", Ink::Accent},
                              {baseName(current.folder()), Ink::Muted},
                              {current.branch() ? " · " + *current.branch() : "", Ink::Muted}})});
        });

    auto &isFocused = ctx.make<bool>(true);
    ctx.on<FocusChange>([&isFocused, tell = reportPresence(ctx, [&] { return isFocused; })](bool now) {
        isFocused = now;
        tell();
    });
}

GRAFT_PLUGIN("tui-title", apply)

} // namespace
} // namespace graft::tui
