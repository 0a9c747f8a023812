#include "feed.h"

#include "api/permissions.h"
#include "host/jobs.h"
#include "host/secrets.h"

#include <set>

namespace graft::scriptsessions {
namespace {

constexpr size_t maxIdleAgents = 64;
constexpr size_t maxQueuedBytes = 8 << 20;

// A cause is the type of a session event, or one of these.
constexpr std::string_view anyEvent = "*";
constexpr std::string_view created = "created";
constexpr std::string_view disposed = "disposed";
constexpr std::string_view statusChanged = "status";
constexpr std::string_view jobChanged = "job";

const std::map<std::string, std::vector<std::string_view>> causesOfNotices{
    {"session/created", {created}},
    {"session/disposed", {disposed}},
    {"session/event", {anyEvent}},
    {"agent/created", {created}},
    {"agent/session-start", {created}},
    {"agent/disposed", {disposed}},
    {"agent/status", {statusChanged}},
    {"agent/error", {"turn/end"}},
    {"agent/inbox/inserted", {"agent/inbox", "user/message"}},
    {"agent/inbox/claimed", {"agent/inbox", "user/message"}},
    {"agent/inbox/discarded", {"agent/inbox", "user/message"}},
    {"agent-preset/selected", {"agent-preset/selected"}},
    {"goal/changed", {"goal/change"}},
    {"subagent/start", {"subagent/changed"}},
    {"subagent/end", {"subagent/changed"}},
    {"jobs/change", {jobChanged}},
};

Json placeIn(const Session &session)
{
    const int turn = session.latest<api::TurnStart>().value_or(api::TurnStart()).turn;
    const auto step = session.latest<api::StepStart>();
    return {{"turn", turn}, {"step", step && step->turn == turn ? step->step : 0}};
}

Json noticeOf(const Session &session, const api::SessionEvent &event)
{
    Json details = placeIn(session);
    details["event"] = toJson(event);
    return details;
}

Json runningOrIdle(const Agent &agent)
{
    return {{"status", agent.isRunning() ? "running" : "idle"}};
}

} // namespace

struct Feed::Outbox
{
    void add(Json notice)
    {
        if (queuedBytes > maxQueuedBytes) {
            ++missed;
            return;
        }
        queuedBytes += dumpJson(notice).size();
        queue.push_back(std::move(notice));
    }

    Json take()
    {
        if (const int count = std::exchange(missed, 0))
            script->note(fill(Tr::tr("The plugin fell behind, and missed %n notice(s).", nullptr, count)));
        queuedBytes = 0;
        return std::exchange(queue, Json::array());
    }

    Task<> send(Stop stop)
    {
        isSending = true;
        const auto done = qScopeGuard([this] {
            isSending = false;
            emptied.notifyAll();
        });
        co_await nextTurn();
        try {
            while (!queue.empty())
                co_await script->request("notices", take(), stop);
        } catch (const Error &error) {
            script->note(error.what());
            take();
        }
    }

    ScriptPtr script;
    Json queue = Json::array();
    size_t queuedBytes = 0;
    int missed = 0;
    bool isSending = false;
    Condition emptied;
};

struct Feed::Listener
{
    bool wants(std::string_view cause) const
    {
        return std::ranges::count(causes, cause) > 0 || (causes.front() == anyEvent && cause.contains('/'));
    }

