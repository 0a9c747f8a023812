#include "api/log.h"

#include "api/acpagents.h"
#include "api/context.h"
#include "api/subagents.h"
#include "api/turns.h"

namespace graft::api {

void EventQuery::pass(const EventPage &page)
{
    if (page.events.empty())
        return;
    if (newestFirst)
        before = page.events.back().seq;
    else
        after = page.events.back().seq;
}

bool Spending::add(const SessionEvent &event)
{
    const auto count = [this](const TokenUsage &usage) {
        total.inputTokens += usage.inputTokens;
        total.outputTokens += usage.outputTokens;
        total.cacheReadTokens += usage.cacheReadTokens;
        total.cacheWriteTokens += usage.cacheWriteTokens;
        if (usage.cost)
            total.cost = total.cost.value_or(0) + *usage.cost;
    };
    if (const auto reply = event.as<AssistantMessage>(); reply && reply->usage) {
        const TokenUsage &usage = *reply->usage;
        count(usage);
        // An external agent's figures are the sum of many requests.
        if (!acpInstanceOf({reply->message.source.provider.value_or("")}))
            contextTokens =
                usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens + usage.outputTokens;
        return true;
    }
    if (const auto spent = event.as<SubagentSpent>()) {
        count(spent->usage);
        return true;
    }
    const auto end = event.as<CompactionEnd>();
    if (!end)
        return false;
    std::ranges::for_each(end->usage, count);
    contextTokens = end->tokensAfter;
    return true;
}

} // namespace graft::api
