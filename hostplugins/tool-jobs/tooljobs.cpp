#include "api/tools.h"
#include "host/jobs.h"
#include "host/tools.h"
#include "kernel/plugin.h"

namespace graft {
namespace {

// NOLINTBEGIN(readability-identifier-naming): the names that the model writes
struct JobArguments
{
    std::string job_id;
    bool wait = false;
    int64_t timeout_ms = 30'000;
};
// NOLINTEND(readability-identifier-naming)

constexpr Milliseconds killPatience(10'000);

const api::ToolSchema listSchema{"job_list", "List this session's background jobs.",
                                 R"({"type":"object","properties":{}})"};

const api::ToolSchema outputSchema{
    "job_output", "Get a job's state, and what it has printed since you last looked.",
    R"({"type":"object","properties":{"job_id":{"type":"string"},)"
    R"("wait":{"type":"boolean","description":"First wait for it to end"},)"
    R"("timeout_ms":{"type":"integer","description":"Longest wait; default 30000"}},"required":["job_id"]})"};

const api::ToolSchema killSchema{
    "job_kill", "End a job with all of its processes.",
    R"({"type":"object","properties":{"job_id":{"type":"string"}},"required":["job_id"]})"};

std::string stateOf(const api::JobInfo &job)
{
    return job.state == api::JobState::Exited ? describe(ProcessExit{job.exitCode})
                                              : std::string(reflect::nameOf(job.state));
}

Task<ToolResult> listJobs(Jobs *jobs, ToolCallPtr call, Stop)
{
    std::vector<std::string> lines;
    for (const api::JobInfo &job : jobs->list(*call->agent))
        lines.push_back(fill("%1 (%2): %3", job.id, stateOf(job), firstBytes(job.command, 200)));
    co_return ToolResult::text(lines.empty() ? "No jobs." : join(lines, "\n"));
}

Task<ToolResult> readJob(Jobs *jobs, ToolCallPtr call, Milliseconds patience, Stop stop)
{
    const Jobs::Reading reading =
        co_await jobs->read(call->agent, call->as<JobArguments>().job_id, patience, std::move(stop));
    const api::JobInfo &job = reading.job;
    auto result =
        ToolResult::text(fill("[%1]\n%2", stateOf(job), reading.output),
                         toJson(api::CommandReport{.exitCode = job.exitCode, .output = job.output}));
    result.value = {
        {"state", toJson(job.state)}, {"exitCode", toJson(job.exitCode)}, {"output", reading.output}};
    co_return result;
}

void apply(Context ctx, Tools &tools, Jobs &jobs)
{
    tools.add(ctx, {listSchema, true, std::bind_front(listJobs, &jobs)});
    tools.add(ctx, {outputSchema, false, [&jobs](ToolCallPtr call, Stop stop) {
                        const auto arguments = call->as<JobArguments>();
                        return readJob(&jobs, call, Milliseconds(arguments.wait ? arguments.timeout_ms : 0),
                                       stop);
                    }});
    tools.add(ctx, {killSchema, false, [&jobs](ToolCallPtr call, Stop stop) {
                        jobs.kill(*call->agent, call->as<JobArguments>().job_id);
                        return readJob(&jobs, call, killPatience, stop);
                    }});
}

} // namespace

GRAFT_PLUGIN("tool-jobs", apply)

} // namespace graft
