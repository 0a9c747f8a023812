#pragma once

#include "api/jobs.h"
#include "host/agents.h"
#include "host/commandoutput.h"

namespace graft {

/// Commands that run on after their call. They end with their agent, and when this service unloads. Methods
/// that take an id throw an Error for the model if the agent has no such job.
class Jobs
{
public:
    static constexpr std::string_view serviceName = "jobs";
    virtual ~Jobs() = default;

    /// Takes over a command until none of its processes is left, and returns its id. The model is told when
    /// it ends.
    virtual std::string add(AgentPtr agent, std::string command, std::shared_ptr<CommandOutput> output) = 0;

    struct Ending
    {
        /// Absent if it was killed.
        std::optional<int> exitCode;
        /// What is left to read.
        std::string output;
    };
    /// Work that is not a process of the host's. These may outlive the caller, so they borrow nothing.
    struct Worker
    {
        /// A stop kills the job.
        std::function<Task<Ending>(Stop)> run;
        /// What it has put out since the last call.
        std::function<Task<std::string>(Stop)> take;
    };
    /// As `add`, for a job that has its id and its description.
    virtual void adopt(AgentPtr agent, api::JobInfo info, Worker worker) = 0;

    virtual std::vector<api::JobInfo> listOf(const std::string &sessionId) const = 0;
    std::vector<api::JobInfo> list(const Agent &agent) const { return listOf(agent.id()); }

    struct Reading
    {
        api::JobInfo job;
        /// Since the last reading.
        std::string output;
    };
    /// First waits up to `patience` for the job to end.
    virtual Task<Reading> read(AgentPtr agent, std::string id, Milliseconds patience, Stop stop) = 0;
    virtual void kill(const Agent &agent, const std::string &id) = 0;
};

/// A job has begun or ended.
using JobChanged = Emit<"jobs/changed", AgentPtr, api::JobInfo>;

} // namespace graft