    std::string name;
    std::vector<std::string_view> causes;
    ScriptObject object;
    /// The one agent that it hears, if it listens on an agent's context.
    std::optional<std::string> agent;
    std::shared_ptr<Outbox> outbox;
    /// The live agents that it is known to have in its scope.
    std::set<std::string> heard;
    /// Those that it has been told are created, and that have begun no turn since.
    std::set<std::string> unconfirmed;
    /// Those that were at work when it subscribed, and of which it has heard nothing since.
    std::set<std::string> late;
    std::optional<std::stop_callback<std::function<void()>>> onUnload;
};

Feed::Feed(Context ctx, Agents &agents)
    : m_ctx(std::move(ctx))
{
    for (const AgentPtr &agent : agents.list())
        announce(agent);
    m_ctx.on<AgentCreated>(std::bind_front(&Feed::announce, this));
    m_ctx.on<ScriptsReady>(std::bind_front(&Feed::prepare, this));
    m_ctx.on<AgentDisposed>(std::bind_front(&Feed::noteRelease, this));
    m_ctx.on<SessionRemoved>(std::bind_front(&Feed::forget, this));
    m_ctx.on<SessionAppended>(std::bind_front(&Feed::noteEvent, this));
    m_ctx.on<AgentStatus>([this](const AgentPtr &agent) {
        announce(agent);
        tell(agent->session().info(), statusChanged, [&] { return runningOrIdle(*agent); });
    });
    m_ctx.on<JobChanged>([this](const AgentPtr &agent, const api::JobInfo &job) {
        tell(agent->session().info(), jobChanged, [&] { return Json{{"job", toJson(job)}}; });
    });
}

void Feed::offer(ScriptOffer &service)
{
    for (const auto &[name, causes] : causesOfNotices)
        service.event(name, std::bind_front(&Feed::subscribe, this, name, causes));
}

ScriptRegistration Feed::subscribe(const std::string &name, std::vector<std::string_view> causes,
                                   const ScriptObject &object, const Json &params)
{
    auto listener = std::make_shared<Listener>(
        name, std::move(causes), object, fromJson<std::optional<std::string>>(params.value("agent", Json())),
        std::make_shared<Outbox>(object.script));
    for (const ListenerPtr &other : listeners()) {
        if (other->object.script == object.script)
            listener->outbox = other->outbox;
    }
    for (const auto &[id, weak] : m_open) {
        if (const AgentPtr agent = weak.lock(); agent && agent->isRunning())
            listener->late.insert(id);
    }
    // The end of a run's last turn would otherwise be lost with the process.
    listener->onUnload.emplace(object.ctx.stop(), [outbox = listener->outbox] {
        if (!outbox->queue.empty())
            outbox->script->notify("notices", outbox->take());
    });
    std::erase_if(m_listeners, [](const auto &weak) { return weak.expired(); });
    m_listeners.push_back(listener);
    return {{object.ctx.defer(name, [listener]() mutable { listener.reset(); })},
            {{api::Contribution::Kind::Listener, name}}};
}

std::vector<Feed::ListenerPtr> Feed::listeners() const
{
    std::vector<ListenerPtr> all;
    for (const auto &weak : m_listeners) {
        if (ListenerPtr listener = weak.lock(); listener && listener->object.ctx.isLive())
            all.push_back(std::move(listener));
    }
    return all;
}

std::vector<Json> Feed::live(const std::optional<std::string> &id) const
{
    std::vector<Json> headers;
    for (const api::SessionInfo &session : m_live) {
        if (id.value_or(session.id) == session.id)
            headers.push_back(describeForScript(session));
    }
    return headers;
}

AgentPtr Feed::find(const std::string &id) const
{
    const auto found = m_open.find(id);
    return found == m_open.end() ? nullptr : found->second.lock();
}

bool Feed::hears(Listener &listener, const std::string &id) const
{
    if (listener.agent.value_or(id) != id)
        return false;
    const Context &owner = listener.object.ctx;
    const AgentPtr agent = find(id);
    if (!agent)
        return !owner.scope() || listener.heard.contains(id);
    const Scope *scope = agent->scope().get();
    if (!Scope::isWithin(scope, owner.scope().get()) || Scope::isHiddenFrom(scope, owner))
        return false;
    listener.heard.insert(id);
    return true;
}

std::vector<Feed::ListenerPtr> Feed::tell(const api::SessionInfo &session, std::string_view cause,
                                          const std::function<Json()> &details,
                                          std::optional<std::vector<ListenerPtr>> only)
{
    std::vector<ListenerPtr> told = only ? std::move(*only) : listeners();
    std::erase_if(told, [&](const ListenerPtr &listener) {
        const bool isNew = !listener->heard.contains(session.id);
        if (listener->wants(created))
            return cause != created || !isNew || !hears(*listener, session.id);
        return !hears(*listener, session.id) || !listener->wants(cause);
    });
    if (told.empty())
        return told;

    std::map<std::shared_ptr<Outbox>, Json> handles;
    for (const ListenerPtr &listener : told) {
        handles[listener->outbox][listener->name].push_back(listener->object.handle);
        listener->late.erase(session.id);
    }
    Json notice = withoutSecrets(m_ctx, details());
    notice["agent"] = describeForScript(session);
    for (auto &[outbox, to] : handles) {
        notice["to"] = std::move(to);
        outbox->add(notice);
        if (!outbox->isSending)
            m_ctx.spawn("notices", std::bind_front(&Outbox::send, outbox));
    }
    return told;
}

void Feed::announce(const AgentPtr &agent)
{
    if (!agent->context().isLive())
        return;
    m_open[agent->id()] = agent;
    std::erase_if(m_live, [&](const api::SessionInfo &session) { return session.id == agent->id(); });
    m_live.push_back(agent->session().info());
    for (const ListenerPtr &listener :
         tell(agent->session().info(), created, [&] { return placeIn(agent->session()); }))
        listener->unconfirmed.insert(agent->id());
}

// A turn is logged before it waits for the scripts that are starting, as the one of `graft run` always is.
Task<> Feed::replayTurn(AgentPtr agent, Stop stop)
{
    std::vector<ListenerPtr> late = listeners();
    std::erase_if(late, [&](const ListenerPtr &listener) { return listener->late.erase(agent->id()) == 0; });
    const Session &session = agent->session();
    const api::SessionEvent *start = session.latestEvent(api::TurnStart::type);
    const api::SessionEvent *end = session.latestEvent(api::TurnEnd::type);
    if (late.empty() || !start || (end && end->seq > start->seq))
        co_return;
    const api::EventQuery query{.sessionId = agent->id(), .after = start->seq - 1};
    const std::vector<api::SessionEvent> events = co_await m_ctx.get<Sessions>().read(query, stop);
    tell(session.info(), statusChanged, [&] { return runningOrIdle(*agent); }, late);
    for (const api::SessionEvent &event : events)
        tell(session.info(), event.type, [&] { return noticeOf(session, event); }, late);
}

// Only now has a script that was starting subscribed, and has the agent the scope of its preset.
Task<> Feed::prepare(AgentPtr agent, Stop stop)
{
    announce(agent);
    co_await replayTurn(agent, stop);
    // What they register on the agent's context belongs in its first request.
    for (const ListenerPtr &listener : listeners()) {
        if (listener->unconfirmed.erase(agent->id()) > 0)
            co_await caughtUp(listener->object.script, stop);
    }
}

void Feed::noteEvent(Session *session, const api::SessionEvent &event)
{
    if (event.type != api::ToolOutput::type)
        tell(session->info(), event.type, [&] { return noticeOf(*session, event); });
}

void Feed::noteRelease(const AgentPtr &agent)
{
    const Session &session = agent->session();
    const bool isBlank =
        !session.latestEvent(api::TurnStart::type) && !session.latestEvent(api::PermissionChoice::type);
    if (isBlank || agent->parent())
        forget(agent->id());
    m_open.erase(agent->id());
    const auto isIdle = [this](const api::SessionInfo &one) { return !m_open.contains(one.id); };
    if (size_t(std::ranges::count_if(m_live, isIdle)) > maxIdleAgents)
        forget(auto(std::ranges::find_if(m_live, isIdle)->id));
}

void Feed::forget(const std::string &id)
{
    if (const auto found = std::ranges::find(m_live, id, &api::SessionInfo::id); found != m_live.end()) {
        tell(*found, disposed, [] { return Json::object(); });
        m_live.erase(found);
    }
    for (const ListenerPtr &listener : listeners()) {
        listener->heard.erase(id);
        listener->unconfirmed.erase(id);
    }
}

Task<> Feed::caughtUp(ScriptPtr script, Stop stop) const
{
    std::shared_ptr<Outbox> outbox;
    for (const ListenerPtr &listener : listeners()) {
        if (listener->object.script == script)
            outbox = listener->outbox;
    }
    const Timeout limit(script->patience(), stop);
    try {
        while (outbox && outbox->isSending)
            co_await outbox->emptied.wait(limit.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
}

} // namespace graft::scriptsessions
