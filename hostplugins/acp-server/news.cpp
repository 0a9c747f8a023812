#include "news.h"

#include "api/context.h"
#include "api/rewind.h"
#include "api/subagents.h"
#include "editor.h"

namespace graft::acp {

State idleAfter(const api::TurnEndReason &end, bool isAtStepLimit)
{
    using enum api::TurnEndKind;
    if (end.kind == Completed || end.kind == Blocked)
        return {"idle", "end_turn"};
    if (end.kind == MaxTokens)
        return {"idle", "max_tokens"};
    if (end.kind == Aborted && !end.error)
        return {"idle", "cancelled"};
    if (isAtStepLimit)
        return {"idle", "max_turn_requests"};
    const auto code = end.error ? end.error->code : api::FailureCode::Unknown;
    const bool needsKey = code == api::FailureCode::Auth || code == api::FailureCode::NoModel;
    return {"idle", "error", Failure{needsKey ? authRequired : RpcError::Internal, api::describe(end)}};
}

std::optional<Notice> noticeOf(const api::SessionEvent &event, bool isAtStepLimit)
{
    if (const auto retry = event.as<api::LlmRetry>()) {
        const std::string text = fill(Tr::tr("%1 Trying again in %2 s (%3 of %4).\n"), retry->failure.message,
                                      (retry->delayMs + 999) / 1000, retry->attempt, retry->maxAttempts);
        return Notice{"warning", std::string(trimmed(text))};
    }
    if (const auto end = event.as<api::CompactionEnd>())
        return Notice{"info", api::describe(*end)};
    if (const auto change = event.as<api::SubagentChanged>(); change && change->subagent.isOver())
        return Notice{"info",
                      fill("%1: %2", change->subagent.description, api::describe(change->subagent.state))};
    if (const auto end = event.as<api::TurnEnd>();
        end && (isAtStepLimit || end->reason.kind == api::TurnEndKind::Blocked))
        return Notice{"warning", api::describe(end->reason)};
    if (event.type == api::SessionRewound::type)
        return Notice{"warning",
                      fill(Tr::tr("This session was rewound. Open it again to see what the model sees."))};
    return std::nullopt;
}

} // namespace graft::acp
