#include "liveagent.h"

#include "api/rewind.h"
#include "host/agentevents.h"
#include "host/commands.h"
#include "host/llm.h"

namespace graft {
namespace {

api::TurnEndReason reasonFor(const std::exception_ptr &failure)
{
    try {
        std::rethrow_exception(failure);
    } catch (const Cancelled &) {
        return {api::TurnEndKind::Aborted};
    } catch (const LlmError &error) {
        return {api::TurnEndKind::Error, error.failure};
    } catch (...) {
        return {api::TurnEndKind::Error, api::LlmFailure{messageOf(failure)}};
    }
}

bool isFromUser(const api::QueuedMessage &queued)
{
    return queued.message.source.kind == "user";
}

bool isJustRewound(const Session &session)
{
    const auto rewound = session.latestEvent(api::SessionRewound::type);
    const auto turn = session.latestEvent(api::TurnStart::type);
    return rewound && (!turn || turn->seq < rewound->seq);
}

} // namespace

LiveAgent::LiveAgent(Context scope, SessionPtr session, AgentPtr parent, const Loops &loops)
    : m_ctx(std::move(scope))
    , m_session(std::move(session))
    , m_parent(std::move(parent))
    , m_loops(loops)
    , m_inbox(m_session->latest<api::AgentInbox>().value_or(api::AgentInbox()).messages)
{}

void LiveAgent::send(api::Message message, api::Delivery delivery)
{
    if (commandIn(message))
        delivery = api::Delivery::NextTurn;
    // After a rewind this stands in for a message that those in the queue were written to follow.
    if (!m_running && std::ranges::any_of(m_inbox, isFromUser) && isJustRewound(*m_session))
        m_inbox.insert(m_inbox.begin(), {std::move(message), api::Delivery::NextTurn});
    else
        m_inbox.push_back({std::move(message), delivery});
    m_isWanted = true;
    if (!m_running)
        m_ctx.spawn("turn", std::bind_front(&LiveAgent::run, shared_from_this()));
    logInbox();
}

void LiveAgent::inject(api::Message message)
{
    m_inbox.push_back({std::move(message), api::Delivery::NextStep});
    logInbox();
}

bool LiveAgent::claimMessages()
{
    const auto isDue = [](const api::QueuedMessage &queued) {
        return queued.delivery == api::Delivery::NextStep;
    };
    std::vector<api::QueuedMessage> claimed;
    std::ranges::copy_if(m_inbox, std::back_inserter(claimed), isDue);
    std::erase_if(m_inbox, isDue);
    if (claimed.empty())
        return false;
    logInbox();
    for (const auto &[message, delivery] : claimed)
        m_session->append(api::UserMessage{message.id, api::Role::User, message.content, message.source});
    return true;
}

void LiveAgent::cancel()
{
    m_isWanted = false;
    m_turnStop.request_stop();
    if (m_ctx.isLive())
        m_ctx.emit<AgentCancelled>(shared_from_this());
}

bool LiveAgent::hasTaken(const std::string &messageId) const
{
    const auto command = m_session->latest<api::CommandRun>();
    return (command && command->commandId == messageId)
           || std::ranges::any_of(m_inbox, [&](const auto &queued) { return queued.message.id == messageId; })
           || std::ranges::any_of(m_session->history(),
                                  [&](const auto &item) { return item->message.id == messageId; });
}

void LiveAgent::unqueue(const std::string &messageId)
{
    if (std::erase_if(m_inbox, [&](const auto &queued) { return queued.message.id == messageId; }) == 0)
        throw Error(Tr::tr("The model already has this message."));
    logInbox();
}

void LiveAgent::logInbox()
{
    const auto logged = m_session->latest<api::AgentInbox>();
    if (!m_inbox.empty() || (logged && !logged->messages.empty()))
        m_session->append(api::AgentInbox{m_inbox});
}

Task<api::TurnEndReason> LiveAgent::whenIdle(Stop stop)
{
    while (m_running)
        co_await m_idle.wait(stop);
    co_return auto(m_lastEnd);
}

Task<> LiveAgent::run(Stop stop)
{
    setRunning(true);
    while (m_isWanted && !m_inbox.empty() && !stop.stop_requested()) {
        m_lastEnd = co_await runNext(stop);
        m_session->endTurn(m_lastEnd);
        // After a failure the queue waits for the user, since its messages would most likely fail too.
        if (m_lastEnd.error)
            m_isWanted = false;
        try {
            co_await m_session->flush(Durability::PowerLoss, {});
        } catch (const Error &) {
            m_lastEnd = reasonFor(std::current_exception());
        }
    }
    setRunning(false);
}

Task<api::TurnEndReason> LiveAgent::runNext(Stop stop)
{
    m_turnStop = {};
    const LinkedStop either(stop, m_turnStop.get_token());
    try {
        co_await m_session->takeRewind(either.stop());
        if (m_inbox.empty())
            co_return {};
        co_await prepareAgent(shared_from_this(), either.stop());
        // One of the messages that wait for a turn of their own is taken, in its place among the others.
        const auto first = std::ranges::find(m_inbox, api::Delivery::NextTurn, &api::QueuedMessage::delivery);
        if (first != m_inbox.end() && !commandIn(first->message))
            first->delivery = api::Delivery::NextStep;
        else if (first != m_inbox.end() && !co_await runCommand(first->message, either.stop()))
            co_return {};
        co_return co_await runTurn(either.stop());
    } catch (...) {
        api::TurnEndReason reason = reasonFor(std::current_exception());
        if (reason.kind == api::TurnEndKind::Aborted && !either.stop().stop_requested())
            reason.error = {fill(Tr::tr(
                "The turn stopped because a plugin that it needs was unloaded. Send a message to go on."))};
        co_return reason;
    }
}

// Says whether a turn is to follow, as it is when there is no such command. A failure leaves the command open
// in the log, for endTurn to close.
Task<bool> LiveAgent::runCommand(api::Message message, Stop stop)
{
    const api::CommandRun call = commandIn(message).value_or(api::CommandRun());
    std::optional<Command> command;
    if (Commands *commands = m_ctx.find<Commands>())
        command = co_await commands->find(call.name, shared_from_this(), stop);
    const auto queued =
        std::ranges::find_if(m_inbox, [&](const auto &one) { return one.message.id == message.id; });
    if (queued == m_inbox.end())
        co_return false;
    if (!command) {
        queued->delivery = api::Delivery::NextStep;
        co_return true;
    }

    unqueue(message.id);
    // What plugins have queued is no reason for a turn.
    m_isWanted &= std::ranges::any_of(m_inbox, isFromUser);
    m_session->append(call);
    CommandResult result = co_await command->run(shared_from_this(), call.args, stop);
    m_session->append(api::CommandDone{call.commandId, api::CommandOutcome::Success, std::move(result.text)});
    if (result.prompt) {
        m_inbox.push_back({std::move(message)});
        if (!result.prompt->empty())
            m_inbox.push_back({api::pluginMessage("commands", std::move(*result.prompt))});
    }
    co_return result.prompt.has_value();
}

Task<api::TurnEndReason> LiveAgent::runTurn(Stop stop)
{
    const int turn = m_session->latest<api::TurnStart>().value_or(api::TurnStart()).turn + 1;
    m_session->append(api::TurnStart{turn});
    claimMessages();
    const auto loop = m_loops.find(loopName, scope());
    if (!loop)
        throw Error(Tr::tr("No agent loop is loaded. Enable the row agent-loop, or another in its place."));
    const Work work(loop->owner, "turn", stop);
    co_return co_await loop->value(shared_from_this(), turn, work.stop());
}

void LiveAgent::setRunning(bool running)
{
    m_running = running;
    ++m_statusChanges;
    m_idle.notifyAll();
    m_ctx.emit<AgentStatus>(shared_from_this());
}

} // namespace graft
