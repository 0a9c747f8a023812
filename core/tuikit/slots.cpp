#include "tuikit/slots.h"

#include "client/wording.h"

namespace graft::tui {
namespace {

template<class S>
void addCommands(const Slots &slots, std::vector<Command> &commands)
{
    for (const Contribution &entry : slots.list<S>()) {
        bool isOffered = false;
        attempt(entry, [&] { isOffered = valueOf<S>(entry).isOffered(); });
        if (!isOffered)
            continue;
        commands.emplace_back(static_cast<const Command &>(valueOf<S>(entry))).run = [entry] {
            if (entry->owner.isLive())
                attempt(entry, valueOf<S>(entry).run);
        };
    }
}

} // namespace

Node renderFor(const Contribution &entry, const Panel &render)
{
    Node node;
    if (const std::string fault = attempt(entry, [&] { node = render(); }); !fault.empty())
        node = paragraph(fault, Ink::Error);
    node.key.insert(0, entry->name + ':');
    return node;
}

std::vector<Command> commandsOf(const Slots &slots)
{
    std::vector<Command> commands;
    addCommands<slot::Actions>(slots, commands);
    addCommands<slot::SessionMenu>(slots, commands);
    addCommands<slot::MessageActions>(slots, commands);
    addCommands<slot::CallActions>(slots, commands);
    return commands;
}

std::function<void(const std::string &)> toastFailure(const Context &ctx)
{
    return [ctx](const std::string &failure) { ctx.emit<Toast>(sentenceOf(failure).toStdString(), true); };
}

} // namespace graft::tui
