#pragma once

#include "remote/declare.h"

namespace graft::api {

/// One entry of a session's log. Each kind is a struct with a static `type`, declared in the header of its
/// area. Readers skip the kinds that they do not know.
struct SessionEvent
{
    /// Nothing if it is of another kind, or its data does not fit.
    template<class E>
    std::optional<E> as() const
    {
        try {
            return type == E::type ? std::optional(fromJson<E>(data)) : std::nullopt;
        } catch (const Error &) {
            return std::nullopt;
        }
    }

    /// Rises from 1, with gaps where drafts were.
    int64_t seq = 0;
    /// Milliseconds since 1970.
    int64_t time = 0;
    std::string type;
    Json data;
};

struct SessionTitle
{
    static constexpr std::string_view type = "session/title";
    std::string title;
};

/// An archived session is kept whole, but out of the way.
struct SessionArchived
{
    static constexpr std::string_view type = "session/archived";
    bool archived = true;
};

/// The first event of a sub-agent's session.
struct SessionParent
{
    static constexpr std::string_view type = "session/parent";
    std::string parent;
};

enum class Activity { Idle, Running, Waiting };

struct SessionInfo
{
    bool operator==(const SessionInfo &) const = default;

    std::string id;
    /// The workspace: an absolute, resolved folder on the host.
    std::string cwd;
    std::string title;
    int64_t createdAt = 0;
    int64_t updatedAt = 0;
    /// Waiting means for the user.
    Activity activity = Activity::Idle;
    bool archived = false;
    /// Why its latest events cannot be saved, such as a full disk. The host keeps trying.
    std::optional<std::string> problem;
    /// Of a sub-agent: the session that started it.
    std::optional<std::string> parent;
    /// Of a session in a git worktree that Graft made: the folder that `cwd` stands for.
    std::optional<std::string> origin;
};

struct SessionRef
{
    std::string sessionId;
};

struct SessionChanges
{
    /// True in the first item. It has the newest sessions, and the next items have the rest.
    bool reset = false;
    std::vector<SessionInfo> changed;
    std::vector<std::string> removed;
};
using WatchSessions = Stream<"session/watch", Nothing, SessionChanges>;

struct FollowParams
{
    std::string sessionId;
    /// The last seq that the client has.
    int64_t after = 0;
};
struct EventPage
{
    std::vector<SessionEvent> events;
    /// Whether the log has nothing further for now.
    bool caughtUp = false;
};
/// The log from `after` on, and then as it grows. An event is sent only once it is saved, so following again
/// from the last seq misses and doubles nothing. A session that does not exist yet is waited for.
using FollowSession = Stream<"session/follow", FollowParams, EventPage>;

} // namespace graft::api
