#pragma once

#include "api/approvals.h"
#include "api/commands.h"
#include "api/context.h"
#include "api/turns.h"

#include <QObject>

namespace graft {

struct UserWords
{
    api::Message message;
};

/// What a plugin told the model in the user's place.
struct PluginWords
{
    std::string plugin;
    std::string text;
};

/// The model's answer, or its reasoning.
struct ModelWords
{
    bool isReasoning = false;
    std::string text;
    /// More may follow.
    bool isDraft = false;
    std::optional<int64_t> durationMs;
};

struct ToolUse
{
    enum class State { Queued, Running, Done, Failed };

    bool isOver() const { return state == State::Done || state == State::Failed; }
    /// Empty unless the model gave it as a string.
    std::string argument(std::string_view key) const;
    /// The result's meta as one of the structs of api/tools.h; nothing if there is none or it does not fit.
    template<class Report>
    std::optional<Report> report() const
    {
        try {
            return meta.is_object() ? std::optional(fromJson<Report>(meta)) : std::nullopt;
        } catch (const Error &) {
            return std::nullopt;
        }
    }
    /// The change that it made to a file, if it made one.
    std::optional<api::FileDiff> diff() const;
    /// Itself or a call under it, at any depth, if that has this id and no result.
    const ToolUse *findOpen(const std::string &id) const;

    std::string callId;
    std::string name;
    std::string arguments;
    State state = State::Queued;
    /// Whether the user refused it.
    bool isDenied = false;
    /// The end of what it has printed so far.
    std::string output;
    /// What the model was told.
    std::string result;
    std::vector<api::ImageBlock> images;
    Json meta;
    /// Those that its code has made, in the order that they began. An app's calls are not among them.
    std::vector<ToolUse> calls;
    /// Whether the user allowed it.
    bool isApproved = false;
};

/// What Graft itself has to say: the output of a command, or that it compacted the conversation.
struct Notice
{
    /// As the user typed it; empty if there was none.
    std::string command;
    std::string text;
    bool isFailure = false;
};

using ConversationEntry =
    std::variant<UserWords, PluginWords, ModelWords, ToolUse, Notice, api::TurnEndReason>;

/// A log from one turn/start up to the next, folded into what a person reads.
class ShownTurn : public QObject
{
    Q_OBJECT

public:
    struct End
    {
        int64_t seq = 0;
        int64_t durationMs = 0;
        /// While the model was being asked; nothing if its server gave no count.
        std::optional<double> tokensPerSecond;
    };
    struct Answer
    {
        size_t index = 0;
        api::Message message;
    };

    /// `firstSeq` is that of its turn/start, or 0 for what comes before the first turn.
    explicit ShownTurn(int64_t firstSeq);

    int64_t firstSeq() const { return m_firstSeq; }
    const std::vector<ConversationEntry> &entries() const { return m_entries; }
    /// The event that an entry came from: for a call that has started, its tool/call.
    int64_t seqOf(size_t index) const { return m_seqs.at(index); }
    /// The last reply that has words.
    const std::optional<Answer> &answer() const { return m_answer; }
    const std::optional<End> &end() const { return m_end; }

    void read(const api::SessionEvent &event);

Q_SIGNALS:
    /// The entry is new, and then it is the last, or it has changed.
    void entryChanged(size_t index);
    /// The entries from `size` on have gone.
    void truncated(size_t size);
    void ended();

private:
    void fold(const api::TurnStart &);
    void fold(const api::TurnEnd &end);
    void fold(const api::StepStart &);
    void fold(const api::UserMessage &message);
    void fold(const api::AssistantChunk &chunk);
    void fold(const api::AssistantMessage &reply);
    void fold(const api::LlmRetry &retry);
    void fold(const api::ToolCall &call);
    void fold(const api::ToolOutput &output);
    void fold(const api::ToolResult &result);
    void fold(const api::NestedCall &call);
    void fold(const api::NestedResult &result);
    void fold(const api::ApprovalAsked &asked);
    void fold(const api::ApprovalDecided &decided);
    void fold(const api::CommandRun &run);
    void fold(const api::CommandDone &done);
    void fold(const api::CompactionEnd &end);

    void put(size_t index, ConversationEntry entry);
    void truncate(size_t size);
    void extendDraft(bool isReasoning, const std::string &text);
    void endDraft();
    std::optional<size_t> changeCall(const std::string &callId, const std::function<void(ToolUse &)> &change);

    int64_t m_firstSeq;
    std::vector<ConversationEntry> m_entries;
    std::vector<int64_t> m_seqs;
    std::optional<Answer> m_answer;
    std::optional<End> m_end;
    std::optional<size_t> m_firstDraft;
    std::vector<size_t> m_openCalls;
    /// The call that each open approval is for.
    std::map<std::string, std::string> m_approvals;
    /// The line of the running command.
    std::string m_command;

    int64_t m_eventSeq = 0;
    int64_t m_eventTime = 0;
    int64_t m_startedAt = 0;
    int64_t m_askedAt = 0;
    int64_t m_modelMs = 0;
    int64_t m_outputTokens = 0;
};
using ShownTurnPtr = std::shared_ptr<const ShownTurn>;

/// Calls `fold` with the event as whichever of the types it is.
template<class... Events>
void foldAs(const api::SessionEvent &event, const auto &fold)
{
    const auto foldIfFits = [&](const auto &typed) {
        if (typed)
            fold(*typed);
        return typed.has_value();
    };
    (foldIfFits(event.as<Events>()) || ...);
}

} // namespace graft
