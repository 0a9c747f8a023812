#pragma once

#include "api/rewind.h"
#include "api/turns.h"

// A session's whole log in brief, and the requests that it led to.
namespace graft::api {

/// Enough of an event to list it and to time it.
struct EventBrief
{
    int64_t seq = 0;
    int64_t time = 0;
    std::string type;
    /// The tool, the model, or the plugin that wrote a message.
    std::optional<std::string> name;
    /// Its start, on one line.
    std::optional<std::string> text;
    /// What ties a result to its call, and the end of a compaction to its start.
    std::optional<std::string> link;
    /// Of a turn/end, and Error for anything else that failed.
    std::optional<TurnEndKind> outcome;
    std::optional<std::vector<TokenUsage>> usage;
    std::optional<SessionRewound> rewound;
};
EventBrief briefOf(const SessionEvent &event);

struct BriefQuery
{
    std::string sessionId;
    int64_t after = 0;
    /// If not empty, only the events with a text that contains it, in any letter case.
    std::string containing;
};
struct BriefPage
{
    std::vector<EventBrief> events;
    /// The `after` of the next page.
    int64_t last = 0;
    bool caughtUp = false;
};
/// With what rewinds hide, and without drafts.
using ReadBriefs = Method<"trajectory/briefs", BriefQuery, BriefPage>;

struct StepRef
{
    std::string sessionId;
    /// Of its step/start.
    int64_t seq = 0;
};
/// The body of the step's last attempt, in pieces: rebuilt from the log by the wire that sent it, under the
/// provider's present settings. No key is in it.
using RebuildRequest = Stream<"trajectory/request", StepRef, std::string>;

} // namespace graft::api
