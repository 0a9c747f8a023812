#include "seat.h"

#include "handoff.h"

namespace graft::external {
namespace {

constexpr Milliseconds cancelPatience(3000);
constexpr size_t maxBacklog = 100'000;

bool isWork(const acp::Update &update)
{
    if (const auto *chunk = std::get_if<acp::Chunk>(&update))
        return chunk->speaker != acp::Speaker::User;
    if (const auto *message = std::get_if<acp::WholeMessage>(&update))
        return message->speaker != acp::Speaker::User;
    const auto *call = std::get_if<acp::ToolCall>(&update);
    return call && call->title;
}

} // namespace

Seat::Seat(Context ctx, Catalog &catalog, const AgentPtr &agent, LinkPtr link, Milliseconds idle)
    : m_ctx(std::move(ctx))
    , m_catalog(catalog)
    , m_agent(agent)
    , m_link(std::move(link))
    , m_session(m_link)
    , m_terminals(m_ctx, [this](const acp::TerminalOutput &output) {
        if (m_scribe)
            m_scribe->read(output);
    })
{
    m_link->listener = {
        std::bind_front(&Seat::serve, this), std::bind_front(&Seat::hear, this), {}, [this] { leave(); }};
    m_idle.setSingleShot(true);
    m_idle.setInterval(idle);
    m_idle.callOnTimeout([this] { m_scribe || m_isBusy ? m_idle.start() : leave(); });
}

void Seat::leave(std::string reason)
{
    m_link->abandon(std::move(reason));
    m_terminals.killAll();
    m_ended.request_stop();
    m_idle.stop();
    m_held.reset();
    m_changed.notifyAll();
}

void Seat::stayOpen()
{
    if (!m_link->isOpen())
        return;
    m_idle.start();
    // A sub-agent's process goes with it, soon after its task.
    if (const AgentPtr agent = m_agent.lock(); agent && !agent->parent())
        m_held = agent;
}

Task<> Seat::open(std::optional<std::string> sessionId, Stop stop)
{
    AcpSessionSetup setup{agent(), m_link->config().id, m_link->discovery().capabilities,
                          m_ended.get_token()};
    co_await m_ctx.within(setup.agent->scope()).parallel<AcpSessionOpening>(&setup, stop);
    co_await m_session.open(std::move(sessionId), std::move(setup.mcpServers), stop);
    stayOpen();
}

Task<std::vector<std::string>> Seat::configure(api::ModelSelection model, api::AcpValues values, Stop stop)
{
    m_isConfiguring = true;
    const auto done = qScopeGuard([this] { m_isConfiguring = false; });
    const api::AcpAgentConfig &config = m_link->config();
    co_await m_catalog.merge(config, m_session.describe(), stop);
    co_await m_session.chooseModel(model.model, stop);
    co_await m_catalog.merge(config, m_session.describe(), stop);

    const api::AcpModel live = m_session.presentModel();
    const api::AcpModel usual = m_catalog.modelOf(config, live.id);
    if (model.effort)
        co_await m_session.chooseEffort(*model.effort, stop);
    else if (usual.reasoning && live.reasoning && isOffered(*live.reasoning, usual.reasoning->value))
        co_await m_session.chooseEffort(usual.reasoning->value.get<std::string>(), stop);

    for (const api::AcpOption &option : usual.options) {
        const std::vector<api::AcpOption> offered = m_session.presentModel().options;
        const auto now = std::ranges::find(offered, option.id, &api::AcpOption::id);
        if (now == offered.end())
            continue;
        const auto chosen = values.find(option.id);
        if (chosen != values.end() && isOffered(*now, chosen->second))
            co_await m_session.chooseOption(option.id, values.extract(chosen).mapped(), stop);
        else if (isOffered(*now, option.value))
            co_await m_session.chooseOption(option.id, option.value, stop);
    }
    std::vector<std::string> stale;
    for (const auto &[id, value] : values)
        stale.push_back(id);
    co_return stale;
}

void Seat::hear(const std::string &method, const Json &params)
{
    auto update = updateIn(*m_link, method, params);
    if (!update)
        return;
    // Until its session is open, all but these is a replay.
    if (m_session.id().empty())
        return m_session.read(*update);
    if (valueAt(params, {"sessionId"}) != m_session.id())
        return;
    takeOptions(*update);
    if (m_taken && isWork(*update))
        std::exchange(m_taken, {})();
    if (const auto *state = std::get_if<acp::State>(&*update))
        takeState(*state, valueAt(params, {"update", "usage"}));
    else if (m_scribe)
        m_scribe->read(*update);
    else if (m_link->version() == acp::Version::V2)
        keepForLater(std::move(*update));
}

// An idle state that the agent sent before it saw the prompt does not end the turn.
void Seat::takeState(const acp::State &state, const Json &usage)
{
    if (state.state == "running" || state.state == "requires_action") {
        m_isBusy = m_hasRun = true;
    } else if (state.state == "idle" && (m_hasRun || state.stopReason)) {
        m_isBusy = false;
        m_lastIdle = state;
        m_lastUsage = usage;
    }
    m_changed.notifyAll();
}

void Seat::takeOptions(const acp::Update &update)
{
    if (std::holds_alternative<acp::Commands>(update))
        return m_session.read(update);
    if (!std::holds_alternative<acp::ConfigOptions>(update))
        return;
    const api::AcpModel before = m_session.presentModel();
    m_session.read(update);
    const api::AcpModel now = m_session.presentModel();
    const AgentPtr agent = m_agent.lock();
    if (m_isConfiguring || !agent || now == before)
        return;

    Session &log = agent->session();
    const auto chosen = log.latest<api::ModelSelection>().value_or(api::ModelSelection());
    api::ModelSelection model = chosen;
    if (api::acpInstanceOf(chosen) != m_link->config().id)
        return;
    if (now.id != before.id)
        model.model = now.id;
    if (now.id != before.id || now.reasoning != before.reasoning)
        model.effort = now.reasoning ? std::optional(now.reasoning->value.get<std::string>()) : std::nullopt;
    if (model != chosen)
        log.append(model);
    auto choices = log.latest<api::AcpOptionChoices>().value_or(api::AcpOptionChoices());
    const auto saved = choices.byModel;
    for (const api::AcpOption &option : now.options) {
        if (!std::ranges::count(before.options, option))
            choices.byModel[choices.keyOf(model)][option.id] = option.value;
    }
    if (choices.byModel != saved)
        log.append(choices);
    m_ctx.spawn("an agent's options",
                std::bind_front(&Catalog::merge, &m_catalog, m_link->config(), m_session.describe()));
}

void Seat::keepForLater(acp::Update update)
{
    const bool wakes = isWork(update);
    if ((wakes || !m_backlog.empty()) && m_backlog.size() < maxBacklog)
        m_backlog.push_back(std::move(update));
    if (wakes)
        wake();
}

// While another model has the conversation, the backlog waits for the user to return to this agent.
void Seat::wake()
{
    const AgentPtr agent = m_agent.lock();
    const auto model = agent ? agent->session().latest<api::ModelSelection>() : std::nullopt;
    if (!model || api::acpInstanceOf(*model) != m_link->config().id || !agent->context().isLive()
        || std::exchange(m_isWoken, true))
        return;
    agent->send(
        api::pluginMessage(remarkSource, fill("%1 went on in the background.", m_link->config().name)));
}

Task<api::TurnEndReason> Seat::converse(Scribe *scribe, std::vector<acp::Content> prompt,
                                        std::function<void()> taken, Stop stop)
{
    m_scribe = scribe;
    m_exchangeOver = {};
    const auto detach = qScopeGuard([this] {
        m_scribe = nullptr;
        m_taken = nullptr;
        m_isWoken = false;
        m_grantedWrites.clear();
        m_exchangeOver.request_stop();
        stayOpen();
    });
    m_changed.notifyAll();
    for (const acp::Update &update : std::exchange(m_backlog, {}))
        scribe->read(update);

    // A stop asks the agent to end its turn, and it has a moment to say what it had done.
    std::stop_source givenUp;
    QTimer patience;
    patience.callOnTimeout([&] { givenUp.request_stop(); });
    const std::stop_callback cancel(stop, [&] {
        m_link->notify("session/cancel", {{"sessionId", m_session.id()}});
        m_exchangeOver.request_stop();
        m_terminals.killAll();
        patience.start(cancelPatience);
    });
    Outcome outcome;
    try {
        if (m_isBusy || prompt.empty())
            outcome = co_await untilIdle(givenUp.get_token());
        if (!prompt.empty() && !stop.stop_requested()) {
            m_taken = std::move(taken);
            outcome = co_await exchange(std::move(prompt), givenUp.get_token());
        }
    } catch (...) {
        scribe->finish(true);
        if (givenUp.stop_requested())
            leave();
        throwIfStopped(stop);
        throw;
    }
    if (m_taken)
        m_taken();
    const bool isStopped = stop.stop_requested() || outcome.stopReason == "cancelled";
    scribe->finish(isStopped, outcome.usage);
    throwIfStopped(stop);
    co_return reasonFor(outcome.stopReason);
}

Task<Seat::Outcome> Seat::exchange(std::vector<acp::Content> prompt, Stop stop)
{
    const acp::Version version = m_link->version();
    const Json params = acp::encode(acp::Prompt{m_session.id(), std::move(prompt), api::newId()}, version);
    if (version == acp::Version::V1)
        co_return fromJson<Outcome>(co_await m_link->call("session/prompt", params, stop));
    m_isBusy = true;
    m_hasRun = false;
    try {
        co_await m_link->call("session/prompt", params, stop);
    } catch (const Error &) {
        m_isBusy = false;
        throw;
    }
    if (m_taken)
        std::exchange(m_taken, {})();
    co_return co_await untilIdle(stop);
}

Task<Seat::Outcome> Seat::untilIdle(Stop stop)
{
    while (m_isBusy && m_link->isOpen())
        co_await m_changed.wait(stop);
    if (m_isBusy)
        co_await m_link->explainEnd(stop);
    const acp::State idle = std::exchange(m_lastIdle, {});
    if (idle.error)
        m_link->fail(*idle.error);
    co_return {idle.stopReason.value_or("end_turn"), std::exchange(m_lastUsage, {})};
}

api::TurnEndReason Seat::reasonFor(const std::string &stopReason) const
{
    using enum api::TurnEndKind;
    const auto because = [&](const QString &words) {
        return api::LlmFailure{fill(words, m_link->config().name, stopReason)};
    };
    if (stopReason == "end_turn")
        return {};
    if (stopReason == "cancelled")
        return {Aborted};
    if (stopReason == "max_tokens")
        return {MaxTokens};
    if (stopReason == "max_turn_requests")
        return {Blocked,
                because(Tr::tr("%1 reached its limit of requests in a turn. Send a message to go on."))};
    if (stopReason == "refusal")
        return {Blocked, because(Tr::tr("%1 refused to go on."))};
    return {Error, because(Tr::tr("%1 ended its turn for the reason \"%2\"."))};
}

} // namespace graft::external
