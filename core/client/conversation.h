#pragma once

#include "api/agents.h"
#include "api/log.h"
#include "api/questions.h"
#include "client/shownturn.h"

namespace graft {

/// The end of a session's log: how things stand, and the last turn. TurnWindow reads the turns before it.
class Conversation : public QObject
{
    Q_OBJECT

public:
    struct Retry
    {
        api::LlmRetry event;
        int64_t dueAt = 0;
    };
    struct Status
    {
        /// Whether the end of the log has been reached at least once.
        bool isLoaded = false;
        /// When the running turn or command began; nothing between them.
        std::optional<int64_t> turnStartedAt;
        std::optional<Retry> retry;
        bool isCompacting = false;
        std::vector<api::QueuedMessage> inbox;
        /// The open ones, oldest first.
        std::vector<api::ApprovalAsked> approvals;
        std::optional<api::QuestionsAsked> questions;
        /// The size of the last request with its reply.
        int64_t contextTokens = 0;
        api::TokenUsage totalUsage;
    };

    const Status &status() const { return m_status; }
    bool isRunning() const { return m_status.turnStartedAt.has_value(); }
    ShownTurnPtr lastTurn() const { return m_turn; }
    /// Those of the last turn.
    const std::vector<ConversationEntry> &entries() const { return m_turn->entries(); }
    int64_t lastSeq() const { return m_lastSeq; }
    /// The data of the latest event of a type that LogSummary lists, such as a setting; null if none.
    const Json &latest(const std::string &type) const;

    /// Takes all but the last turn from the summary. The events after lastSeq are to follow.
    void begin(const api::LogSummary &summary);
    void read(const api::EventPage &page);
    /// It has met a rewind, and reads no further until it begins again.
    bool isRewound() const { return m_isRewound; }
    void clear();

Q_SIGNALS:
    /// No turn that was read before holds any longer: another session opened, or this one was rewound.
    void began();
    /// lastTurn is a new one, which follows the one before.
    void turnBegan();
    /// The model was given the message with this id. Its entry follows.
    void messageTaken(const std::string &id);
    /// Not for a turn that had ended before the log was opened.
    void turnEnded();
    /// After each page that held more than drafts.
    void statusChanged();

private:
    void beginTurn(int64_t firstSeq);
    void readEvent(const api::SessionEvent &event);
    void fold(const api::TurnEnd &);
    void fold(const api::UserMessage &message);
    void fold(const api::LlmRetry &retry);
    void fold(const api::AgentInbox &inbox);
    void fold(const api::ApprovalAsked &asked);
    void fold(const api::ApprovalDecided &decided);
    void fold(const api::QuestionsAsked &asked);
    void fold(const api::QuestionsClosed &closed);
    void fold(const api::CommandRun &run);
    void fold(const api::CommandDone &);
    void fold(const api::CompactionStart &);
    void fold(const api::CompactionEnd &);

    std::shared_ptr<ShownTurn> m_turn = std::make_shared<ShownTurn>(0);
    Status m_status;
    std::map<std::string, Json> m_latest;
    /// The summary has counted the events up to this one.
    int64_t m_summarized = 0;
    int64_t m_lastSeq = 0;
    int64_t m_eventTime = 0;
    bool m_isStatusChanged = false;
    bool m_isRewound = false;
};

} // namespace graft
