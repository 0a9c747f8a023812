#include "host/jobs.h"

#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

namespace graft {
namespace {

constexpr size_t maxEndedJobs = 32;
constexpr Milliseconds watchInterval(200);

struct Job
{
    api::JobInfo describe() const
    {
        api::JobInfo now = info;
        if (output)
            now.output = output->recent();
        return now;
    }

    api::JobInfo info;
    /// Null once it has ended, when `unread` holds the rest.
    std::shared_ptr<CommandOutput> output;
    std::string unread;
    std::stop_source killer;
    int readers = 0;
};
using JobPtr = std::shared_ptr<Job>;

class LocalJobs final : public Jobs
{
public:
    explicit LocalJobs(Context ctx)
        : m_ctx(std::move(ctx))
    {
        m_ctx.on<AgentDisposed>([this](const AgentPtr &agent) {
            for (const JobPtr &job : jobsOf(agent->id()))
                job->killer.request_stop();
        });
        m_ctx.on<SessionRemoved>([this](const std::string &id) {
            m_bySession.erase(id);
            m_changed.notifyAll();
        });
        m_ctx.on<AppBusy>([this]() -> std::optional<std::string> {
            for (const auto &[session, jobs] : m_bySession) {
                if (std::ranges::any_of(jobs, [](const JobPtr &job) { return job->output != nullptr; }))
                    return "a job";
            }
            return std::nullopt;
        });
    }

    std::string add(AgentPtr agent, std::string command, std::shared_ptr<CommandOutput> output) override
    {
        std::vector<JobPtr> &jobs = m_bySession[agent->id()];
        const auto hasEnded = [](const JobPtr &job) { return !job->output; };
        if (size_t(std::ranges::count_if(jobs, hasEnded)) >= maxEndedJobs)
            jobs.erase(std::ranges::find_if(jobs, hasEnded));
        // Not a count, which would give an old id to a new job when the session is resumed.
        const auto job = std::make_shared<Job>(
            api::JobInfo{"bash-" + api::newId().substr(0, 6), std::move(command)}, std::move(output));
        jobs.push_back(job);
        m_ctx.spawn("job", [this, agent, job](Stop stop) { return run(agent, job, std::move(stop)); });
        m_changed.notifyAll();
        return job->info.id;
    }

    std::vector<api::JobInfo> list(const Agent &agent) const override { return describeAll(agent.id()); }

    Task<Reading> read(AgentPtr agent, std::string id, Milliseconds patience, Stop stop) override
    {
        const JobPtr job = find(agent->id(), id);
        const Timeout limit(patience, stop);
        ++job->readers;
        const auto leave = qScopeGuard([&] { --job->readers; });
        try {
            while (job->output)
                co_await m_changed.wait(limit.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
        std::string output = std::exchange(job->unread, {}) + (job->output ? job->output->take() : "");
        co_return Reading{job->describe(), std::move(output)};
    }

    void kill(const Agent &agent, const std::string &id) override
    {
        find(agent.id(), id)->killer.request_stop();
    }

    JobPtr find(const std::string &sessionId, const std::string &id) const
    {
        for (const JobPtr &job : jobsOf(sessionId)) {
            if (job->info.id == id)
                return job;
        }
        throw Error("There is no job %1 in this session. Jobs end when Graft does.", id);
    }

    Task<> watch(api::SessionRef session, Sink<std::vector<api::JobInfo>> send, Stop stop) const
    {
        for (Json sent;;) {
            const std::vector<api::JobInfo> jobs = describeAll(session.sessionId);
            if (std::exchange(sent, toJson(jobs)) != sent)
                co_await send(jobs);
            else if (std::ranges::count(jobs, api::JobState::Running, &api::JobInfo::state) == 0)
                co_await m_changed.wait(stop);
            if (!jobs.empty())
                co_await sleep(watchInterval, stop);
        }
    }

private:
    std::vector<JobPtr> jobsOf(const std::string &sessionId) const
    {
        return m_bySession.contains(sessionId) ? m_bySession.at(sessionId) : std::vector<JobPtr>();
    }

    std::vector<api::JobInfo> describeAll(const std::string &sessionId) const
    {
        std::vector<api::JobInfo> all;
        std::ranges::transform(jobsOf(sessionId), std::back_inserter(all), &Job::describe);
        return all;
    }

    Task<> run(AgentPtr agent, JobPtr job, Stop unloading)
    {
        Process &process = job->output->process();
        const LinkedStop ending(unloading, job->killer.get_token());
        std::string notes;
        try {
            job->info.exitCode = (co_await process.exited(ending.stop())).code;
            co_await process.gone(ending.stop());
        } catch (const Error &error) {
            notes = error.what();
        } catch (const Cancelled &) {
        }
        const bool wasKilled = ending.stop().stop_requested();
        co_await process.end();
        try {
            notes += co_await process.review(Review::Programs);
        } catch (const Error &error) {
            notes += error.what();
        }

        job->unread = job->output->take() + notes;
        job->info = job->describe();
        job->info.state = wasKilled || !job->info.exitCode ? api::JobState::Killed : api::JobState::Exited;
        job->output.reset();
        m_changed.notifyAll();
        if (job->readers == 0 && !unloading.stop_requested() && agent->context().isLive())
            agent->inject(
                api::pluginMessage("jobs", fill("Job %1 has ended; job_output has the rest.", job->info.id)));
    }

    Context m_ctx;
    std::map<std::string, std::vector<JobPtr>> m_bySession;
    Condition m_changed;
};

void apply(Context ctx, Agents &, Remote &remote)
{
    auto &jobs = ctx.make<LocalJobs>(ctx);
    remote.serve<api::WatchJobs>(ctx, std::bind_front(&LocalJobs::watch, &jobs));
    remote.handle<api::KillJob>(
        ctx, [&jobs](const api::JobRef &ref) { jobs.find(ref.sessionId, ref.jobId)->killer.request_stop(); });
    ctx.provide<Jobs>(jobs);
}

} // namespace

GRAFT_PLUGIN("jobs", apply)

} // namespace graft
