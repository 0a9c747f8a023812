#pragma once

#include "host/sessionstore.h"

namespace graft {

/// What a session's writer knows of its log.
struct LogState
{
    /// Reads only what still counts: neither hidden events nor the messages that summaries have replaced.
    static Task<LogState> load(SessionStore *store, std::string id, Stop stop);

    void apply(api::SessionEvent event);

    History history;
    std::map<std::string, api::SessionEvent, std::less<>> latest;
};

/// Hands over each event that matches, page after page.
Task<> readEach(SessionStore *store, api::EventQuery query, std::function<void(api::SessionEvent)> take,
                Stop stop);

} // namespace graft
