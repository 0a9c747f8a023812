#include "client/currentsession.h"

#include "api/attachments.h"
#include "api/permissions.h"
#include "client/insist.h"
#include "client/logfollower.h"

namespace graft {

void CurrentSession::Local::takeBack(const api::Message &message)
{
    // In bytes. A longer block was pasted, and stays an attachment since no field is quick with it.
    constexpr size_t longestWords = 64 << 10;
    auto rest = message.content.begin();
    const auto *words = message.content.empty() ? nullptr : std::get_if<api::TextBlock>(&*rest);
    if (words && words->text.size() <= longestWords && !api::attachedFileIn(*rest)) {
        draft = words->text + (draft.empty() ? "" : "\n\n") + draft;
        ++rest;
    }
    attachments.insert(attachments.begin(), rest, message.content.end());
}

CurrentSession::CurrentSession(Context ctx, Memory memory, const std::string &folder)
    : m_ctx(std::move(ctx))
    , m_memory(std::move(memory))
{
    connect(&m_conversation, &Conversation::messageTaken, this, [this](const std::string &messageId) {
        std::erase_if(m_memory.outbox,
                      [&](const Outgoing &one) { return one.params.message.id == messageId; });
        local().isNew = false;
    });
    connect(&m_conversation, &Conversation::turnEnded, this, [this] {
        if (m_conversation.status().isLoaded) {
            forgetSaved();
            describeFolder();
        }
    });
    connect(&m_conversation, &Conversation::statusChanged, this, [this] {
        std::erase_if(local().chosen,
                      [this](const auto &one) { return m_conversation.latest(one.first) == one.second; });
        // From here on the inbox speaks for them, also when another client takes one back.
        std::erase_if(m_memory.outbox, [this](const Outgoing &one) {
            return !one.startsTurn
                   && std::ranges::count(m_conversation.status().inbox, one.params.message.id,
                                         [](const auto &queued) { return queued.message.id; });
        });
        Q_EMIT changed();
    });
    if (m_memory.sessions.contains(id()))
        open(id(), local().folder);
    else
        openNew(folder);
    m_ctx.spawn("sending prompts", std::bind_front(&CurrentSession::deliver, this));
}

bool CurrentSession::isBlank() const
{
    return isUnused(id());
}

bool CurrentSession::isUnused(const std::string &id) const
{
    return m_memory.sessions.at(id).isNew && std::ranges::none_of(m_memory.outbox, [&](const Outgoing &one) {
               return one.params.sessionId == id;
           });
}

void CurrentSession::open(const std::string &id, const std::string &folder)
{
    m_memory.sessions[id].folder = folder;
    m_memory.id = id;
    m_visit = std::make_unique<QObject>();
    m_branch.reset();
    m_logProblem = m_folderProblem = m_refusal = {};
    forgetSaved();
    m_conversation.clear();

    const auto follow = std::bind_front(followLog, &m_ctx.get<Connection>(), id, &m_conversation);
    spawnFor(m_ctx, m_visit.get(), "following a session", follow, [this](const std::string &message) {
        m_logProblem = message;
        Q_EMIT changed();
    });
    describeFolder();
    announceDraft();
    Q_EMIT opened();
}

void CurrentSession::openNew(const std::string &folder)
{
    // Words that were left for this folder come back. Those for another stay with it.
    auto unused = std::ranges::find_if(m_memory.sessions, [&](const auto &one) {
        return isUnused(one.first) && one.second.folder == folder;
    });
    if (unused == m_memory.sessions.end())
        unused = std::ranges::find_if(m_memory.sessions, [this](const auto &one) {
            return isUnused(one.first) && !one.second.hasDraft();
        });
    const std::string id = unused == m_memory.sessions.end() ? api::newId() : unused->first;
    Local &session = m_memory.sessions.try_emplace(id, Local{.isNew = true}).first->second;
    session.chosen.insert(m_memory.presets.begin(), m_memory.presets.end());
    open(id, folder);
}

void CurrentSession::describeFolder()
{
    spawnFor(m_ctx, m_visit.get(), "describing a folder",
             std::bind_front(&CurrentSession::askAboutFolder, this), [this](const std::string &message) {
                 m_folderProblem = message;
                 Q_EMIT changed();
             });
}

Task<> CurrentSession::askAboutFolder(Stop stop)
{
    const api::WorkspaceInfo info =
        co_await insist<api::DescribeWorkspace>(&m_ctx.get<Connection>(), {folder()}, stop);
    throwIfStopped(stop);
    local().folder = info.cwd;
    m_branch = info.branch;
    m_folderProblem.clear();
    Q_EMIT changed();
}

void CurrentSession::setDraft(std::string text)
{
    local().draft = std::move(text);
    Q_EMIT draftEdited();
}

void CurrentSession::replaceDraft(std::string text)
{
    setDraft(std::move(text));
    Q_EMIT draftReplaced();
}

void CurrentSession::attach(const std::string &sessionId, api::ContentBlock block)
{
    m_memory.sessions.at(sessionId).attachments.push_back(std::move(block));
    Q_EMIT attachmentsChanged();
    Q_EMIT draftEdited();
}

void CurrentSession::detach(size_t index)
{
    local().attachments.erase(local().attachments.begin() + std::ptrdiff_t(index));
    Q_EMIT attachmentsChanged();
    Q_EMIT draftEdited();
}

void CurrentSession::announceDraft()
{
    Q_EMIT draftReplaced();
    Q_EMIT attachmentsChanged();
    Q_EMIT draftEdited();
}

void CurrentSession::sendDraft(api::Delivery delivery)
{
    if (!hasDraft())
        return;
    api::Message message = api::userMessage(std::exchange(local().draft, {}));
    if (trimmed(api::textOf(message.content)).empty())
        message.content.clear();
    std::ranges::move(std::exchange(local().attachments, {}), std::back_inserter(message.content));
    announceDraft();
    send(std::move(message), delivery);
}

void CurrentSession::send(api::Message message, api::Delivery delivery)
{
    api::PromptParams params{.sessionId = id(), .message = std::move(message), .delivery = delivery};
    if (isBlank()) {
        for (const auto &[type, data] : local().chosen)
            params.settings.push_back({type, data});
        // The host fills in the user's default, which this window may not have heard yet.
        if (const std::string type(api::PermissionChoice::type); !local().chosen.contains(type))
            params.settings.push_back({type, Json()});
    }
    if (local().isNew)
        params.cwd = folder();
    enqueue({std::move(params), !m_conversation.isRunning() && starting().empty()});
    Q_EMIT promptSent();
}

std::vector<api::Message> CurrentSession::starting() const
{
    std::vector<api::Message> messages;
    for (const Outgoing &one : m_memory.outbox) {
        if (one.startsTurn && one.params.sessionId == id())
            messages.push_back(one.params.message);
    }
    return messages;
}

std::vector<api::QueuedMessage> CurrentSession::queued() const
{
    std::vector<api::QueuedMessage> messages = m_conversation.status().inbox;
    for (const auto &[params, startsTurn, isSaved] : m_memory.outbox) {
        if (startsTurn)
            std::erase_if(messages, [&](const auto &one) { return one.message.id == params.message.id; });
        else if (params.sessionId == id() && !params.message.id.empty())
            messages.push_back({params.message, params.delivery});
    }
    std::erase_if(messages, [](const auto &one) { return one.message.source.kind != "user"; });
    return messages;
}

void CurrentSession::takeBack(const api::Message &message)
{
    callFor<api::Unqueue>(
        m_ctx, this, {id(), message.id},
        [this, sessionId = id(), message](Nothing) {
            // It may have left the inbox before this client saw it there.
            std::erase_if(m_memory.outbox,
                          [&](const Outgoing &one) { return one.params.message.id == message.id; });
            giveBack(sessionId, message);
            Q_EMIT changed();
        },
        showRefusal());
}

void CurrentSession::discard(const api::Message &message)
{
    callFor<api::Unqueue>(m_ctx, this, {id(), message.id}, {}, showRefusal());
}

void CurrentSession::hurry(const api::Message &message, bool interrupts)
{
    spawnFor(
        m_ctx, this, "hurrying a message",
        [this, sessionId = id(), message, interrupts](Stop stop) -> Task<> {
            auto &connection = m_ctx.get<Connection>();
            co_await connection.call<api::Unqueue>({sessionId, message.id}, stop);
            // From here on only this window has the message, so it is sent whatever becomes of the stop.
            const auto send = qScopeGuard([&] {
                api::PromptParams params{.sessionId = sessionId, .message = message};
                params.message.id = api::newId();
                enqueue({std::move(params)});
            });
            if (interrupts)
                co_await connection.call<api::CancelTurn>({sessionId}, stop);
        },
        showRefusal());
}

void CurrentSession::choose(const api::SessionSetting &setting)
{
    local().chosen[setting.type] = setting.data;
    if (isBlank())
        Q_EMIT changed();
    else
        enqueue({{.sessionId = id(), .settings = {setting}}});
}

void CurrentSession::stopTurn()
{
    spawnFor(
        m_ctx, this, "stopping a turn",
        [this, sessionId = id()](Stop stop) -> Task<> {
            co_await insist<api::CancelTurn>(&m_ctx.get<Connection>(), {sessionId}, stop);
        },
        showRefusal());
}

void CurrentSession::answer(const std::string &approvalId, api::ApprovalAnswer answer)
{
    m_refusal.clear();
    spawnFor(
        m_ctx, this, "answering",
        [this, params = api::AnswerParams{approvalId, std::move(answer)}](Stop stop) -> Task<> {
            co_await insist<api::AnswerApproval>(&m_ctx.get<Connection>(), params, stop);
        },
        showRefusal());
    Q_EMIT answered();
}

void CurrentSession::answerQuestions(api::AnswerQuestionsParams answers)
{
    m_refusal.clear();
    spawnFor(
        m_ctx, this, "answering",
        [this, answers = std::move(answers)](Stop stop) -> Task<> {
            co_await insist<api::AnswerQuestions>(&m_ctx.get<Connection>(), answers, stop);
        },
        showRefusal());
}

void CurrentSession::enqueue(Outgoing outgoing)
{
    m_memory.outbox.push_back(std::move(outgoing));
    m_refusal.clear();
    m_outboxGrew.notifyAll();
    Q_EMIT changed();
}

// One at a time, so that the host gets them in the order in which they were made.
Task<> CurrentSession::deliver(Stop stop)
{
    while (true) {
        const auto next = std::ranges::find(m_memory.outbox, false, &Outgoing::isSaved);
        if (next == m_memory.outbox.end())
            co_await m_outboxGrew.wait(stop);
        else
            co_await deliverOne(next->params, stop);
    }
}

Task<> CurrentSession::deliverOne(api::PromptParams params, Stop stop)
{
    Connection *connection = &m_ctx.get<Connection>();
    const bool isPrompt = !params.message.id.empty();
    std::optional<std::string> refusal;
    try {
        if (isPrompt)
            co_await insist<api::Prompt>(connection, params, stop);
        else
            co_await insist<api::ConfigureSession>(connection, {params.sessionId, params.settings.front()},
                                                   stop);
    } catch (const Error &error) {
        refusal = error.what();
    }

    // The log may have shown it before the answer came, and then it has gone already.
    const auto sent = std::ranges::find(m_memory.outbox, params.message.id,
                                        [](const Outgoing &one) { return one.params.message.id; });
    if (sent != m_memory.outbox.end() && isPrompt && !refusal && params.sessionId == id())
        sent->isSaved = true;
    else if (sent != m_memory.outbox.end())
        m_memory.outbox.erase(sent);

    Local &session = m_memory.sessions.at(params.sessionId);
    if (!refusal) {
        session.isNew = false;
        Q_EMIT draftEdited();
        co_return;
    }
    if (isPrompt)
        giveBack(params.sessionId, params.message);
    else
        session.chosen.erase(params.settings.front().type);
    showRefusal()(*refusal);
}

void CurrentSession::giveBack(const std::string &sessionId, const api::Message &message)
{
    Local &session = m_memory.sessions.at(sessionId);
    session.takeBack(message);
    if (sessionId == id())
        announceDraft();
    else
        open(sessionId, session.folder);
}

void CurrentSession::forgetSaved()
{
    std::erase_if(m_memory.outbox, [](const Outgoing &one) { return one.isSaved; });
}

OnFailure CurrentSession::showRefusal()
{
    return [this](const std::string &message) {
        m_refusal = message;
        Q_EMIT changed();
    };
}

} // namespace graft
