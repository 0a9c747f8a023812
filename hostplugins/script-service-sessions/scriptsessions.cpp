#include "api/rewind.h"
#include "host/secrets.h"
#include "host/sessionarchive.h"
#include "host/sessionstore.h"
#include "host/workspace.h"
#include "kernel/plugin.h"
#include "waterfalls.h"

// Offers scripts the services that read sessions. node/sessionlog.js numbers the events as DSH does.
namespace graft::scriptsessions {
namespace {

constexpr size_t maxEventBytes = 256 << 10;
constexpr size_t maxTypeBytes = 100;
constexpr int maxSearchHits = 1000;

/// Whatever a script logs is inside one of these, which nothing of Graft's reads.
struct PluginEvent
{
    static constexpr std::string_view stored = "plugin/event";
    std::string package;
    std::string type;
    Json data;
};

// Other scripts would take these for Graft's.
constexpr std::array reservedAreas{
    "acp",      "agent",   "agent-preset", "approval", "assistant",  "command", "compaction",
    "goal",     "graft",   "llm",          "model",    "permission", "plan",    "plugin",
    "question", "request", "rewind",       "sandbox",  "schedule",   "session", "step",
    "subagent", "todo",    "tool",         "turn",     "user"};

Task<api::SessionEvent> append(Sessions *sessions, std::string id, PluginEvent event, Stop stop)
{
    if (event.type.empty() || event.type.size() > maxTypeBytes)
        throw Error(Tr::tr("The type of an event has from 1 to %1 bytes."), maxTypeBytes);
    if (std::ranges::count(reservedAreas, event.type.substr(0, event.type.find('/'))) > 0)
        throw scriptError("UNSUPPORTED", Error(Tr::tr("Only Graft logs events such as %1."), event.type));
    if (dumpJson(event.data).size() > maxEventBytes)
        throw Error(Tr::tr("An event has at most %1 KiB."), maxEventBytes >> 10);
    const SessionPtr session = co_await sessions->open(id, {}, stop);
    session->appendEvent(std::string(PluginEvent::stored), toJson(event));
    const api::SessionEvent logged = *session->latestEvent(PluginEvent::stored);
    co_await session->flush(Durability::Crash, stop);
    co_return logged;
}

Task<std::optional<api::SessionEvent>> latest(SessionStore *store, AgentPtr open, std::string id,
                                              std::string type)
{
    if (open) {
        const api::SessionEvent *event = open->session().latestEvent(type);
        co_return event ? std::optional(*event) : std::nullopt;
    }
    const api::EventQuery query{.sessionId = id, .types = {type}, .newestFirst = true, .maxEvents = 1};
    const api::EventPage page = co_await store->read(query);
    co_return page.events.empty() ? std::nullopt : std::optional(page.events.front());
}

// What a rewind hides keeps its place, so that no event changes its number.
Task<std::vector<api::SessionEvent>> readRange(Sessions *sessions, std::string id, int64_t first,
                                               int64_t last, Stop stop)
{
    api::EventQuery query{
        .sessionId = id, .types = {std::string(api::SessionRewound::type)}, .withHidden = true};
    const auto rewinds = co_await sessions->read(query, stop);
    const auto rewound = rewinds.empty() ? std::nullopt : rewinds.back().as<api::SessionRewound>();
    query = {.sessionId = id,
             .after = std::max<int64_t>(first, 1) - 1,
             .before = std::min(last, INT64_MAX - 1) + 1,
             .withHidden = true};
    auto events = co_await sessions->read(query, stop);
    for (api::SessionEvent &event : events) {
        if (rewound && rewound->hides(event.seq, event.type))
            event = {event.seq, event.time, "session/hidden", Json::object()};
    }
    co_return events;
}

void offerSessions(const Context &ctx, Sessions &sessions, SessionStore &store, Feed &feed)
{
    ScriptOffer offer(ctx, "sessions", {.sessions = true});
    offer.hasModule();
    offer.blocking("live", [&](const std::optional<std::string> &id) { return feed.live(id); },
                   {.inTrial = Json::array()});
    offer.blocking("isRunning", [&](const std::string &id) {
        const AgentPtr agent = feed.find(id);
        return agent && agent->isRunning();
    });
    offer.async("whenIdle", [&](std::string id, Stop stop) -> Task<> {
        if (const AgentPtr agent = feed.find(id))
            co_await agent->whenIdle(stop);
    });
    offer.async("flush", [&](std::string id, Stop stop) -> Task<> {
        if (const AgentPtr agent = feed.find(id))
            co_await agent->session().flush(Durability::PowerLoss, stop);
    });
    offer.async("forget",
                [&](ScriptPtr script, std::string id, Stop stop) -> Task<> {
                    if (const AgentPtr agent = feed.find(id))
                        co_await agent->whenIdle(stop);
                    feed.forget(id);
                    co_await feed.caughtUp(script, stop);
                },
                {.needs = {{.sessions = true, .agents = true}}});
    offer.blocking("revive", [&](const std::string &id) {
        if (const AgentPtr agent = feed.find(id))
            feed.announce(agent);
    });
    offer.blocking("outline", [&](const std::string &id, int64_t after, Stop stop) {
        return sessions.read({.sessionId = id, .after = after, .withHidden = true, .withoutData = true},
                             std::move(stop));
    });
    offer.blocking("read", [&, ctx](std::string id, int64_t first, int64_t last, Stop stop) -> Task<Json> {
        co_return withoutSecrets(ctx, toJson(co_await readRange(&sessions, id, first, last, stop)));
    });
    offer.blocking("latest", [&, ctx](std::string id, std::string type) -> Task<Json> {
        co_return withoutSecrets(ctx, toJson(co_await latest(&store, feed.find(id), id, type)));
    });
    offer.blocking("append", [&](const ScriptPtr &script, const std::string &id, const std::string &type,
                                 const Json &data, Stop stop) {
        return append(&sessions, id, {script->package(), type, data}, std::move(stop));
    });
    offer.unsupported({"prepare", "enter", "announce"});
    feed.offer(offer);
    offerWaterfalls(offer, ctx, feed);
    offer.publish();
}

void offerPersistence(const Context &ctx, SessionStore &store)
{
    ScriptOffer offer(ctx, "sessionPersistence", {.sessions = true});
    offer.hasModule();
    offer.async("listSnapshots",
                [&]() -> Task<std::vector<Json>> {
                    std::vector<Json> snapshots;
                    for (const api::SessionInfo &session : co_await store.list()) {
                        const std::string revision =
                            fill("%1-%2", session.updatedAt, reflect::nameOf(session.activity));
                        snapshots.push_back({{"header", describeForScript(session)}, {"revision", revision}});
                    }
                    co_return snapshots;
                },
                {.inTrial = Json::array()});
    offer.async("header", [&](std::string id) -> Task<Json> {
        if (const auto session = co_await store.find(id))
            co_return describeForScript(*session);
        throw scriptError("SESSION_NOT_FOUND", Error(Tr::tr("there is no session %1"), id));
    });
    offer.unsupported({"create", "append", "prepare", "readRaw"});
    offer.publish();
}

void offerWorkspaces(const Context &ctx, Sessions &sessions, SessionArchive &archive)
{
    ScriptOffer offer(ctx, "workspaceRegistry", {.sessions = true});
    offer.hasModule();
    offer.blocking("sessions", [&] { return sessions.list(); }, {.inTrial = Json::array()});
    offer.async("resolve",
                [](const Path &path) { return offThread([path] { return resolveWorkspace(path); }); });
    offer.async("archiveSession",
                [&](const std::string &id, Stop stop) { return archive.archive({id}, std::move(stop)); },
                {.needs = {{.sessions = true, .agents = true}}});
    offer.unsupported({"delete", "insertBefore"});
    offer.publish();
}

void apply(const Context &ctx, ScriptBridges &, Sessions &sessions, SessionStore &store,
           SessionArchive &archive, Agents &agents, Subprocess &)
{
    offerSessions(ctx, sessions, store, ctx.make<Feed>(ctx, agents));
    offerPersistence(ctx, store);
    offerWorkspaces(ctx, sessions, archive);

    ScriptOffer query(ctx, "sessionQuery", {.sessions = true});
    query.hasModule();
    query.async("sessionsWith", [&](std::string words) -> Task<std::vector<std::string>> {
        std::vector<std::string> ids;
        const api::SearchParams params{.query = words, .limit = maxSearchHits};
        for (const api::SearchHit &hit : co_await store.search(params))
            ids.push_back(hit.session.id);
        co_return ids;
    });
    query.publish();

    ScriptOffer title(ctx, "sessionTitle", {.sessions = true});
    title.hasModule();
    title.blocking("rename", [&](const std::string &id, const std::string &text, Stop stop) {
        return archive.rename({id, text}, std::move(stop));
    });
    title.publish();

    ScriptOffer projections(ctx, "sessionProjections", {.sessions = true});
    projections.hasModule();
    projections.unsupported({"checkpoint", "restoreFloor", "viewCheckpoint", "restore"});
    projections.publish();
}

} // namespace

GRAFT_PLUGIN("script-service-sessions", apply)

} // namespace graft::scriptsessions
