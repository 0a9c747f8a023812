#pragma once

#include "alarm.h"
#include "api/schedules.h"
#include "host/agents.h"
#include "kernel/jsonfile.h"

namespace graft {

/// Keeps the schedules of a home in a file that all of its hosts share, and sends those that are due. The
/// lock on a session decides which host does, and the session's log whether one has.
class Scheduler
{
public:
    /// `ctx` has injected Agents, Launch, Loader, Sessions and SessionStore.
    Scheduler(Context ctx, Milliseconds retryAfter);

    /// The soonest first.
    std::vector<api::ScheduleStatus> list();
    /// Gives it its id and profile.
    Task<api::ScheduleStatus> add(api::Schedule schedule, Stop stop);
    Task<> removeIf(std::function<bool(const api::Schedule &)> isUnwanted, Stop stop);
    bool isSending() const { return !m_sending.empty(); }

    Condition changed;

private:
    struct Setback
    {
        int64_t dueAt = 0;
        int64_t retryAt = 0;
        std::string problem;
    };

    std::vector<api::Schedule> read();
    Setback setbackOf(const api::Schedule &schedule) const;
    bool isOurs(const api::Schedule &schedule) const;
    void review();
    Task<> attempt(api::Schedule schedule, Stop stop);
    Task<> send(api::Schedule schedule, Stop stop);
    Task<> advance(api::Schedule schedule, int64_t firedSeq, Stop stop);

    Context m_ctx;
    Milliseconds m_retryAfter;
    JsonFile m_file;
    Alarm m_alarm;
    std::set<std::string> m_sending;
    std::map<std::string, Setback> m_setbacks;
    std::set<std::string> m_warnings;
};

} // namespace graft
