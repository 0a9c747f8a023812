#include "client/logfollower.h"

#include "client/eventbudget.h"
#include "client/insist.h"

#include <QDeadlineTimer>

namespace graft {
namespace {

/// A log that takes longer to spend a budget is only long. It is begun again, which drops its earlier turns.
constexpr std::chrono::minutes floodTime(10);

} // namespace

Task<> followLog(Connection *connection, std::string sessionId, Conversation *conversation, Stop stop)
{
    const auto resume = [&] { return api::FollowParams{sessionId, conversation->lastSeq()}; };
    while (true) {
        const api::LogSummary summary = co_await insist<api::SummarizeLog>(connection, {sessionId}, stop);
        throwIfStopped(stop);
        conversation->begin(summary);

        LinkedStop untilRewound(stop);
        EventBudget budget;
        const QDeadlineTimer flood(floodTime);
        const auto read = [&](const api::EventPage &page) {
            if (untilRewound.stop().stop_requested())
                return;
            budget.spend(page);
            if (!flood.hasExpired())
                budget.check();
            conversation->read(page);
            if (conversation->isRewound() || budget.isSpent())
                untilRewound.cancel();
        };
        try {
            co_await connection->follow<api::FollowConversation>(resume, read, untilRewound.stop());
            co_return;
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
    }
}

} // namespace graft
