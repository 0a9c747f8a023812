#pragma once

#include "api/sessions.h"

// Which sessions have news that the user has not seen. The host keeps this, so that all windows agree.
namespace graft::api {

/// Finished lasts until the session is on show, Failed until its next turn, and Waiting until the user has
/// answered a request that is not in the log.
enum class SessionMark { Finished, Failed, Waiting };
/// By session id.
using SessionMarks = std::map<std::string, SessionMark>;
using WatchMarks = Stream<"attention/marks", Nothing, SessionMarks>;

struct Presence
{
    bool operator==(const Presence &) const = default;

    std::string sessionId;
    bool isFocused = false;
};
/// Yields nothing. While it is open, the session counts as on show in a window.
using ShowSession = Stream<"attention/show", Presence, Nothing>;

/// Seen takes back the alert before it.
enum class AlertKind { Finished, Failed, Waiting, Seen };

struct Alert
{
    AlertKind kind = AlertKind::Finished;
    SessionInfo session;
    /// Plain text: the start of the reply, the failure or the question.
    std::string text;
};
/// What happens in sessions that no focused window shows. Each alert goes to one client: the earliest.
using WatchAlerts = Stream<"attention/alerts", Nothing, Alert>;

} // namespace graft::api
