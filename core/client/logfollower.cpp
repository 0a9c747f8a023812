#include "client/logfollower.h"

namespace graft {

Task<> followLog(Connection *connection, std::string sessionId, Conversation *conversation, Stop stop)
{
    const auto resume = [&] { return api::FollowParams{sessionId, conversation->lastSeq()}; };
    const auto read = [&](const api::EventPage &page) {
        if (!stop.stop_requested())
            conversation->read(page);
    };
    co_await connection->follow<api::FollowSession>(resume, read, stop);
}

} // namespace graft
