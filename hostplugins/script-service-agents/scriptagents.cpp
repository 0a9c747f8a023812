#include "authority.h"
#include "host/inbox.h"
#include "host/providers.h"
#include "host/scriptcontent.h"
#include "host/scriptwork.h"
#include "host/sessionstore.h"
#include "host/userquestions.h"
#include "kernel/plugin.h"

// Lets scripts start agents, steer them, and ask their users.
namespace graft::scriptagents {
namespace {

constexpr size_t maxQueued = 100;
constexpr qsizetype titleLength = 60;

std::vector<api::QueuedMessage> inboxOf(const Agent &agent)
{
    return agent.session().latest<api::AgentInbox>().value_or(api::AgentInbox()).messages;
}

Task<Json> create(Context ctx, const Authority *authority, ScriptSession maker, std::string id,
                  std::string cwd, Stop stop)
{
    const bool isStored = (co_await ctx.get<SessionStore>().find(id)).has_value();
    const SessionPtr session = isStored ? nullptr : co_await ctx.get<Sessions>().open(id, cwd, stop);
    if (!session || session->latestEvent(api::PermissionChoice::type))
        throw scriptError("SESSION_ALREADY_EXISTS", Error("the session %1 already has a log", id));
    // Before it has an agent, whose folder is offered to scripts at once.
    session->append(maker);
    session->append(api::PermissionChoice{authority->ceiling()});
    const AgentPtr agent = co_await authority->open(id, stop);
    co_await session->flush(Durability::Crash, stop);
    co_return describeForScript(*agent);
}

// With no delivery it waits for a step that comes anyway, as a tool's result would.
Task<> send(Context ctx, const Authority *authority, ScriptPtr script, std::string id, api::Message given,
            std::optional<api::Delivery> delivery, Stop stop)
{
    api::Message message = co_await messageFromScript(ctx, script, std::move(given), stop);
    const AgentPtr agent = co_await authority->open(id, stop);
    if (inboxOf(*agent).size() >= maxQueued)
        throw Error(Tr::tr("%1 messages are already waiting for this agent."), maxQueued);
    if (!delivery)
        co_return agent->inject(std::move(message));
    authority->checkMayWake(*agent);
    // Only a user's message would name the session.
    const QString title = qs(firstBytes(api::textOf(message.content), 1000)).simplified().left(titleLength);
    if (agent->session().info().title.empty() && !title.isEmpty())
        agent->session().append(api::SessionTitle{title.toStdString()});
    agent->send(std::move(message), *delivery);
}

// A script takes back only its own messages: one, or all.
bool unqueue(const Script &script, const AgentPtr &agent, const std::optional<std::string> &messageId)
{
    bool hasFound = false;
    for (const auto &[message, delivery] : inboxOf(*agent)) {
        if (message.source.plugin == script.package() && messageId.value_or(message.id) == message.id) {
            agent->context().emit<AgentUnqueuing>(agent, message.id);
            hasFound = true;
        }
    }
    return hasFound;
}

AgentPtr findOpen(const Agents &agents, const std::string &id)
{
    for (const AgentPtr &agent : agents.list()) {
        if (agent->id() == id)
            return agent;
    }
    return {};
}

// An agent does not go on without the tools and guards that its plugin gave it.
ScriptRegistration hold(const Context &ctx, const ScriptObject &object, const Json &params)
{
    const auto held = [ctx, id = fromJson<std::string>(params)] {
        return ctx.isLive() ? findOpen(ctx.get<Agents>(), id) : nullptr;
    };
    const auto isAtWork = [held, holder = object.script.get()](const Script *script) {
        const AgentPtr agent = script == holder ? held() : nullptr;
        return agent && agent->isRunning() ? std::optional(std::monostate()) : std::nullopt;
    };
    const auto cancel = [held] {
        if (const AgentPtr agent = held())
            agent->cancel();
    };
    return {
        {object.ctx.on<ScriptAtWork>(isAtWork, {.global = true}), object.ctx.defer("agent handle", cancel)}};
}

void offerAgents(const Context &ctx, const Authority &authority, Sessions &sessions)
{
    ScriptOffer offer(ctx, "agents", steering);
    offer.hasModule();
    offer.blocking("create", [&, ctx](const ScriptPtr &script, const std::optional<std::string> &id,
                                      const std::string &cwd, Stop stop) {
        return create(ctx, &authority, {script->package()}, id.value_or(api::newId()), cwd, std::move(stop));
    });
    offer.async("resume", [&](std::string id, Stop stop) -> Task<Json> {
        const AgentPtr agent = co_await authority.open(id, stop);
        authority.checkMayWake(*agent);
        if (agent->isRunning())
            throw Error(Tr::tr("The session %1 is at work."), id);
        co_return describeForScript(*agent);
    });
    offer.blocking("fork", [&](std::string id, std::optional<int64_t> through, Stop stop) -> Task<Json> {
        const api::SessionInfo copy = co_await sessions.fork(id, through, stop);
        const AgentPtr agent = co_await authority.open(copy.id, stop);
        if (authority.policy.permissionsOf(*agent).mode > authority.ceiling())
            agent->session().append(api::PermissionChoice{authority.ceiling()});
        co_return describeForScript(*agent);
    });
    offer.blocking("choose", [&](std::string id, api::ModelSelection model, Stop stop) -> Task<> {
        if (model.provider.empty() || model.model.empty())
            throw Error(Tr::tr("A choice of model names both a provider and a model."));
        const AgentPtr agent = co_await authority.open(id, stop);
        if (agent->session().latest<api::ModelSelection>() != model)
            agent->session().append(model);
    });
    offer.blocking("send",
                   [&, ctx](const ScriptPtr &script, const std::string &id, const api::Message &message,
                            std::optional<api::Delivery> delivery, Stop stop) {
                       return send(ctx, &authority, script, id, message, delivery, std::move(stop));
                   });
    offer.blocking(
        "unqueue",
        [&](ScriptPtr script, std::string id, std::optional<std::string> messageId, Stop stop) -> Task<bool> {
            co_return unqueue(*script, co_await authority.open(id, stop), messageId);
        });
    offer.blocking("cancel", [&](const std::string &id) {
        if (const AgentPtr agent = findOpen(authority.agents, id))
            agent->cancel();
    });
    offer.accept("agent handle", std::bind_front(hold, ctx));
    offer.unsupported({"setFactory", "register", "enter", "announce"});
    offer.publish();
}

void offerDefaultModel(const Context &ctx)
{
    ScriptOffer offer(ctx, "agentDefaultModel");
    offer.hasModule();
    offer.blocking("currentSelection", [ctx](const Stop &stop) {
        return Borrowed<Providers>(ctx, stop)->defaultModel().value_or(api::ModelSelection());
    });
    offer.async("saveSelection",
                [ctx](api::ModelSelection model, Stop stop) -> Task<> {
                    const Borrowed<Providers> providers(ctx, stop);
                    co_await providers->setDefaultModel(model, providers.stop());
                },
                {.needs = {{.models = true}}});
    offer.publish();
}

void offerQuestions(const Context &ctx, const Agents &agents)
{
    ScriptOffer offer(ctx, "userQuestions");
    offer.hasModule();
    offer.async("ask",
                [&, ctx](std::string id, std::vector<api::Question> questions,
                         Stop stop) -> Task<std::optional<api::QuestionAnswers>> {
                    const AgentPtr agent = findOpen(agents, id);
                    if (!agent)
                        throw Error(Tr::tr("The user can be asked only during a turn."));
                    const Borrowed<UserQuestions> service(ctx, stop);
                    co_return co_await service->ask(agent, std::move(questions), service.stop());
                });
    offer.publish();
}

void apply(const Context &ctx, ScriptBridges &, Agents &agents, Sessions &sessions, SessionStore &,
           SandboxPolicy &policy, Settings &settings, Subprocess &)
{
    const auto &authority = ctx.make<Authority>(agents, policy, settings);
    offerAgents(ctx, authority, sessions);
    offerDefaultModel(ctx);
    offerQuestions(ctx, agents);
    offerModes(ctx, authority);
    offerSubagents(ctx, authority);
    offerJobs(ctx, authority);
}

} // namespace

GRAFT_PLUGIN("script-service-agents", apply)

} // namespace graft::scriptagents
