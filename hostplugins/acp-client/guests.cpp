#include "guests.h"

#include "api/hooks.h"
#include "api/rewind.h"
#include "foldersettings.h"
#include "handoff.h"
#include "host/outsidework.h"
#include "host/planmode.h"
#include "host/sandbox.h"

namespace graft::external {
namespace {

constexpr const char *planNotice =
    "\n[For this message, plan mode is on: investigate, change nothing, and answer with your plan. Do not ask "
    "to leave plan mode; the user does that.]";

// Those that still stand for the conversation.
api::AcpSessions linksOf(const Session &session)
{
    const api::SessionEvent *rewound = session.latestEvent(api::SessionRewound::type);
    const api::AcpSessions none{session.info().id, rewound ? rewound->seq : 0};
    const api::AcpSessions saved = session.latest<api::AcpSessions>().value_or(none);
    return saved.owner == none.owner && saved.rewound == none.rewound ? saved : none;
}

std::optional<api::AcpSessions::Link> linkOf(const Session &session, const std::string &instance)
{
    const auto found = linksOf(session).byInstance.extract(instance);
    return found ? std::optional(found.mapped()) : std::nullopt;
}

void saveLink(Session &session, const std::string &instance, std::optional<api::AcpSessions::Link> link)
{
    api::AcpSessions links = linksOf(session);
    links.byInstance.erase(instance);
    if (link)
        links.byInstance[instance] = *link;
    session.append(links);
}

// With this, the user's line goes to the agent as it is.
Task<CommandResult> passOn(const AgentPtr &, const std::string &, const Stop &)
{
    return ready(CommandResult{.prompt = ""});
}

} // namespace

Guests::Guests(const Context &ctx, Limits limits, Catalog &catalog, const AgentPtr &agent)
    : m_ctx(ctx.within(agent->scope()))
    , m_limits(limits)
    , m_catalog(catalog)
    , m_agent(agent)
{}

Guests::~Guests()
{
    std::ranges::for_each(m_routing, &Effect::dispose);
    for (const auto &[instance, seat] : m_seats)
        seat->leave();
}

std::optional<std::string> Guests::chosenInstance() const
{
    return m_agent.lock()->session().latest<api::ModelSelection>().and_then(api::acpInstanceOf);
}

void Guests::route()
{
    if (!chosenInstance())
        std::ranges::for_each(std::exchange(m_routing, {}), &Effect::dispose);
    if (!chosenInstance() || !m_routing.empty())
        return;
    m_routing.push_back(m_ctx.get<Agents>().setLoop(m_ctx, std::bind_front(&Guests::runTurn, this)));
    auto &registry = m_ctx.get<Commands>();
    m_routing.push_back(registry.addSource(
        m_ctx, "acp", [this](const Path &, const ScopePtr &, Stop) { return ready(commands()); }));
    m_routing.push_back(registry.add(
        m_ctx, {{"compact", fill(Tr::tr("Have the agent shorten its own context"))},
                [this](const AgentPtr &agent, const std::string &args, const Stop &stop) {
                    if (!std::ranges::count(agentsCommands(), "compact", &api::AcpCommand::name))
                        throw Error(
                            Tr::tr("This agent keeps its own context, and offers no way to compact it."));
                    return passOn(agent, args, stop);
                }}));
    m_routing.push_back(registry.add(
        m_ctx,
        {{"restart-agent", fill(Tr::tr("Give the agent a new session, with the visible conversation"))},
         [this](AgentPtr agent, const std::string &, const Stop &) {
             return startAfresh(std::move(agent));
         }}));
}

std::vector<api::AcpCommand> Guests::agentsCommands() const
{
    const std::string instance = chosenInstance().value_or("");
    if (const auto seat = m_seats.find(instance); seat != m_seats.end())
        return seat->second->session().commands();
    try {
        return m_catalog.discovered(m_catalog.configOf(instance)).value_or(api::AcpDiscovery()).commands;
    } catch (const Error &) {
        return {};
    }
}

std::vector<Command> Guests::commands() const
{
    std::vector<Command> commands;
    for (const auto &[name, description, hint] : agentsCommands())
        commands.push_back({{name, description, hint}, passOn});
    return commands;
}

Task<CommandResult> Guests::startAfresh(AgentPtr agent)
{
    const std::string instance = chosenInstance().value_or("");
    saveLink(agent->session(), instance, std::nullopt);
    if (const auto seat = m_seats.extract(instance))
        seat.mapped()->leave();
    return ready(CommandResult{fill(Tr::tr("The agent starts a new session with your next message."))});
}

void Guests::review()
{
    if (m_seats.empty() || !m_agent.lock()->context().isLive())
        return;
    const PolicyPtr policy = m_ctx.get<SandboxPolicy>().policyOf(m_agent.lock());
    for (const auto &[instance, seat] : m_seats) {
        try {
            const Placement due = Placement::of(m_catalog.enabledConfigOf(instance), policy.get());
            if (seat->link().placement().isWiderThan(due))
                throw Error(
                    Tr::tr("%1 was stopped, because its permissions were narrowed. Send a message to go on."),
                    due.config.name);
        } catch (const Error &error) {
            seat->leave(error.what());
        }
    }
}

Task<> Guests::release()
{
    const LinkPtr prepared = std::exchange(m_prepared, {});
    const auto seats = std::exchange(m_seats, {});
    for (const auto &[instance, seat] : seats)
        seat->leave();
    for (const auto &[instance, seat] : seats)
        co_await seat->link().close();
    if (prepared)
        co_await prepared->close();
}

Task<SeatPtr> Guests::seatFor(AgentPtr agent, std::string instance, Stop stop)
{
    const PolicyPtr policy = m_ctx.get<SandboxPolicy>().policyOf(agent);
    const Placement placement = Placement::of(m_catalog.enabledConfigOf(instance), policy.get());
    const auto saved = linkOf(agent->session(), instance);
    if (const auto old = m_seats.extract(instance)) {
        const SeatPtr &seat = old.mapped();
        const std::string &id = seat->session().id();
        if (seat->link().isOpen() && seat->link().placement() == placement
            && (saved ? saved->sessionId == id : !seat->isPrompted))
            co_return auto(m_seats[instance] = seat);
        seat->leave();
        co_await seat->link().close();
    }

    LinkPtr link = std::exchange(m_prepared, {});
    if (!link || !link->isOpen() || link->placement() != placement) {
        co_await clearFolderSettings(m_ctx, agent, placement, stop);
        link = co_await Link::open(m_ctx, placement, Milliseconds(m_limits.answerLimitMs), {}, stop);
    }
    const api::AcpCapabilities &can = link->discovery().capabilities;
    const bool restores = saved && (can.resume || can.load);
    const auto seat = std::make_shared<Seat>(m_ctx, m_catalog, agent, link, Milliseconds(m_limits.idleMs));
    try {
        co_await seat->open(restores ? std::optional(saved->sessionId) : std::nullopt, stop);
    } catch (const AcpAuthRequired &) {
        throw;
    } catch (const Error &error) {
        if (!restores)
            throw;
        throw Error(
            Tr::tr(
                "The agent's session could not be restored. Send a message to try again, or /restart-agent to give it a new one.\n%1"),
            error.what());
    }
    if (saved && !restores)
        saveLink(agent->session(), instance, std::nullopt);
    m_seats[instance] = seat;
    review();
    co_return auto(seat);
}

Task<api::TurnEndReason> Guests::runTurn(AgentPtr agent, int turn, Stop stop)
{
    Session &session = agent->session();
    auto model = session.latest<api::ModelSelection>().value_or(api::ModelSelection());
    int64_t newAfter = session.latestEvent(api::TurnStart::type)->seq;
    for (int step = 1;; ++step) {
        api::TurnEndReason end;
        const ToolCallPtr call =
            std::make_shared<ToolCall>(api::newId(), model.provider, Json::object(), agent);
        co_await m_ctx.waterfall<OutsideWork>(
            call,
            [&](Stop inner) -> Task<ToolResult> {
                end = co_await runWatchedStep({agent, turn, step, model, newAfter}, std::move(inner));
                co_return {};
            },
            stop);

        // What waits for another model is left for a turn of its own.
        const auto next = session.latest<api::ModelSelection>().value_or(model);
        newAfter = session.history().back()->seq;
        if (end.kind != api::TurnEndKind::Completed || next.provider != model.provider
            || !agent->claimMessages())
            co_return end;
        model = next;
    }
}

Task<api::TurnEndReason> Guests::runWatchedStep(Step step, Stop stop)
{
    const Placement placement =
        Placement::of(m_catalog.enabledConfigOf(api::acpInstanceOf(step.model).value_or("")),
                      m_ctx.get<SandboxPolicy>().policyOf(step.agent).get());
    if (!placement.walls)
        co_return co_await runStep(step, stop);
    const Sandbox::GitReview undo = co_await m_ctx.get<Sandbox>().watchGit(*placement.walls, stop);
    api::TurnEndReason end;
    std::exception_ptr failure;
    try {
        end = co_await runStep(step, stop);
    } catch (...) {
        failure = std::current_exception();
    }
    if (const std::vector<std::string> undone = co_await undo(); !undone.empty())
        step.agent->session().append(
            api::HookNotice{fill(Tr::tr("The sandbox undid changes to git's hooks or settings: %1"),
                                 firstBytes(join(undone, ", "), 2000)),
                            true});
    if (failure)
        std::rethrow_exception(failure);
    co_return end;
}

Task<api::TurnEndReason> Guests::runStep(Step step, Stop stop)
{
    Session &session = step.agent->session();
    const std::string instance = api::acpInstanceOf(step.model).value_or("");
    const SeatPtr seat = co_await seatFor(step.agent, instance, stop);
    auto choices = session.latest<api::AcpOptionChoices>().value_or(api::AcpOptionChoices());
    api::AcpValues &values = choices.byModel[choices.keyOf(step.model)];
    const std::vector<std::string> stale = co_await seat->configure(step.model, values, stop);

    const auto saved = linkOf(session, instance);
    api::AcpSessions::Link link{seat->session().id(), saved ? saved->through : 0};
    co_await session.flush(Durability::PowerLoss, stop);
    const auto events = co_await m_ctx.get<Sessions>().read(
        {.sessionId = step.agent->id(),
         .after = link.through,
         .types = {std::string(api::UserMessage::type), std::string(api::AssistantMessage::type)}},
        stop);
    Handoff handoff =
        Handoff::of(events, step.newAfter, saved ? std::optional(step.model.provider) : std::nullopt);
    // An agent knows a command only at the start of a prompt, so what it missed waits for the next.
    const bool isCommand =
        std::ranges::count(agentsCommands(), handoff.commandName(), &api::AcpCommand::name) > 0;
    if (!events.empty() && (!isCommand || handoff.missed.empty()))
        link.through = events.back().seq;
    if (isCommand || handoff.fresh.empty())
        handoff.missed.clear();
    else if (const auto *plan = m_ctx.find<PlanMode>(); plan && plan->isActive(*step.agent))
        handoff.fresh.push_back(api::userMessage(planNotice));

    Scribe scribe(step.agent, step.turn, step.number, step.model);
    if (!stale.empty()) {
        std::erase_if(values, [&](const auto &value) { return std::ranges::count(stale, value.first); });
        session.append(choices);
        scribe.remark(fill(Tr::tr("%1 no longer offers what was chosen for: %2"), seat->link().config().name,
                           join(stale, ", ")));
    }
    const auto taken = [&] {
        seat->isPrompted = true;
        saveLink(session, instance, link);
    };
    co_return co_await seat->converse(&scribe, handoff.prompt(seat->link().discovery().capabilities.images),
                                      taken, stop);
}

} // namespace graft::external
