#include "host/commands.h"
#include "host/phrases.h"
#include "host/sessionstore.h"
#include "loader/loader.h"
#include "remote/remote.h"
#include "scheduler.h"
#include "timing.h"

#include <QDateTime>

// The ways in to the scheduler: /schedule, and Remote. The model has none.
namespace graft {
namespace {

struct Config
{
    /// The pause after a prompt could not be sent, as when another process has its session.
    int retryAfterMs = 30'000;
};

std::string lineFor(const api::ScheduleStatus &status)
{
    const std::string &prompt = status.schedule.prompt;
    return std::string(trimmed(fill("%1  %2: %3  %4", status.schedule.id, status.timing,
                                    firstBytes(prompt.substr(0, prompt.find('\n')), 200), status.problem)));
}

std::string listFor(Scheduler &scheduler, const std::string &sessionId)
{
    std::vector<std::string> lines;
    for (const api::ScheduleStatus &status : scheduler.list()) {
        if (status.schedule.sessionId == sessionId)
            lines.push_back(lineFor(status));
    }
    return lines.empty() ? fill(Tr::tr("Nothing is scheduled. Try: /schedule in 10m Check the build"))
                         : join(lines, "\n");
}

Task<> removeOne(Scheduler *scheduler, api::ScheduleRef unwanted, Stop stop)
{
    const auto isIt = [&](const api::Schedule &schedule) { return schedule.id == unwanted.id; };
    if (std::ranges::none_of(scheduler->list(), isIt, &api::ScheduleStatus::schedule))
        throw Error(Tr::tr("There is no scheduled prompt \"%1\"."), firstBytes(unwanted.id, 80));
    co_await scheduler->removeIf(isIt, std::move(stop));
}

Task<CommandResult> runSchedule(Scheduler *scheduler, AgentPtr agent, std::string args, Stop stop)
{
    std::string_view rest = args;
    if (rest.empty() || rest == "list")
        co_return {listFor(*scheduler, agent->id())};
    if (takeWord(rest) == "remove") {
        co_await removeOne(scheduler, {std::string(rest)}, stop);
        co_return {fill(Tr::tr("The scheduled prompt is removed."))};
    }
    rest = args;
    api::Schedule schedule = takeTiming(rest, QDateTime::currentMSecsSinceEpoch());
    schedule.sessionId = agent->id();
    schedule.prompt = rest;
    // This may be the first thing in the session.
    co_await agent->session().flush(Durability::PowerLoss, stop);
    co_return {lineFor(co_await scheduler->add(std::move(schedule), stop))};
}

api::Schedule scheduleFor(const api::ScheduleRequest &request)
{
    std::string_view rest = request.when;
    api::Schedule schedule = takeTiming(rest, QDateTime::currentMSecsSinceEpoch());
    if (!rest.empty())
        throw Error(Tr::tr("\"%1\" is no part of a time."), firstBytes(rest, 80));
    schedule.sessionId = request.sessionId;
    schedule.prompt = trimmed(request.prompt);
    return schedule;
}

void apply(Context ctx, Config config, Commands &commands, Remote &remote, Agents &, Launch &, Loader &,
           Sessions &, SessionStore &)
{
    if (config.retryAfterMs < 1)
        throw Error(Tr::tr("retryAfterMs must be at least 1, not %1"), config.retryAfterMs);
    auto &scheduler = ctx.make<Scheduler>(ctx, Milliseconds(config.retryAfterMs));
    commands.add(ctx, {{"schedule", fill(Tr::tr("Send a prompt later, once or repeatedly")),
                        fill(Tr::tr("in 10m | at 14:30 | every 2h, then the prompt"))},
                       std::bind_front(runSchedule, &scheduler)});
    remote.serveValue<api::WatchSchedules>(ctx, scheduler.changed, [&scheduler] { return scheduler.list(); });
    remote.handle<api::CheckSchedule>(ctx, [](const api::ScheduleRequest &request) { scheduleFor(request); });
    remote.handle<api::AddSchedule>(ctx, [&scheduler](const api::ScheduleRequest &request, Stop stop) {
        return scheduler.add(scheduleFor(request), std::move(stop));
    });
    remote.handle<api::RemoveSchedule>(ctx, std::bind_front(removeOne, &scheduler));
    ctx.on<SessionRemoved>([ctx, &scheduler](const std::string &id) {
        const auto isOfIt = [id](const api::Schedule &schedule) { return schedule.sessionId == id; };
        ctx.spawn("removing schedules", std::bind_front(&Scheduler::removeIf, &scheduler, isOfIt));
    });
    ctx.on<AppBusy>([&scheduler] {
        return scheduler.isSending() ? std::optional<std::string>("a scheduled prompt") : std::nullopt;
    });
}

GRAFT_PLUGIN("schedule", apply)

} // namespace
} // namespace graft
