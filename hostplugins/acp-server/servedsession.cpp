#include "servedsession.h"

#include "api/archive.h"
#include "api/steplimit.h"
#include "asking.h"
#include "host/acpagents.h"
#include "host/approval.h"
#include "host/elicit.h"
#include "host/lineage.h"
#include "host/mcp.h"
#include "host/subagents.h"
#include "host/userquestions.h"
#include "kernel/fiber.h"
#include "news.h"
#include "prompts.h"

namespace graft::acp {
namespace {

bool isQueued(const Agent &agent, const std::string &messageId)
{
    return std::ranges::any_of(
        agent.session().latest<api::AgentInbox>().value_or(api::AgentInbox()).messages,
        [&](const api::QueuedMessage &queued) { return queued.message.id == messageId; });
}

std::optional<std::string> messageIdIn(const api::SessionEvent &event)
{
    if (const auto run = event.as<api::CommandRun>())
        return run->commandId;
    const auto message = event.as<api::UserMessage>();
    return message ? std::optional(message->id) : std::nullopt;
}

} // namespace

ServedSession::ServedSession(Context ctx, Editor &editor, const api::SessionInfo &info, Choices choices)
    : m_ctx(std::move(ctx))
    , m_fiber(m_ctx.fiber().shared_from_this())
    , m_agents(m_ctx.get<Agents>())
    , m_editor(editor)
    , m_id(info.id)
    , m_cwd(info.cwd)
    , m_narrator(editor, info.id, info.cwd)
    , m_choices(std::move(choices))
{}

Task<> ServedSession::offerAgents(Stop stop)
{
    auto *instances = m_ctx.find<AcpInstances>();
    auto *agents = m_ctx.find<AcpAgents>();
    std::vector<api::AcpAgentOffer> offers;
    // With no agent, the client stays unloaded.
    if (instances && agents && !instances->list().empty())
        offers = co_await agents->offers(stop);
    m_choices.setAgents(std::move(offers));
}

void ServedSession::begin(const std::vector<api::SessionSetting> &settings)
{
    m_unloggedSettings.emplace();
    for (const auto &[type, data] : settings) {
        m_choices.take({.type = type, .data = data});
        m_unloggedSettings->emplace(type, data);
    }
    follow(0);
}

Task<> ServedSession::resume(bool replays, Stop stop)
{
    if (!replays) {
        const api::LogSummary summary = co_await m_editor.host.call<api::SummarizeLog>({m_id}, stop);
        for (const api::SessionEvent &event : summary.latest) {
            m_choices.take(event);
            m_externalUsage = event.as<api::AcpUsage>().value_or(m_externalUsage);
        }
        m_spending = summary.spending;
        m_knowsEveryMessage = false;
        follow(summary.lastSeq);
        co_return;
    }
    m_isReplaying = true;
    // A stream would not wait for a slow editor, so it brings only the end.
    for (api::EventQuery query{.sessionId = m_id, .withDrafts = true};;) {
        api::EventPage page = co_await m_editor.host.call<api::ReadEvents>(query, stop);
        const bool isLast = std::exchange(page.caughtUp, false);
        query.pass(page);
        take(page);
        if (isLast)
            break;
        co_await m_editor.channel.roomToSend(stop);
    }
    follow(m_toldSeq);
    while (m_isReplaying) {
        if (m_followFailure)
            std::rethrow_exception(m_followFailure);
        co_await m_progress.wait(stop);
    }
}

OpenedSession ServedSession::describe()
{
    m_toldOptions = m_choices.options();
    return {.options = m_toldOptions, .modes = m_choices.mode()};
}

void ServedSession::greet()
{
    listen();
    tellCommands();
    if (m_spending.contextTokens > 0 || m_externalUsage.used)
        tellUsage();
    if (const AgentPtr agent = findAgent())
        noteStatus(agent);
}

template<class Answer>
Task<Answer> ServedSession::waitForUser(AgentPtr agent, std::function<Task<Answer>()> ask, Stop stop)
{
    co_await caughtUp(agent, stop);
    ++m_openQuestions;
    const auto goOn = qScopeGuard([this] {
        if (--m_openQuestions == 0 && m_isWorking)
            tellState({"running"});
    });
    if (m_isWorking)
        tellState({"requires_action"});
    co_return co_await ask();
}

void ServedSession::listen()
{
    constexpr ListenOptions first{.prepend = true, .global = true};
    m_ctx.on<SessionAppended>(
        [this](const Session *session, const api::SessionEvent &event) {
            if (session->info().id == m_id)
                m_loggedSeq = event.seq;
        },
        {.global = true});
    m_ctx.on<AgentStatus>(std::bind_front(&ServedSession::noteStatus, this), {.global = true});
    m_ctx.on<ProvidersChange>(std::bind_front(&ServedSession::tellOptions, this), {.global = true});
    const auto offerAgain = [this] {
        m_ctx.spawn("listing agents", [this](Stop stop) -> Task<> {
            co_await offerAgents(stop);
            tellOptions();
        });
    };
    m_ctx.on<AcpInstancesChanged>(offerAgain, {.global = true});
    m_ctx.on<AcpDiscoveryChanged>(offerAgain, {.global = true});
    m_ctx.on<McpChange>(std::bind_front(&ServedSession::tellFailedServers, this), {.global = true});
    m_ctx.on<ApprovalRequest>(
        [this](const AgentPtr &agent, const api::ApprovalAsked &asked, const auto &next, const Stop &stop) {
            const auto ask = std::bind_front(askForApproval, &m_narrator, asked, stop);
            return agent->id() == m_id ? waitForUser<api::ApprovalAnswer>(agent, ask, stop) : next();
        },
        first);
    m_ctx.on<QuestionRequest>(
        [this](const AgentPtr &agent, const api::QuestionsAsked &asked, const auto &next, const Stop &stop) {
            const auto ask = std::bind_front(askQuestions, &m_narrator, asked, stop);
            return agent->id() == m_id ? waitForUser<std::optional<api::QuestionAnswers>>(agent, ask, stop)
                                       : next();
        },
        first);
    m_ctx.on<McpElicit>(
        [this](const McpServerPtr &server, const Json &params, const McpCaller &caller, const Stop &stop) {
            return elicit(server->name(), params, caller.agent, stop);
        },
        first);
    m_ctx.on<Elicit>(std::bind_front(&ServedSession::elicit, this), first);
}

Task<std::optional<Json>> ServedSession::elicit(std::string asker, Json params, AgentPtr agent, Stop stop)
{
    const AgentPtr root = agent ? rootOf(agent) : nullptr;
    const auto ask = std::bind_front(askForServer, &m_narrator, std::move(asker), std::move(params), stop);
    return root && root->id() == m_id ? waitForUser<std::optional<Json>>(root, ask, stop)
                                      : ready(std::optional<Json>());
}

void ServedSession::follow(int64_t after)
{
    m_toldSeq = after;
    m_ctx.spawn("following a session", [this](Stop stop) -> Task<> {
        const auto from = [this] { return api::FollowParams{m_id, m_toldSeq}; };
        try {
            co_await m_editor.host.follow<api::FollowConversation>(
                from, std::bind_front(&ServedSession::take, this), stop);
        } catch (const Error &) {
            m_followFailure = std::current_exception();
            m_progress.notifyAll();
            throw;
        }
    });
}

void ServedSession::take(const api::EventPage &page)
{
    for (const api::SessionEvent &event : page.events) {
        m_toldSeq = event.seq;
        if (const auto id = messageIdIn(event))
            m_messageIds.insert(*id);
        m_narrator.take(event);
        const bool hasChosen = m_choices.take(event);
        const bool hasSpent = m_spending.add(event);
        const auto reported = event.as<api::AcpUsage>();
        if (reported)
            m_externalUsage = *reported;
        if (m_isReplaying)
            continue;
        takeLive(event);
        if (hasChosen)
            tellOptions();
        if (hasSpent || reported)
            tellUsage();
    }
    if (page.caughtUp && std::exchange(m_isReplaying, false))
        m_narrator.tell(ReplayComplete());
    m_progress.notifyAll();
}

void ServedSession::takeLive(const api::SessionEvent &event)
{
    if (event.type == api::TurnStart::type || event.type == api::CommandRun::type)
        m_isAtStepLimit = false;
    m_isAtStepLimit |= event.type == api::StepLimitReached::type;
    if (const auto notice = noticeOf(event, m_isAtStepLimit))
        m_narrator.notify(*notice);
    if (m_isWorking)
        return;
    // Another process runs this turn.
    if (event.type == api::TurnStart::type)
        tellState({"running"});
    else if (const auto end = event.as<api::TurnEnd>())
        tellState(idleAfter(end->reason, m_isAtStepLimit));
}

Task<> ServedSession::caughtUp(AgentPtr agent, Stop stop)
{
    const int64_t wanted = m_loggedSeq;
    co_await agent->session().flush(Durability::Crash, stop);
    while (m_toldSeq < wanted) {
        if (m_followFailure)
            std::rethrow_exception(m_followFailure);
        co_await m_progress.wait(stop);
    }
}

Task<AgentPtr> ServedSession::openAgent(Stop stop) const
{
    return m_agents.open(m_id, m_unloggedSettings ? std::optional(m_cwd) : std::nullopt, std::move(stop));
}

AgentPtr ServedSession::findAgent() const
{
    const std::vector<AgentPtr> agents = m_agents.list();
    const auto found = std::ranges::find(agents, m_id, &Agent::id);
    return found == agents.end() ? nullptr : *found;
}

// The host forgets the ids of what compaction has replaced, but the log does not.
Task<bool> ServedSession::hasMessage(std::string id, Stop stop)
{
    if (!m_knowsEveryMessage) {
        const api::EventQuery query{
            .sessionId = m_id,
            .types = {std::string(api::UserMessage::type), std::string(api::CommandRun::type)}};
        for (const api::SessionEvent &event : co_await m_ctx.get<Sessions>().read(query, stop))
            m_messageIds.insert(messageIdIn(event).value_or(""));
        m_knowsEveryMessage = true;
    }
    co_return m_messageIds.contains(id);
}

Task<Json> ServedSession::prompt(Prompt prompt, Stop stop)
{
    const LinkedStop undelivered(stop, m_prompts.get_token());
    api::Message message;
    AgentPtr agent;
    try {
        message = co_await messageOf(m_ctx, prompt, undelivered.stop());
        if (prompt.idempotencyKey && m_editor.version() == Version::V2
            && co_await hasMessage(message.id, undelivered.stop()))
            co_return Json{{"messageId", message.id}};
        agent = co_await openAgent(undelivered.stop());
        // Or it would join the work that is being stopped, and end as that does.
        while (m_isWorking && m_isCancelled)
            co_await m_progress.wait(undelivered.stop());
        throwIfStopped(undelivered.stop());
    } catch (const Cancelled &) {
        if (stop.stop_requested() || m_editor.version() == Version::V2)
            throw;
        co_return Json{{"stopReason", "cancelled"}};
    }

    api::PromptParams params{.sessionId = m_id, .message = message};
    for (const auto &[type, data] : m_unloggedSettings.value_or(std::map<std::string, Json>()))
        params.settings.push_back({type, data});
    m_narrator.expect(message.id);
    m_hasPrompted = true;
    // Not to be stopped halfway, which would leave it unknown whether there is a turn to stop.
    co_await m_editor.host.call<api::Prompt>(params, m_ctx.stop());
    m_unloggedSettings.reset();
    const std::stop_callback giveUp(stop, [this] { cancel(); });
    if (undelivered.stop().stop_requested() && m_isWorking) {
        m_isCancelled = true;
        agent->cancel();
    }

    const bool isV1 = m_editor.version() == Version::V1;
    while (m_isWorking && (isV1 || !m_messageIds.contains(message.id)))
        co_await m_progress.wait(m_ctx.stop());
    const State end = m_lastEnd;
    // An editor takes a prompt that was cut short for gone, so it must not come with the next.
    const bool isLeft = !m_isWorking && isQueued(*agent, message.id);
    if (isLeft)
        co_await m_editor.host.call<api::Unqueue>({m_id, message.id}, m_ctx.stop());
    if (!isV1 && !isLeft)
        co_return Json{{"messageId", message.id}};
    if (end.error)
        throw RpcError(end.error->code, Error("%1", end.error->message));
    if (!isV1)
        throw Cancelled();
    co_return Json{{"stopReason", end.stopReason.value_or("end_turn")}};
}

void ServedSession::cancel()
{
    std::exchange(m_prompts, {}).request_stop();
    m_isCancelled = m_isWorking;
    if (const AgentPtr agent = findAgent())
        agent->cancel();
}

Task<> ServedSession::stopWork()
{
    if (!m_hasPrompted)
        co_return;
    cancel();
    while (m_isWorking)
        co_await m_progress.wait({});
    // An external agent would keep the session from other processes for minutes.
    const AgentPtr agent = findAgent();
    if (!agent || !m_ctx.isLive())
        co_return;
    if (auto *external = m_ctx.find<AcpAgents>();
        external && agent->session().latestEvent(api::AcpSessions::type)) {
        try {
            co_await external->release(agent, m_ctx.stop());
        } catch (const Cancelled &) {
            co_return;
        } catch (const Error &error) {
            logWarning(error.what());
        }
    }
}

Task<> ServedSession::unload()
{
    m_fiber->dispose();
    return m_fiber->settled({});
}

void ServedSession::noteStatus(const AgentPtr &agent)
{
    if (agent->id() == m_id && agent->isRunning() && !m_isWorking)
        m_ctx.spawn("attending a turn", std::bind_front(&ServedSession::attend, this, agent));
}

Task<> ServedSession::attend(AgentPtr agent, Stop stop)
{
    m_isWorking = true;
    m_isCancelled = false;
    m_lastEnd = {"idle", "cancelled"};
    const auto finish = qScopeGuard([this] {
        m_isWorking = false;
        tellState(m_lastEnd);
        m_progress.notifyAll();
    });
    m_isAtStepLimit = false;
    tellState({"running"});
    tellFailedServers();
    api::TurnEndReason end;
    try {
        do {
            end = co_await whenTreeSettled(m_ctx, agent, stop);
            co_await caughtUp(agent, stop);
        } while (agent->isRunning() || m_toldSeq < m_loggedSeq);
    } catch (const Error &error) {
        end = {api::TurnEndKind::Error, api::LlmFailure{error.what()}};
    }
    if (!m_isCancelled)
        m_lastEnd = idleAfter(end, m_isAtStepLimit);
    tellCommands();
}

Task<ConfigOptions> ServedSession::configure(ConfigChange change, Stop stop)
{
    const api::SessionSetting setting = m_choices.settingFor(change);
    if (m_unloggedSettings) {
        (*m_unloggedSettings)[setting.type] = setting.data;
        m_choices.take({.type = setting.type, .data = setting.data});
        tellOptions();
        tellCommands();
    } else {
        const AgentPtr agent = co_await openAgent(stop);
        co_await m_editor.host.call<api::ConfigureSession>({m_id, setting}, stop);
        co_await caughtUp(agent, stop);
    }
    co_return {m_choices.options()};
}

Task<std::string> ServedSession::rename(std::string title, Stop stop)
{
    const AgentPtr agent = co_await openAgent(stop);
    // A title stores the session, which must not come back with other permissions.
    for (const auto &[type, data] : m_unloggedSettings.value_or(std::map<std::string, Json>()))
        co_await m_editor.host.call<api::ConfigureSession>({m_id, {type, data}}, stop);
    m_unloggedSettings.reset();
    co_await m_editor.host.call<api::RenameSession>({m_id, title}, stop);
    co_await caughtUp(agent, stop);
    co_return auto(agent->session().info().title);
}

void ServedSession::tellState(const State &state)
{
    if (std::exchange(m_toldState, state.state) != state.state)
        m_narrator.tell(state);
}

void ServedSession::tellOptions()
{
    const std::vector<ConfigOption> before = std::exchange(m_toldOptions, m_choices.options());
    if (before.empty() || before == m_toldOptions)
        return;
    m_narrator.tell(ConfigOptions{m_toldOptions});
    if (const ConfigOption mode = m_choices.mode(); std::ranges::count(before, mode) == 0)
        m_narrator.tell(CurrentMode{mode.currentValue.get<std::string>()});
}

void ServedSession::tellUsage() const
{
    Usage usage{m_spending.contextTokens};
    if (const auto spec = m_choices.modelSpec())
        usage.size = spec->contextWindow;
    if (const auto model = m_choices.model(); model && api::acpInstanceOf(*model)) {
        if (model->provider != m_externalUsage.provider)
            return;
        usage = {m_externalUsage.used, m_externalUsage.size};
    }
    if (m_spending.total.cost)
        usage.cost = {*m_spending.total.cost, "USD"};
    m_narrator.tell(usage);
}

// Only in a turn, where every editor has a place to show it.
void ServedSession::tellFailedServers()
{
    const auto *mcp = m_isWorking && m_ctx.isLive() ? m_ctx.find<Mcp>() : nullptr;
    if (!mcp)
        return;
    for (const McpServerPtr &server : mcp->serversIn(m_cwd, m_ctx.scope())) {
        const bool hasFailed =
            server->state() == api::McpState::Failed || server->state() == api::McpState::NeedsSignIn;
        if (hasFailed && m_toldFailedServers.insert(server->name()).second) {
            m_narrator.notify({"warning", fill(Tr::tr("the MCP server %1 is not available: %2"),
                                               server->name(), server->status().reason)});
        }
    }
}

void ServedSession::tellCommands()
{
    m_ctx.spawn("listing commands", [this](Stop stop) -> Task<> {
        std::vector<Command> commands;
        const api::Whereabouts place{m_cwd, m_id, m_choices.preset()};
        for (const auto &[name, description, hint] :
             co_await m_editor.host.call<api::ListCommands>(place, stop))
            commands.push_back({name, description, hint.empty() ? std::nullopt : std::optional(hint)});
        if (std::exchange(m_toldCommands, commands) != commands)
            m_narrator.tell(Commands{commands});
    });
}

} // namespace graft::acp
