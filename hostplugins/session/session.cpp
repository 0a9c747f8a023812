#include "host/turnstile.h"
#include "host/workspace.h"
#include "knownsessions.h"
#include "livesession.h"
#include "loader/launch.h"
#include "remote/remote.h"

#include <QDateTime>

// Opens sessions, one writer each, and lets clients follow what is saved.
namespace graft {
namespace {

constexpr Milliseconds releaseLimit(15'000);
constexpr Milliseconds elsewhereInterval(200);
// A little longer than a host keeps an agent that nothing uses.
constexpr Milliseconds handOverLimit(7000);
constexpr int maxPageBytes = 4 << 20;

// What one stream has yet to send.
struct Feed
{
    /// Empty for a feed of the list.
    std::string sessionId;
    /// It must read the store again.
    bool isStale = true;
    std::map<std::string, api::SessionInfo> changed;
    std::vector<std::string> removed;
    Condition news;
};

std::vector<std::string> withDescendants(const std::string &id, const std::vector<api::SessionInfo> &sessions)
{
    std::map<std::string, std::vector<std::string>> children;
    for (const api::SessionInfo &session : sessions) {
        if (session.parent)
            children[*session.parent].push_back(session.id);
    }
    std::vector family{id};
    for (size_t next = 0; next < family.size(); ++next)
        std::ranges::move(std::exchange(children[family[next]], {}), std::back_inserter(family));
    return family;
}

class SessionService final : public Sessions
{
public:
    SessionService(Context ctx, SessionStore &store)
        : m_ctx(std::move(ctx))
        , m_store(store)
    {}

    Task<SessionPtr> open(std::string id, std::optional<std::string> cwd, Stop stop) override
    {
        if (id.empty() || id.size() > 64
            || id.find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz-") != std::string::npos)
            throw Error(Tr::tr("\"%1\" is not the id of a session"), firstBytes(id, 80));
        const Turnstile::Pass pass = co_await m_turnstile.enter(id, stop);
        if (const SessionPtr live = findLive(id)) {
            co_await live->takeRewind(stop);
            co_return live;
        }
        Descriptor lock = co_await lockOnceLeft(id, stop);
        const auto stored = co_await m_store.find(id);
        api::SessionInfo info = stored ? *stored
                                : cwd  ? co_await newSession(id, *cwd)
                                       : co_await storedInfo(id);
        const auto session = std::make_shared<LiveSession>(m_ctx, m_store, std::move(lock), std::move(info),
                                                           std::bind_front(&SessionService::noteSaved, this));
        if (stored) {
            co_await session->load(stop);
            m_opened.insert(id);
        }
        m_live[id] = session;
        session->endTurn({api::TurnEndKind::Interrupted});
        co_return session;
    }

    Task<std::vector<api::SessionInfo>> list() override
    {
        auto sessions = co_await m_store.list();
        for (api::SessionInfo &info : sessions) {
            if (isAbandoned(info))
                info.activity = api::Activity::Idle;
        }
        co_return sessions;
    }

    Task<std::vector<api::SessionEvent>> read(api::EventQuery query, Stop stop) override
    {
        if (const SessionPtr live = findLive(query.sessionId))
            co_await live->flush(Durability::Crash, stop);
        std::vector<api::SessionEvent> events;
        const auto keep = [&](api::SessionEvent event) { events.push_back(std::move(event)); };
        query.maxEvents.reset();
        co_await readEach(&m_store, std::move(query), keep, stop);
        co_return events;
    }

    Task<api::SessionInfo> fork(std::string id, std::optional<int64_t> through, Stop stop) override
    {
        if (const SessionPtr live = findLive(id))
            co_await live->flush(Durability::Crash, stop);
        const api::SessionInfo source = co_await storedInfo(id);
        const api::SessionInfo copy = co_await newSession(api::newId(), source.cwd);
        co_await m_store.copy(id, through.value_or(INT64_MAX), copy);
        const SessionPtr session = co_await open(copy.id, {}, stop);
        session->append(api::SessionTitle{fill(Tr::tr("%1 (fork)"), source.title)});
        co_await session->flush(Durability::PowerLoss, stop);
        co_return session->info();
    }

    Task<> remove(std::string id, Stop stop) override
    {
        const Turnstile::Pass pass = co_await m_turnstile.enter(id, stop);
        co_await storedInfo(id);
        Descriptor lock = findLive(id) ? Descriptor() : lockOrThrow(id);
        co_await release(id, stop);
        if (!lock)
            lock = lockOrThrow(id);
        const std::vector<std::string> family = withDescendants(id, co_await m_store.list());
        for (size_t index = 1; index < family.size(); ++index)
            co_await release(family[index], stop);
        co_await m_store.remove(family);
        for (const std::string &gone : family) {
            m_opened.erase(gone);
            m_ctx.emit<SessionRemoved>(gone);
            forEachFeed([&](Feed &feed) {
                feed.changed.erase(gone);
                if (feed.sessionId.empty())
                    feed.removed.push_back(gone);
            });
        }
    }

    Task<> watch(Nothing, Sink<api::SessionChanges> send, Stop stop)
    {
        const auto feed = subscribe({});
        KnownSessions known;
        while (true) {
            auto removed = std::exchange(feed->removed, {});
            std::vector<api::SessionInfo> latest;
            for (auto &[id, info] : std::exchange(feed->changed, {}))
                latest.push_back(std::move(info));
            const bool isWhole = std::exchange(feed->isStale, false);
            if (isWhole)
                latest = co_await list();
            const auto pages = known.learn({isWhole, std::move(latest), std::move(removed)});
            for (const api::SessionChanges &page : pages)
                co_await send(page);
            if (!feed->isStale && feed->changed.empty() && feed->removed.empty())
                co_await feed->news.wait(stop);
        }
    }

    Task<> follow(bool withHidden, api::FollowParams params, Sink<api::EventPage> send, Stop stop)
    {
        const auto feed = subscribe(params.sessionId);
        api::EventQuery query{.sessionId = params.sessionId,
                              .after = params.after,
                              .withHidden = withHidden,
                              .withDrafts = true};
        for (bool wasCaughtUp = false;;) {
            // Nothing announces the death of another process, so a turn that one runs is looked at now and
            // then.
            const bool runsElsewhere = co_await endTurnIfAbandoned(params.sessionId, stop);
            if (wasCaughtUp && !feed->isStale) {
                co_await (runsElsewhere ? sleep(elsewhereInterval, stop) : feed->news.wait(stop));
                continue;
            }
            feed->isStale = false;
            api::EventPage page = co_await m_store.read(query);
            query.pass(page);
            if (!std::exchange(wasCaughtUp, page.caughtUp) || !page.events.empty())
                co_await send(std::move(page));
        }
    }

private:
    SessionPtr findLive(const std::string &id)
    {
        std::erase_if(m_live, [](const auto &entry) { return entry.second.expired(); });
        const auto found = m_live.find(id);
        return found == m_live.end() ? nullptr : found->second.lock();
    }

    Task<> release(std::string id, Stop stop)
    {
        co_await m_ctx.parallel<SessionRemoving>(id, stop);
        for (const Timeout patience(releaseLimit, stop); findLive(id);) {
            if (patience.hasExpired())
                throw Error(Tr::tr("The session is still in use, so it was not deleted."));
            co_await sleep(Milliseconds(5), stop);
        }
    }

    Descriptor lockOrThrow(const std::string &id) const
    {
        Descriptor lock = m_store.lock(id);
        if (!lock)
            throw Error(Tr::tr(
                "This session is open in another Graft process. Quit that Graft first, or use another session."));
        return lock;
    }

    // The host of the profile that a window has just left holds its idle sessions a moment longer.
    Task<Descriptor> lockOnceLeft(std::string id, Stop stop) const
    {
        for (const Timeout patience(handOverLimit, stop); !patience.hasExpired();) {
            if (Descriptor lock = m_store.lock(id))
                co_return std::move(lock);
            if (const auto info = co_await m_store.find(id); !info || info->activity != api::Activity::Idle)
                break;
            co_await sleep(Milliseconds(20), stop);
        }
        co_return lockOrThrow(id);
    }

    Task<api::SessionInfo> storedInfo(std::string id) const
    {
        const auto info = co_await m_store.find(id);
        if (!info)
            throw Error(Tr::tr("there is no session %1"), id);
        co_return *info;
    }

    Task<api::SessionInfo> newSession(std::string id, std::string cwd) const
    {
        const int64_t now = QDateTime::currentMSecsSinceEpoch();
        return offThread([=, home = m_ctx.get<Launch>().home] {
            const Path folder = resolveWorkspace(cwd);
            return api::SessionInfo{.id = id,
                                    .cwd = folder,
                                    .createdAt = now,
                                    .updatedAt = now,
                                    .origin = originOf(folder, home)};
        });
    }

    // Returns whether another process is running a turn in it.
    Task<bool> endTurnIfAbandoned(std::string id, Stop stop)
    {
        if (findLive(id))
            co_return false;
        const auto info = co_await m_store.find(id);
        if (!info || info->activity == api::Activity::Idle)
            co_return false;
        if (!isAbandoned(*info))
            co_return true;
        co_await open(id, {}, stop);
        co_return false;
    }

    // Its writer died in mid-turn.
    bool isAbandoned(const api::SessionInfo &info) const
    {
        return info.activity != api::Activity::Idle && !m_store.isLocked(info.id);
    }

    std::shared_ptr<Feed> subscribe(std::string sessionId)
    {
        if (!std::exchange(m_watchesStore, true))
            m_ctx.spawn("watching other processes", std::bind_front(&SessionService::watchStore, this));
        auto feed = std::make_shared<Feed>(std::move(sessionId));
        std::erase_if(m_feeds, [](const auto &weak) { return weak.expired(); });
        m_feeds.push_back(feed);
        return feed;
    }

    void forEachFeed(const std::function<void(Feed &)> &update) const
    {
        for (const auto &weak : m_feeds) {
            if (const auto feed = weak.lock()) {
                update(*feed);
                if (feed->isStale || feed->sessionId.empty())
                    feed->news.notifyAll();
            }
        }
    }

    void noteSaved(const api::SessionInfo &info, bool isListed)
    {
        m_opened.insert(info.id);
        forEachFeed([&](Feed &feed) {
            if (feed.sessionId == info.id)
                feed.isStale = true;
            else if (feed.sessionId.empty() && isListed)
                feed.changed[info.id] = info;
        });
    }

    Task<> watchStore(Stop stop)
    {
        while (true) {
            co_await m_store.changedElsewhere(stop);
            forEachFeed([](Feed &feed) { feed.isStale = true; });
            try {
                co_await announceRemovedElsewhere(stop);
            } catch (const Error &error) {
                logWarning(error.what());
            }
        }
    }

    Task<> announceRemovedElsewhere(Stop stop)
    {
        for (const std::string &id : std::set(m_opened)) {
            throwIfStopped(stop);
            if (co_await m_store.find(id) || findLive(id) || m_opened.erase(id) == 0)
                continue;
            co_await m_ctx.parallel<SessionRemoving>(id, stop);
            m_ctx.emit<SessionRemoved>(id);
        }
    }

    Context m_ctx;
    SessionStore &m_store;
    std::map<std::string, std::weak_ptr<LiveSession>> m_live;
    /// Stored sessions that have been open here, and for which plugins may still keep something.
    std::set<std::string> m_opened;
    /// Opening and removing one session never overlap.
    Turnstile m_turnstile;
    std::vector<std::weak_ptr<Feed>> m_feeds;
    bool m_watchesStore = false;
};

Task<api::LogSummary> summarize(SessionStore *store, api::SessionRef session, Stop)
{
    api::LogSummary summary = co_await store->summarize(session.sessionId);
    std::erase_if(summary.latest, [](const auto &event) { return !api::LogSummary::lists(event.type); });
    co_return summary;
}

void apply(Context ctx, Launch &, SessionStore &store, Remote &remote)
{
    auto &sessions = ctx.make<SessionService>(ctx, store);
    ctx.provide<Sessions>(sessions);
    remote.serve<api::WatchSessions>(ctx, std::bind_front(&SessionService::watch, &sessions));
    remote.serve<api::FollowSession>(ctx, std::bind_front(&SessionService::follow, &sessions, true));
    remote.serve<api::FollowConversation>(ctx, std::bind_front(&SessionService::follow, &sessions, false));
    remote.handle<api::SummarizeLog>(ctx, std::bind_front(summarize, &store));
    remote.handle<api::ReadEvents>(ctx, [&store](api::EventQuery query, Stop) {
        query.maxBytes = std::min(query.maxBytes, maxPageBytes);
        return store.read(std::move(query));
    });
    remote.handle<api::OutlineSession>(
        ctx, [&store](api::SessionRef session, Stop) { return store.outline(std::move(session.sessionId)); });
    remote.handle<api::FindInSession>(
        ctx, [&store](api::FindParams params, Stop) { return store.findText(std::move(params)); });
}

GRAFT_PLUGIN("session", apply)

} // namespace
} // namespace graft
