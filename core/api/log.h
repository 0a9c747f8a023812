#pragma once

#include "api/messages.h"
#include "api/sessions.h"

// Reading parts of a session's log. What a rewind hides is left out unless it is asked for.
namespace graft::api {

struct EventQuery
{
    std::string sessionId;
    /// Neither end is included.
    int64_t after = 0;
    std::optional<int64_t> before;
    /// Empty for all.
    std::vector<std::string> types;
    bool newestFirst = false;
    bool withHidden = false;
    /// Not together with `types`.
    bool withDrafts = false;
    /// Only each event's seq and type, which is far quicker.
    bool withoutData = false;
    /// A page ends at either, but has at least one event if there is one.
    std::optional<int> maxEvents;
    int maxBytes = 256 << 10;

    /// Makes this the query for what follows a page of it.
    void pass(const EventPage &page);
};
/// One page, which is `caughtUp` if nothing further matches. An unknown session has no events.
using ReadEvents = Method<"session/events", EventQuery, EventPage>;

/// What the requests in a run of events amount to.
struct Spending
{
    /// Says whether the event told of any request.
    bool add(const SessionEvent &event);

    TokenUsage total;
    /// The size of the last request with its reply.
    int64_t contextTokens = 0;
};

/// All that a reader who begins at the last turn would otherwise miss, as of `lastSeq`.
struct LogSummary
{
    /// Whether clients get this type in `latest`. They are spared messages and calls.
    static bool lists(std::string_view type)
    {
        return !type.starts_with("tool/") && !type.ends_with("/message");
    }

    int64_t lastSeq = 0;
    /// The seq of the last turn/start; 0 if there is none.
    int64_t lastTurn = 0;
    /// The total includes hidden turns, since they were paid for.
    Spending spending;
    /// The newest event of each type, in order.
    std::vector<SessionEvent> latest;
};
using SummarizeLog = Method<"session/summary", SessionRef, LogSummary>;

/// As FollowSession, without what is hidden when it is sent. After a SessionRewound, begin again.
using FollowConversation = Stream<"session/follow-conversation", FollowParams, EventPage>;

struct OutlineEntry
{
    int64_t seq = 0;
    /// Its start, on one line.
    std::string text;
};
/// The user's messages, in order.
using OutlineSession = Method<"session/outline", SessionRef, std::vector<OutlineEntry>>;

struct FindParams
{
    std::string sessionId;
    /// Matched as it is, in any letter case.
    std::string text;
    /// Tools whose results are passed over.
    std::vector<std::string> exceptResultsOf;
};
struct FoundEvent
{
    int64_t seq = 0;
    int count = 0;
};
/// In order: the messages of the user and the model that contain the text, and the tool/call of each call
/// whose arguments or result do, which counts once.
using FindInSession = Method<"session/find", FindParams, std::vector<FoundEvent>>;

} // namespace graft::api
