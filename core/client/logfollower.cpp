#include "client/logfollower.h"

#include "client/insist.h"

namespace graft {

Task<> followLog(Connection *connection, std::string sessionId, Conversation *conversation, Stop stop)
{
    const auto resume = [&] { return api::FollowParams{sessionId, conversation->lastSeq()}; };
    while (true) {
        const api::LogSummary summary = co_await insist<api::SummarizeLog>(connection, {sessionId}, stop);
        throwIfStopped(stop);
        conversation->begin(summary);

        LinkedStop untilRewound(stop);
        const auto read = [&](const api::EventPage &page) {
            if (untilRewound.stop().stop_requested())
                return;
            conversation->read(page);
            if (conversation->isRewound())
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
