#pragma once

#include "api/log.h"
#include "host/history.h"
#include "kernel/events.h"

namespace graft {

/// What a flush guarantees against. Each commit survives the process; only a synced one survives the machine.
enum class Durability { Crash, PowerLoss };

/// A session that this process has open as its one writer. The lock is let go with the last pointer, which
/// must not outlive the holder's activation.
class Session
{
public:
    virtual ~Session() = default;

    virtual const api::SessionInfo &info() const = 0;
    virtual const HistoryItems &history() const = 0;

    /// Takes effect at once and is saved soon after, in one transaction with whatever else is logged before
    /// the event loop next runs.
    template<class E>
    void append(const E &event)
    {
        appendEvent(std::string(E::type), toJson(event));
    }
    virtual void appendEvent(std::string type, Json data) = 0;

    /// Logs work in progress, which followers see and a crash keeps, until dropDrafts.
    template<class E>
    void draft(const E &event)
    {
        draftEvent(std::string(E::type), toJson(event));
    }
    virtual void draftEvent(std::string type, Json data) = 0;
    virtual void dropDrafts() = 0;

    /// Waits until all that is logged is saved, and then as takeRewind does. Throws if the store cannot
    /// write; the events stay queued.
    virtual Task<> flush(Durability durability, Stop stop) = 0;
    /// After a SessionRewound, reads the history and the latest events again. Otherwise it returns at once.
    virtual Task<> takeRewind(Stop stop) = 0;

    /// The newest event of a kind that no rewind hides.
    template<class E>
    std::optional<E> latest() const
    {
        const api::SessionEvent *event = latestEvent(E::type);
        return event ? event->as<E>() : std::nullopt;
    }
    virtual const api::SessionEvent *latestEvent(std::string_view type) const = 0;

    /// Ends the open turn, if any, and leaves a valid history whatever state it was in: streamed text becomes
    /// a message, and every call without a result gets one that says so.
    virtual void endTurn(api::TurnEndReason reason) = 0;
};
using SessionPtr = std::shared_ptr<Session>;

/// An event or a draft was logged, though not yet saved.
using SessionAppended = Emit<"session/event", Session *, api::SessionEvent>;

/// A session is about to be deleted: whoever holds it lets go, and deletes what it keeps for it.
using SessionRemoving = Parallel<"session/removing", std::string>;

/// It has gone. What should outlast an idle session's agent, but not the session, is dropped now.
using SessionRemoved = Emit<"session/removed", std::string>;

/// Opens, reads, forks and removes sessions.
class Sessions
{
public:
    static constexpr std::string_view serviceName = "sessions";
    virtual ~Sessions() = default;

    /// Opens a session, or with `cwd` makes it if it does not exist; it is stored from its first event on. A
    /// turn that a dead host left open is ended first. Throws if it is unknown or another process has it
    /// open.
    virtual Task<SessionPtr> open(std::string id, std::optional<std::string> cwd, Stop stop) = 0;

    /// Newest first.
    virtual Task<std::vector<api::SessionInfo>> list() = 0;

    /// All the events that match, whatever the query's limits of a page, including any that this process has
    /// yet to save. It takes no lock.
    virtual Task<std::vector<api::SessionEvent>> read(api::EventQuery query, Stop stop) = 0;

    /// Copies the turns that ended at or before a seq, or all that have ended, into a new session. What a
    /// rewind hides is left behind.
    virtual Task<api::SessionInfo> fork(std::string id, std::optional<int64_t> through, Stop stop) = 0;

    /// Stops its turn and deletes it for good, with its sub-agents. Throws if it is unknown or another
    /// process has it open.
    virtual Task<> remove(std::string id, Stop stop) = 0;
};

} // namespace graft
