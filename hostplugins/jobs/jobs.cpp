#include "host/jobs.h"

#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

#include <QDateTime>

namespace graft {
namespace {

constexpr size_t maxEndedJobs = 32;
constexpr size_t shownBytes = 4096;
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

    bool isRunning() const { return info.state == api::JobState::Running; }

    api::JobInfo info;
    /// These are empty once it has ended, when `unread` holds the rest. Only a command has an output.
    Jobs::Worker worker;
    std::shared_ptr<CommandOutput> output;
    std::string unread;
    std::stop_source killer;
    int readers = 0;
};
using JobPtr = std::shared_ptr<Job>;

Task<Jobs::Ending> awaitCommand(std::shared_ptr<CommandOutput> output, Stop stop)
{
    Process &process = output->process();
    Jobs::Ending ending;
    std::string notes;
    try {
        ending.exitCode = (co_await process.exited(stop)).code;
        co_await process.gone(stop);
    } catch (const Error &error) {
        notes = error.what();
    } catch (const Cancelled &) {
    }
    co_await process.end();
    try {
        notes += co_await process.review(Review::Programs);
    } catch (const Error &error) {
        notes += error.what();
    }
    ending.output = output->take() + notes;
    co_return ending;
}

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
                if (std::ranges::any_of(jobs, &Job::isRunning))
                    return "a job";
            }
            return std::nullopt;
        });
    }

    std::string add(AgentPtr agent, std::string command, std::shared_ptr<CommandOutput> output) override
    {
        // Not a count, which would give an old id to a new job when the session is resumed.
        const std::string id = "bash-" + api::newId().substr(0, 6);
        const Worker worker{std::bind_front(awaitCommand, output),
                            [output](const Stop &) { return ready(output->take()); }};
        begin(agent, std::make_shared<Job>(api::JobInfo{id, std::move(command)}, worker, std::move(output)));
        return id;
    }

    void adopt(AgentPtr agent, api::JobInfo info, Worker worker) override
    {
        begin(agent, std::make_shared<Job>(std::move(info), std::move(worker)));
    }

    std::vector<api::JobInfo> listOf(const std::string &sessionId) const override
    {
        std::vector<api::JobInfo> all;
        std::ranges::transform(jobsOf(sessionId), std::back_inserter(all), &Job::describe);
        return all;
    }

    Task<Reading> read(AgentPtr agent, std::string id, Milliseconds patience, Stop stop) override
    {
        const JobPtr job = find(agent->id(), id);
        const Timeout limit(patience, stop);
        ++job->readers;
        const auto leave = qScopeGuard([&] { --job->readers; });
        try {
            while (job->isRunning())
                co_await m_changed.wait(limit.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
        std::string output;
        if (const auto take = job->worker.take)
            output = co_await take(stop);
        output += std::exchange(job->unread, {});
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
            const std::vector<api::JobInfo> jobs = listOf(session.sessionId);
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

    void begin(const AgentPtr &agent, const JobPtr &job)
    {
        std::vector<JobPtr> &jobs = m_bySession[agent->id()];
        const auto hasEnded = std::not_fn(&Job::isRunning);
        if (size_t(std::ranges::count_if(jobs, hasEnded)) >= maxEndedJobs)
            jobs.erase(std::ranges::find_if(jobs, hasEnded));
        job->info.startedAt = QDateTime::currentMSecsSinceEpoch();
        jobs.push_back(job);
        announce(agent, *job);
        m_ctx.spawn("job", [this, agent, job](Stop stop) { return run(agent, job, std::move(stop)); });
    }

    void announce(const AgentPtr &agent, const Job &job) const
    {
        m_changed.notifyAll();
        if (m_ctx.isLive())
            m_ctx.emit<JobChanged>(agent, job.info);
    }

    Task<> run(AgentPtr agent, JobPtr job, Stop unloading)
    {
        const LinkedStop killing(unloading, job->killer.get_token());
        Ending ending = co_await job->worker.run(killing.stop());
        job->unread = std::move(ending.output);
        job->info.output =
            job->output ? job->output->recent() : std::string(lastBytes(job->unread, shownBytes));
        job->info.exitCode = ending.exitCode;
        job->info.endedAt = QDateTime::currentMSecsSinceEpoch();
        job->info.state = killing.stop().stop_requested() || !ending.exitCode ? api::JobState::Killed
                                                                              : api::JobState::Exited;
        job->worker = {};
        job->output.reset();
        announce(agent, *job);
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
