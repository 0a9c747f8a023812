#pragma once

#include "api/archive.h"
#include "host/sessions.h"
#include "kernel/files.h"

namespace graft {

/// Where logs are kept. Calls take effect in the order made, are short, and cannot be cancelled.
class SessionStore
{
public:
    static constexpr std::string_view serviceName = "sessionPersistence";
    virtual ~SessionStore() = default;

    struct Batch
    {
        api::SessionInfo info;
        std::vector<api::SessionEvent> events;
        /// Removes the stored drafts before adding these.
        bool dropDrafts = false;
        std::vector<api::SessionEvent> drafts;
        Durability durability = Durability::Crash;
    };

    /// All or nothing.
    virtual Task<> write(std::shared_ptr<const Batch> batch) = 0;

    /// These answer the calls of api/log.h.
    virtual Task<api::EventPage> read(api::EventQuery query) = 0;
    virtual Task<api::LogSummary> summarize(std::string id) = 0;
    virtual Task<std::vector<api::OutlineEntry>> outline(std::string id) = 0;
    virtual Task<std::vector<api::FoundEvent>> findText(api::FindParams params) = 0;

    virtual Task<std::optional<api::SessionInfo>> find(std::string id) = 0;
    /// Newest first. Activity is as last written, so it may be a dead process's: see isLocked.
    virtual Task<std::vector<api::SessionInfo>> list() = 0;

    /// Makes the session `to` from the events of `from` up to its last turn/end at or before `through`,
    /// without its rewinds and what they hide. Throws if there is none.
    virtual Task<> copy(std::string from, int64_t through, api::SessionInfo to) = 0;
    /// Leaves nothing of the sessions in the files.
    virtual Task<> remove(std::vector<std::string> ids) = 0;
    virtual Task<std::vector<api::SearchHit>> search(api::SearchParams params) = 0;

    /// The right to write a session, which ends with the descriptor or the process; empty if it is taken.
    virtual Descriptor lock(const std::string &id) = 0;
    virtual bool isLocked(const std::string &id) = 0;

    /// Waits until another process has written something.
    virtual Task<> changedElsewhere(Stop stop) = 0;
};

} // namespace graft
