#pragma once

#include "remote/declare.h"

// Prompts that the host sends to a session later. Times are in milliseconds since 1970.
namespace graft::api {

struct Schedule
{
    std::string id;
    std::string sessionId;
    /// Only a host of this profile sends it, for as long as the profile exists.
    std::string profile;
    std::string prompt;
    int64_t dueAt = 0;
    /// 0 for once.
    int64_t everyMs = 0;
    /// The seq of its last ScheduleFired.
    int64_t firedSeq = 0;
};

/// Saved together with the prompt, which is how each is sent once only.
struct ScheduleFired
{
    static constexpr std::string_view type = "schedule/fired";
    std::string id;
    int64_t dueAt = 0;
};

struct ScheduleStatus
{
    Schedule schedule;
    /// When it is sent, in words and in the host's time zone.
    std::string timing;
    /// Why it could not be sent when it was due. The host keeps trying.
    std::string problem;
};
/// Those of every session, the soonest first.
using WatchSchedules = Stream<"schedule/watch", Nothing, std::vector<ScheduleStatus>>;

struct ScheduleRequest
{
    std::string sessionId;
    /// Such as "in 10m", "at 14:30" or "every 1d at 09:00".
    std::string when;
    std::string prompt;
};
/// Fails if `when` cannot be read, whatever the rest is.
using CheckSchedule = Method<"schedule/check", ScheduleRequest>;
/// The session must exist.
using AddSchedule = Method<"schedule/add", ScheduleRequest, ScheduleStatus>;

struct ScheduleRef
{
    std::string id;
};
using RemoveSchedule = Method<"schedule/remove", ScheduleRef>;

} // namespace graft::api
