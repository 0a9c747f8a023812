#include "scheduler.h"

#include "host/sessionstore.h"
#include "loader/loader.h"
#include "timing.h"

#include <QDateTime>

namespace graft {
namespace {

constexpr size_t maxSchedules = 100;
constexpr size_t maxPromptBytes = size_t(8) << 10;
// In the year 9999, which keeps sums of times in range.
constexpr int64_t latestTime = 253'400'000'000'000;

int64_t timeNow()
{
    return QDateTime::currentMSecsSinceEpoch();
}

api::Schedule scheduleFrom(const std::string &id, const Json &saved)
{
    auto schedule = fromJson<api::Schedule>(saved);
    if (schedule.id != id || trimmed(schedule.prompt).empty() || schedule.dueAt <= 0
        || std::max(schedule.dueAt, schedule.everyMs) > latestTime
        || (schedule.everyMs != 0 && schedule.everyMs < 1000))
        throw Error(Tr::tr("its id, prompt or times are not valid"));
    return schedule;
}

bool hasQueued(const Session &session, const std::string &idStart)
{
    return std::ranges::any_of(
        session.latest<api::AgentInbox>().value_or(api::AgentInbox()).messages,
        [&](const api::QueuedMessage &queued) { return queued.message.id.starts_with(idStart); });
}

} // namespace

Scheduler::Scheduler(Context ctx, Milliseconds retryAfter)
    : m_ctx(std::move(ctx))
    , m_retryAfter(retryAfter)
    , m_file(m_ctx.get<Launch>().home / "schedules.json")
    , m_alarm(m_ctx, std::bind_front(&Scheduler::review, this))
{
    watchFiles(m_ctx, {m_file.path()}, std::bind_front(&Scheduler::review, this));
    review();
}

std::vector<api::Schedule> Scheduler::read()
{
    std::vector<api::Schedule> schedules;
    for (const auto &[id, saved] : m_file.value().items()) {
        try {
            schedules.push_back(scheduleFrom(id, saved));
        } catch (const Error &error) {
            if (m_warnings.insert(id).second)
                logWarning(fill(Tr::tr("%1: %2 is skipped: %3"), m_file.path(), id, error.what()));
        }
    }
    std::ranges::sort(schedules, {}, [](const api::Schedule &one) { return std::tie(one.dueAt, one.id); });
    return schedules;
}

std::vector<api::ScheduleStatus> Scheduler::list()
{
    std::vector<api::ScheduleStatus> statuses;
    for (const api::Schedule &schedule : read())
        statuses.push_back({schedule, describeTiming(schedule),
                            isOurs(schedule) ? setbackOf(schedule).problem
                                             : fill(Tr::tr("It is sent only while the profile %1 is in use."),
                                                    schedule.profile)});
    return statuses;
}

Task<api::ScheduleStatus> Scheduler::add(api::Schedule schedule, Stop stop)
{
    if (trimmed(schedule.prompt).empty())
        throw Error(Tr::tr("Say what is to be sent, as in: /schedule in 10m Check the build"));
    if (schedule.prompt.size() > maxPromptBytes)
        throw Error(
            Tr::tr("A scheduled prompt has at most %1 KiB. Put the details in a file, and name that."),
            maxPromptBytes >> 10);
    const auto session = co_await m_ctx.get<SessionStore>().find(schedule.sessionId);
    if (!session)
        throw Error(Tr::tr("there is no session %1"), firstBytes(schedule.sessionId, 80));
    if (session->parent)
        throw Error(Tr::tr("A prompt cannot be scheduled for a sub-agent."));
    schedule.id = api::newId().substr(0, 8);
    schedule.profile = m_ctx.get<Launch>().profile;
    const auto insert = [&](Json &all) {
        if (all.size() >= maxSchedules)
            throw Error(Tr::tr("There are already %1 scheduled prompts. Remove one first."), maxSchedules);
        all[schedule.id] = toJson(schedule);
    };
    co_await m_file.update(insert, std::move(stop));
    review();
    co_return api::ScheduleStatus{schedule, describeTiming(schedule)};
}

Task<> Scheduler::removeIf(std::function<bool(const api::Schedule &)> isUnwanted, Stop stop)
{
    std::vector<api::Schedule> doomed = read();
    std::erase_if(doomed, std::not_fn(isUnwanted));
    if (doomed.empty())
        co_return;
    const auto erase = [&](Json &all) {
        for (const api::Schedule &schedule : doomed)
            all.erase(schedule.id);
    };
    co_await m_file.update(erase, std::move(stop));
    review();
}

Scheduler::Setback Scheduler::setbackOf(const api::Schedule &schedule) const
{
    const auto found = m_setbacks.find(schedule.id);
    return found != m_setbacks.end() && found->second.dueAt == schedule.dueAt ? found->second : Setback();
}

bool Scheduler::isOurs(const api::Schedule &schedule) const
{
    const auto &launch = m_ctx.get<Launch>();
    std::error_code absent;
    return schedule.profile == launch.profile || !exists(launch.home / "profiles" / schedule.profile, absent);
}

void Scheduler::review()
{
    int64_t next = 0;
    for (const api::Schedule &schedule : read()) {
        if (!isOurs(schedule) || m_sending.contains(schedule.id))
            continue;
        const int64_t time = std::max(schedule.dueAt, setbackOf(schedule).retryAt);
        if (time <= timeNow())
            m_ctx.spawn("scheduled prompt", std::bind_front(&Scheduler::attempt, this, schedule));
        else if (next == 0 || time < next)
            next = time;
    }
    m_alarm.set(next);
    changed.notifyAll();
}

Task<> Scheduler::attempt(api::Schedule schedule, Stop stop)
{
    m_sending.insert(schedule.id);
    try {
        co_await send(schedule, stop);
        m_setbacks.erase(schedule.id);
    } catch (const std::exception &error) {
        m_setbacks[schedule.id] = {schedule.dueAt, timeNow() + m_retryAfter.count(), error.what()};
    }
    m_sending.erase(schedule.id);
    throwIfStopped(stop);
    review();
}

Task<> Scheduler::send(api::Schedule schedule, Stop stop)
{
    co_await m_ctx.get<Loader>().ready(stop);
    if (!co_await m_ctx.get<SessionStore>().find(schedule.sessionId))
        co_return co_await removeIf([&](const api::Schedule &one) { return one.id == schedule.id; }, stop);

    const AgentPtr agent = co_await m_ctx.get<Agents>().open(schedule.sessionId, {}, stop);
    api::EventQuery query{.sessionId = schedule.sessionId,
                          .after = schedule.firedSeq,
                          .types = {std::string(api::ScheduleFired::type)}};
    for (const api::SessionEvent &event : co_await m_ctx.get<Sessions>().read(std::move(query), stop)) {
        const auto fired = event.as<api::ScheduleFired>();
        if (fired && fired->id == schedule.id && fired->dueAt == schedule.dueAt)
            co_return co_await advance(schedule, event.seq, stop);
    }
    while (agent->isRunning())
        co_await agent->whenIdle(stop);
    if (!agent->context().isLive())
        throw Cancelled();
    const std::vector<api::Schedule> now = read();
    if (const auto same = std::ranges::find(now, schedule.id, &api::Schedule::id);
        same == now.end() || same->dueAt != schedule.dueAt)
        co_return;

    Session &session = agent->session();
    session.append(api::ScheduleFired{schedule.id, schedule.dueAt});
    const int64_t firedSeq = session.latestEvent(api::ScheduleFired::type)->seq;
    // One whose turn could not start still waits in the inbox.
    if (const std::string idStart = fill("schedule-%1-", schedule.id); !hasQueued(session, idStart)) {
        api::Message message = api::userMessage(schedule.prompt);
        message.id = idStart + std::to_string(schedule.dueAt);
        agent->send(std::move(message), api::Delivery::NextTurn);
    }
    co_await session.flush(Durability::PowerLoss, stop);
    co_await advance(schedule, firedSeq, stop);
}

Task<> Scheduler::advance(api::Schedule schedule, int64_t firedSeq, Stop stop)
{
    const auto edit = [&](Json &all) {
        if (valueAt(all, {schedule.id, "dueAt"}) != schedule.dueAt)
            return;
        if (schedule.everyMs == 0)
            all.erase(schedule.id);
        else
            all[schedule.id].update({{"dueAt", nextTimeOf(schedule, timeNow())}, {"firedSeq", firedSeq}});
    };
    co_await m_file.update(edit, std::move(stop));
}

} // namespace graft
