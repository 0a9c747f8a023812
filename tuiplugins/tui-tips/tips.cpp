#include "tuikit/slots.h"

namespace graft::tui {
namespace {

Node tip(const std::string &key, const QString &meaning)
{
    return row({sized(9, line({{key}})), line({{meaning, Ink::Muted}})});
}

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::WelcomeInfo>(
        ctx, "tips",
        [&] {
            Nodes tips{tip("/", Tr::tr("Commands and skills")), tip("@", Tr::tr("Mention a file")),
                       tip("Ctrl+J", Tr::tr("New line"))};
            for (const Command &command : commandsOf(slots)) {
                if (command.name == "sessions" || command.name == "help")
                    tips.push_back(tip(command.shortcut, command.title));
            }
            return column(std::move(tips));
        },
        50);
}

GRAFT_PLUGIN("tui-tips", apply)

} // namespace
} // namespace graft::tui
