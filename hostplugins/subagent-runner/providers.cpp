#include "providers.h"

namespace graft::subagents {
namespace {

// The messages are logged without their usage, which the parent has paid for. A reply whose calls still lack
// results, such as the one that asks for this fork, is left out with what follows it.
void copyHistory(const HistoryItems &history, Session &child)
{
    size_t whole = 0;
    size_t openCalls = 0;
    for (size_t count = 1; const auto &item : history) {
        openCalls += api::blocksOf<api::ToolCallBlock>(item->message.content).size();
        openCalls -= api::blocksOf<api::ToolResultBlock>(item->message.content).size();
        whole = openCalls == 0 ? count : whole;
        ++count;
    }
    for (const auto &item : std::span(history).first(whole)) {
        const api::Message &message = item->message;
        if (message.role == api::Role::Assistant)
            child.append(api::AssistantMessage{.message = message});
        else if (!api::blocksOf<api::ToolResultBlock>(message.content).empty())
            child.append(api::ToolResult{.message = message});
        else
            child.append(api::UserMessage{message.id, message.role, message.content, message.source});
    }
}

} // namespace

void addProviders(const Context &ctx, Subagents &subagents)
{
    subagents.providers.add(ctx, "fresh", [](AgentPtr, SubagentRequest, Stop) -> Task<> { co_return; });
    subagents.providers.add(ctx, "fork", [](AgentPtr child, SubagentRequest, Stop) -> Task<> {
        copyHistory(child->parent()->session().history(), child->session());
        co_return;
    });
}

} // namespace graft::subagents
