#pragma once

#include "api/sessions.h"

namespace graft::api {

enum class JobState { Running, Exited, Killed };

struct JobInfo
{
    std::string id;
    std::string command;
    JobState state = JobState::Running;
    /// Of the command itself, once it has exited.
    std::optional<int> exitCode;
    /// The last few kilobytes as printed, terminal codes included.
    std::string output;
    /// Milliseconds since 1970; 0 for what has not happened.
    int64_t startedAt = 0;
    int64_t endedAt = 0;
};

/// A session's background jobs, oldest first: now, and a few times a second while they change.
using WatchJobs = Stream<"job/watch", SessionRef, std::vector<JobInfo>>;

struct JobRef
{
    std::string sessionId;
    std::string jobId;
};
using KillJob = Method<"job/kill", JobRef>;

} // namespace graft::api
