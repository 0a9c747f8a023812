#include "livesession.h"

#include "api/rewind.h"

#include <QDateTime>

namespace graft {
namespace {

constexpr Milliseconds saveRetryDelay(2000);

} // namespace

LiveSession::LiveSession(Context ctx, SessionStore &store, Descriptor lock, api::SessionInfo info,
                         OnSaved onSaved)
    : m_ctx(std::move(ctx))
    , m_store(store)
    , m_lock(std::move(lock))
    , m_info(std::move(info))
    , m_onSaved(std::move(onSaved))
{}

Task<> LiveSession::load(Stop stop)
{
    m_state = co_await LogState::load(&m_store, m_info.id, stop);
    api::EventQuery query{.sessionId = m_info.id,
                          .types = {std::string(api::TurnStart::type)},
                          .newestFirst = true,
                          .withHidden = true,
                          .maxEvents = 1};
    const api::EventPage start = co_await m_store.read(query);
    const auto replay = [this](const api::SessionEvent &event) {
        m_turn.apply(event);
        m_lastSeq = event.seq;
    };
    query = {.sessionId = m_info.id,
             .after = start.events.empty() ? 0 : start.events.front().seq - 1,
             .withHidden = true,
             .withDrafts = true};
    co_await readEach(&m_store, query, replay, stop);
    m_info.activity = m_turn.activity();
    m_hasDrafts = m_turn.activity() != api::Activity::Idle;
}

api::SessionEvent LiveSession::stamp(std::string type, Json data)
{
    // Drafts go only together with a later seq. Otherwise a crash could give out again one that a client has
    // seen.
    if (std::exchange(m_dropsDrafts, false)) {
        openBatch().dropDrafts = true;
        openBatch().drafts.clear();
    }
    return {++m_lastSeq, QDateTime::currentMSecsSinceEpoch(), std::move(type), std::move(data)};
}

void LiveSession::fold(api::SessionEvent event)
{
    m_turn.apply(event);
    m_info.activity = m_turn.activity();
    if (const auto title = event.as<api::SessionTitle>())
        m_info.title = title->title;
    else if (const auto archive = event.as<api::SessionArchived>())
        m_info.archived = archive->archived;
    else if (const auto birth = event.as<api::SessionParent>())
        m_info.parent = birth->parent;
    else if (event.type == api::TurnStart::type)
        m_info.archived = false;
    if (event.type == api::SessionRewound::type)
        m_isRewinding = true;
    else
        m_state.apply(std::move(event));
}

void LiveSession::appendEvent(std::string type, Json data)
{
    if (type == api::SessionRewound::type && m_turn.isInTurn())
        throw Error(Tr::tr("A session cannot be rewound while a turn runs. Stop the turn first."));
    api::SessionEvent event = stamp(std::move(type), std::move(data));
    // Only conversation moves a session up the list; renaming or repairing it does not.
    if (event.type == api::UserMessage::type || event.type == api::AssistantMessage::type)
        m_info.updatedAt = event.time;
    fold(event);
    openBatch().events.push_back(event);
    announce(std::move(event));
}

void LiveSession::draftEvent(std::string type, Json data)
{
    api::SessionEvent event = stamp(std::move(type), std::move(data));
    m_turn.apply(event);
    m_hasDrafts = true;
    openBatch().drafts.push_back(event);
    announce(std::move(event));
}

// What a listener logs is announced only after every listener has heard the event that caused it.
void LiveSession::announce(api::SessionEvent event)
{
    m_unannounced.push_back(std::move(event));
    if (m_unannounced.size() > 1)
        return;
    for (; !m_unannounced.empty(); m_unannounced.pop_front())
        m_ctx.emit<SessionAppended>(this, m_unannounced.front());
}

void LiveSession::dropDrafts()
{
    m_turn.forgetDrafts();
    m_dropsDrafts |= std::exchange(m_hasDrafts, false);
}

const api::SessionEvent *LiveSession::latestEvent(std::string_view type) const
{
    const auto found = m_state.latest.find(type);
    return found == m_state.latest.end() ? nullptr : &found->second;
}

void LiveSession::endTurn(api::TurnEndReason reason)
{
    OpenTurn(m_turn).close(*this, std::move(reason));
}

Task<> LiveSession::flush(Durability durability, Stop stop)
{
    const auto keepAlive = shared_from_this();
    if (durability == Durability::PowerLoss)
        openBatch().durability = durability;
    co_await whenSaved(stop);
    co_await takeRewind(stop);
}

Task<> LiveSession::takeRewind(Stop stop)
{
    const auto keepAlive = shared_from_this();
    while (m_isRewinding) {
        const int64_t lastSeq = m_lastSeq;
        co_await whenSaved(stop);
        LogState state = co_await LogState::load(&m_store, m_info.id, stop);
        // What was logged meanwhile may be missing from it.
        if (lastSeq == m_lastSeq && std::exchange(m_isRewinding, false))
            m_state = std::move(state);
    }
}

Task<> LiveSession::whenSaved(Stop stop)
{
    if (m_queue.empty())
        co_return;
    if (m_hasGivenUp)
        throw Error("%1", *m_info.problem);
    m_flushWanted.notifyAll();
    for (const auto last = m_queue.back(); std::ranges::find(m_queue, last) != m_queue.end();) {
        co_await m_attempted.wait(stop);
        if (m_info.problem)
            throw Error("%1", *m_info.problem);
    }
}

SessionStore::Batch &LiveSession::openBatch()
{
    if (!m_openBatch) {
        m_openBatch = m_queue.emplace_back(std::make_shared<SessionStore::Batch>()).get();
        // Not spawned: what dependents log while they unload must still be saved.
        if (m_queue.size() == 1)
            saveQueue(shared_from_this());
    }
    return *m_openBatch;
}

// Runs for as long as the queue has anything in it, and never throws.
Task<> LiveSession::saveQueue([[maybe_unused]] std::shared_ptr<LiveSession> keepAlive)
{
    const Work work(m_ctx, "saving a session");
    co_await nextTurn();
    while (true) {
        if (m_queue.front().get() == m_openBatch) {
            m_openBatch->info = m_info;
            m_openBatch = nullptr;
        }
        const auto batch = m_queue.front();
        const bool hadProblem = m_info.problem.has_value();
        const bool isSaved = co_await save(batch);
        if (isSaved)
            m_queue.pop_front();
        m_attempted.notifyAll();
        m_onSaved(m_info, !isSaved || hadProblem || !batch->events.empty());
        if (m_queue.empty())
            co_return;
        if (!isSaved && !co_await mayRetry(work.stop()))
            co_return;
    }
}

Task<bool> LiveSession::save(std::shared_ptr<SessionStore::Batch> batch)
{
    batch->info.problem.reset();
    try {
        co_await m_store.write(batch);
        m_info.problem.reset();
    } catch (const std::exception &error) {
        m_info.problem = fill(
            Tr::tr(
                "The session cannot be saved: %1. Free some space or repair the file; Graft keeps trying."),
            error.what());
    }
    co_return !m_info.problem.has_value();
}

Task<bool> LiveSession::mayRetry(Stop stop)
{
    if (stop.stop_requested()) {
        logWarning(fill(Tr::tr("the last events of session %1 were not saved"), m_info.id));
        m_hasGivenUp = true;
        co_return false;
    }
    const Timeout delay(saveRetryDelay, stop);
    try {
        co_await m_flushWanted.wait(delay.stop());
    } catch (const Cancelled &) {
        // Time is up, or this is the last chance.
    }
    co_return true;
}

} // namespace graft
