#include "api/todos.h"
#include "client/currentsession.h"
#include "tuikit/slots.h"

// The to-do list: whole in the card of the call that wrote it, and its present step over the composer.
namespace graft::tui {
namespace {

Node lineOf(const api::Todo &todo)
{
    return indented({todo.isDone()     ? "✓ "
                     : todo.isActive() ? "▸ "
                                       : "○ ",
                     todo.isActive() ? Ink::Accent : Ink::Muted},
                    {"  "}, paragraph(todo.content, todo.isDone() ? Ink::Muted : Ink::Text));
}

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::ComposerDock>(
        ctx, "todo",
        [&] {
            const std::vector<api::Todo> todos =
                current.setting<api::TodoWrite>().value_or(api::TodoWrite()).todos;
            const auto active = std::ranges::find_if(todos, &api::Todo::isActive);
            if (active == todos.end() || !current.conversation().isRunning())
                return Node();
            return row({line({{"▸ ", Ink::Accent}, {active->content, Ink::Muted}}), growing(),
                        line({{fill(Tr::tr("%1 of %2"), std::ranges::count_if(todos, &api::Todo::isDone),
                                    todos.size()),
                               Ink::Muted}})});
        },
        5);
    slots.fill<slot::ToolViews>(ctx, "todo_write", [](const ToolUse &use, bool) {
        Nodes lines;
        const api::SessionEvent written{.type = std::string(api::TodoWrite::type),
                                        .data = Json::parse(use.arguments, nullptr, false)};
        std::ranges::transform(written.as<api::TodoWrite>().value_or(api::TodoWrite()).todos,
                               std::back_inserter(lines), lineOf);
        return CallCard{.verb = Tr::tr("To-do list"), .body = column(std::move(lines))};
    });
}

GRAFT_PLUGIN("tui-todo", apply)

} // namespace
} // namespace graft::tui
