#pragma once

#include "logstate.h"
#include "openturn.h"

#include <deque>

namespace graft {

/// An open session: the state folded from its log, and the queue of what is not yet saved.
class LiveSession final : public Session, public std::enable_shared_from_this<LiveSession>
{
public:
    /// Called after each attempt to save. `isListed` says whether the session's list entry may have changed.
    using OnSaved = std::function<void(const api::SessionInfo &info, bool isListed)>;

    LiveSession(Context ctx, SessionStore &store, Descriptor lock, api::SessionInfo info, OnSaved onSaved);

    /// Folds the stored log.
    Task<> load(Stop stop);

    const api::SessionInfo &info() const override { return m_info; }
    const HistoryItems &history() const override { return m_state.history.items(); }
    void appendEvent(std::string type, Json data) override;
    void draftEvent(std::string type, Json data) override;
    void dropDrafts() override;
    Task<> flush(Durability durability, Stop stop) override;
    Task<> takeRewind(Stop stop) override;
    const api::SessionEvent *latestEvent(std::string_view type) const override;
    void endTurn(api::TurnEndReason reason) override;

private:
    api::SessionEvent stamp(std::string type, Json data);
    void fold(api::SessionEvent event);
    void announce(api::SessionEvent event);
    Task<> whenSaved(Stop stop);
    SessionStore::Batch &openBatch();
    Task<> saveQueue(std::shared_ptr<LiveSession> keepAlive);
    Task<bool> save(std::shared_ptr<SessionStore::Batch> batch);
    Task<bool> mayRetry(Stop stop);

    Context m_ctx;
    SessionStore &m_store;
    Descriptor m_lock;
    api::SessionInfo m_info;
    OnSaved m_onSaved;

    LogState m_state;
    /// A rewind was logged that m_state does not show yet.
    bool m_isRewinding = false;
    OpenTurn m_turn;
    std::deque<api::SessionEvent> m_unannounced;
    int64_t m_lastSeq = 0;
    bool m_hasDrafts = false;
    bool m_dropsDrafts = false;

    std::deque<std::shared_ptr<SessionStore::Batch>> m_queue;
    /// The last of the queue, unless that has been handed to the store.
    SessionStore::Batch *m_openBatch = nullptr;
    bool m_hasGivenUp = false;
    Condition m_attempted;
    Condition m_flushWanted;
};

} // namespace graft
