#pragma once

#include "api/host.h"
#include "client/conversation.h"
#include "client/lifetime.h"

namespace graft {

/// The session on show, and what the user has typed or chosen for any session. A new session is only an id
/// and a folder here until its first prompt makes it on the host.
class CurrentSession : public QObject
{
    Q_OBJECT

public:
    static constexpr std::string_view serviceName = "currentSession";

    /// What the host does not know of a session.
    struct Local
    {
        /// Puts the message's words before the draft, and the rest of it before the attachments.
        void takeBack(const api::Message &message);
        bool hasDraft() const { return !trimmed(draft).empty() || !attachments.empty(); }

        std::string folder;
        bool isNew = false;
        std::string draft;
        /// Settings that the log does not show yet, by their type.
        std::map<std::string, Json> chosen;
        /// They follow the draft in its message.
        std::vector<api::ContentBlock> attachments;
    };
    /// A prompt, or with no message a setting, on its way to the log.
    struct Outgoing
    {
        api::PromptParams params;
        /// It was sent between turns, so it will not wait in the inbox.
        bool startsTurn = false;
        bool isSaved = false;
    };
    /// All that a successor needs to carry on after a reload.
    struct Memory
    {
        std::string id;
        std::map<std::string, Local> sessions;
        std::vector<Outgoing> outbox;
        /// The settings that each new session starts with.
        std::map<std::string, Json> presets;
    };

    /// `ctx` has injected the Connection. Opens the session that `memory` names, or else a new one in
    /// `folder`.
    CurrentSession(Context ctx, Memory memory, const std::string &folder);

    const Memory &memory() const { return m_memory; }
    const std::string &id() const { return m_memory.id; }
    const std::string &folder() const { return local().folder; }
    const std::optional<std::string> &branch() const { return m_branch; }
    /// Whether nothing has been sent in it.
    bool isBlank() const;
    /// One object for all sessions: it is cleared when another opens.
    const Conversation &conversation() const { return m_conversation; }
    /// Why the log cannot be read, or the folder cannot be used; empty if they can.
    const std::string &logProblem() const { return m_logProblem; }
    const std::string &folderProblem() const { return m_folderProblem; }
    /// Why the host refused the last thing that was asked; empty once another is.
    const std::string &refusal() const { return m_refusal; }

    void open(const std::string &id, const std::string &folder);
    /// An earlier new session of that folder in which nothing was sent is used again, with its draft.
    void openNew(const std::string &folder);

    const std::string &draft() const { return local().draft; }
    bool hasDraft() const { return local().hasDraft(); }
    /// For the field that shows the draft. Anyone else calls replaceDraft.
    void setDraft(std::string text);
    void replaceDraft(std::string text);
    /// Puts a message, with its attachments, before the draft of a session that has been open, and opens
    /// that.
    void giveBack(const std::string &sessionId, const api::Message &message);
    const std::vector<api::ContentBlock> &attachments() const { return local().attachments; }
    /// To the draft of a session that has been open.
    void attach(const std::string &sessionId, api::ContentBlock block);
    void detach(size_t index);
    /// Takes the draft at once, and keeps sending it until the host answers. Refused, it is the draft again.
    void sendDraft(api::Delivery delivery = api::Delivery::NextStep);
    /// The same for a message of its own, which leaves the draft alone.
    void send(api::Message message, api::Delivery delivery = api::Delivery::NextStep);
    /// The messages that are about to start a turn, and those that wait for a running one.
    std::vector<api::Message> starting() const;
    std::vector<api::QueuedMessage> queued() const;
    /// These act on a queued message, unless the model has it by then. The first moves it back to the draft.
    void takeBack(const api::Message &message);
    void discard(const api::Message &message);
    /// Has it reach the model at the next step, or start a turn. `interrupts` stops the running turn for it.
    void hurry(const api::Message &message, bool interrupts);

    template<class Setting>
    std::optional<Setting> setting() const
    {
        const std::string type(Setting::type);
        const auto chosen = local().chosen.find(type);
        const Json &data = chosen == local().chosen.end() ? m_conversation.latest(type) : chosen->second;
        return data.is_null() ? std::nullopt : api::SessionEvent{.type = type, .data = data}.as<Setting>();
    }
    void choose(const api::SessionSetting &setting);

    void stopTurn();
    void answer(const std::string &approvalId, api::ApprovalAnswer answer);
    void answerQuestions(api::AnswerQuestionsParams answers);

Q_SIGNALS:
    /// A session was opened, perhaps the same one again.
    void opened();
    /// Anything here but the draft may have changed, or the conversation's status.
    void changed();
    /// The draft was changed by anything but setDraft.
    void draftReplaced();
    /// Anything unsent changed: a draft, its attachments, or which prompts the host has yet to take.
    void draftEdited();
    /// Also sent when another session opens.
    void attachmentsChanged();
    void promptSent();
    void answered();

private:
    const Local &local() const { return m_memory.sessions.at(id()); }
    Local &local() { return m_memory.sessions.at(id()); }
    bool isUnused(const std::string &id) const;
    void describeFolder();
    Task<> askAboutFolder(Stop stop);
    void enqueue(Outgoing outgoing);
    Task<> deliver(Stop stop);
    Task<> deliverOne(api::PromptParams params, Stop stop);
    void announceDraft();
    void forgetSaved();
    OnFailure showRefusal();

    Context m_ctx;
    Memory m_memory;
    Conversation m_conversation;
    /// Replaced when another session opens, which ends the requests about the one before.
    std::unique_ptr<QObject> m_visit;
    Condition m_outboxGrew;
    std::optional<std::string> m_branch;
    std::string m_logProblem;
    std::string m_folderProblem;
    std::string m_refusal;
};

} // namespace graft
