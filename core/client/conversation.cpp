#include "client/conversation.h"

#include "api/rewind.h"

namespace graft {

const Json &Conversation::latest(const std::string &type) const
{
    static const Json none;
    const auto found = m_latest.find(type);
    return found == m_latest.end() ? none : found->second;
}

void Conversation::begin(const api::LogSummary &summary)
{
    m_status = {.isLoaded = m_status.isLoaded,
                .contextTokens = summary.spending.contextTokens,
                .totalUsage = summary.spending.total};
    m_latest.clear();
    for (const api::SessionEvent &event : summary.latest) {
        m_latest[event.type] = event.data;
        if (const auto inbox = event.as<api::AgentInbox>())
            fold(*inbox);
    }
    beginTurn(summary.lastTurn);
    m_summarized = summary.lastSeq;
    m_lastSeq = std::max<int64_t>(summary.lastTurn - 1, 0);
    m_isStatusChanged = true;
    m_isRewound = false;
    Q_EMIT began();
}

void Conversation::beginTurn(int64_t firstSeq)
{
    m_turn = std::make_shared<ShownTurn>(firstSeq);
}

void Conversation::clear()
{
    m_status = {};
    begin({});
    Q_EMIT statusChanged();
}

void Conversation::read(const api::EventPage &page)
{
    for (const api::SessionEvent &event : page.events) {
        m_isRewound |= event.type == api::SessionRewound::type && event.seq > m_summarized;
        if (m_isRewound)
            return;
        readEvent(event);
    }
    if (page.caughtUp && !std::exchange(m_status.isLoaded, true))
        m_isStatusChanged = true;
    if (std::exchange(m_isStatusChanged, false))
        Q_EMIT statusChanged();
}

void Conversation::readEvent(const api::SessionEvent &event)
{
    using namespace api;
    m_lastSeq = event.seq;
    m_eventTime = event.time;
    if (event.type == AssistantChunk::type || event.type == AssistantMessage::type)
        m_isStatusChanged |= std::exchange(m_status.retry, std::nullopt).has_value();
    if (event.type == AssistantChunk::type || event.type == ToolOutput::type)
        return m_turn->read(event);

    m_isStatusChanged = true;
    if (event.type == TurnStart::type) {
        m_status.turnStartedAt = event.time;
        if (event.seq != m_turn->firstSeq()) {
            beginTurn(event.seq);
            Q_EMIT turnBegan();
        }
    }
    if (event.seq > m_summarized) {
        Spending spending{m_status.totalUsage, m_status.contextTokens};
        spending.add(event);
        m_status.totalUsage = spending.total;
        m_status.contextTokens = spending.contextTokens;
        if (LogSummary::lists(event.type))
            m_latest[event.type] = event.data;
    }
    foldAs<TurnEnd, UserMessage, LlmRetry, AgentInbox, ApprovalAsked, ApprovalDecided, QuestionsAsked,
           QuestionsClosed, CommandRun, CommandDone, CompactionStart, CompactionEnd>(
        event, [this](const auto &typed) { this->fold(typed); });
    m_turn->read(event);
    if (event.type == TurnEnd::type && event.seq > m_summarized)
        Q_EMIT turnEnded();
}

void Conversation::fold(const api::TurnEnd &)
{
    m_status.turnStartedAt.reset();
    m_status.retry.reset();
    m_status.isCompacting = false;
    std::erase_if(m_status.approvals, [](const api::ApprovalAsked &asked) { return !asked.asker; });
    if (m_status.questions && !m_status.questions->asker)
        m_status.questions.reset();
}

void Conversation::fold(const api::UserMessage &message)
{
    std::erase_if(m_status.inbox, [&](const auto &queued) { return queued.message.id == message.id; });
    Q_EMIT messageTaken(message.id);
}

void Conversation::fold(const api::LlmRetry &retry)
{
    m_status.retry = Retry{retry, m_eventTime + retry.delayMs};
}

void Conversation::fold(const api::AgentInbox &inbox)
{
    m_status.inbox = inbox.messages;
}

void Conversation::fold(const api::ApprovalAsked &asked)
{
    if (std::ranges::count(m_status.approvals, asked.id, &api::ApprovalAsked::id) == 0)
        m_status.approvals.push_back(asked);
}

void Conversation::fold(const api::ApprovalDecided &decided)
{
    std::erase_if(m_status.approvals,
                  [&](const api::ApprovalAsked &asked) { return asked.id == decided.id; });
}

void Conversation::fold(const api::QuestionsAsked &asked)
{
    m_status.questions = asked;
}

void Conversation::fold(const api::QuestionsClosed &closed)
{
    if (m_status.questions && m_status.questions->id == closed.id)
        m_status.questions.reset();
}

void Conversation::fold(const api::CommandRun &run)
{
    m_status.turnStartedAt = m_eventTime;
    Q_EMIT messageTaken(run.commandId);
}

void Conversation::fold(const api::CommandDone &)
{
    m_status.turnStartedAt.reset();
    m_status.isCompacting = false;
}

void Conversation::fold(const api::CompactionStart &)
{
    m_status.retry.reset();
    m_status.isCompacting = true;
}

void Conversation::fold(const api::CompactionEnd &)
{
    m_status.retry.reset();
    m_status.isCompacting = false;
}

} // namespace graft
