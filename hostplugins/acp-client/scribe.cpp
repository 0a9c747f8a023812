#include "scribe.h"

#include "api/todos.h"
#include "handoff.h"
#include "host/secrets.h"

namespace graft::external {
namespace {

constexpr size_t recentBytes = 8 << 10;
constexpr size_t keptTerminalBytes = 64 << 10;

struct SentUsage
{
    int64_t inputTokens = 0;
    int64_t outputTokens = 0;
    int64_t cachedReadTokens = 0;
    int64_t cachedWriteTokens = 0;
    int64_t thoughtTokens = 0;
};

std::optional<api::TokenUsage> usageOf(const Json &sent)
{
    try {
        const auto [input, output, read, written, thought] = fromJson<SentUsage>(sent);
        if (sent.is_object())
            return api::TokenUsage{input, output, read, written, thought};
    } catch (const Error &) {
    }
    return std::nullopt;
}

bool hasEnded(const acp::ToolCall &call)
{
    return call.status == "completed" || call.status == "failed" || call.status == "cancelled";
}

} // namespace

Scribe::Scribe(AgentPtr agent, int turn, int step, api::ModelSelection model)
    : m_agent(std::move(agent))
    , m_session(m_agent->session())
    , m_turn(turn)
    , m_step(step)
    , m_model(std::move(model))
{
    m_frame.setSingleShot(true);
    m_frame.setInterval(Milliseconds(30));
    m_frame.callOnTimeout([this] { logDrafts(); });
    m_settling.setSingleShot(true);
    m_settling.setInterval(Milliseconds(400));
    m_settling.callOnTimeout([this] {
        const auto lacksInput = [](const Call *call) { return call->known.rawInput == Json::object(); };
        if (std::ranges::none_of(m_waiting, lacksInput))
            logWaitingCalls();
    });
    m_session.append(api::StepStart{m_turn, m_step});
}

void Scribe::read(const acp::Update &update)
{
    std::visit([this](const auto &typed) { this->take(typed); }, update);
}

void Scribe::take(const acp::Chunk &chunk)
{
    if (chunk.speaker == acp::Speaker::User)
        return;
    logWaitingCalls();
    const bool isThought = chunk.speaker == acp::Speaker::Thought;
    if ((m_messageIds[chunk.speaker] != chunk.messageId && !m_words[chunk.speaker].empty())
        || (isThought && !m_words[acp::Speaker::Agent].empty()))
        logMessage();
    const std::string text = textOf(chunk.content);
    m_messageIds[chunk.speaker] = chunk.messageId;
    m_words[chunk.speaker] += text;
    std::optional<std::string> &part = isThought ? m_unlogged.reasoning : m_unlogged.text;
    (part ? *part : part.emplace()) += text;
    soon();
}

void Scribe::take(const acp::WholeMessage &message)
{
    if (!message.content || m_loggedMessages.contains({message.speaker, message.messageId}))
        return;
    std::string text;
    for (const acp::Content &content : *message.content)
        text += textOf(content);
    if (m_messageIds[message.speaker] == message.messageId)
        m_words[message.speaker] = std::move(text);
    else
        take(acp::Chunk{message.speaker, message.messageId, acp::TextContent{std::move(text)}});
}

Scribe::Call &Scribe::callOf(const std::string &agentsId)
{
    const auto [entry, isNew] = m_calls.try_emplace(agentsId);
    if (isNew) {
        entry->second.clock.start();
        m_waiting.push_back(&entry->second);
    }
    return entry->second;
}

void Scribe::take(const acp::ToolCall &change)
{
    // Some agents use an id again.
    if (const auto old = m_calls.find(change.toolCallId); old != m_calls.end() && old->second.isOver) {
        if (!change.isNew)
            return;
        m_calls.erase(old);
    }
    Call &call = callOf(change.toolCallId);
    call.known.apply(change);
    if (call.id.empty() && (hasEnded(call.known) || call.known.status == "in_progress"))
        logWaitingCalls();
    if (hasEnded(call.known))
        logResult(call);
    else if (call.id.empty())
        m_settling.start();
    else
        soon();
}

void Scribe::take(const acp::ToolChunk &chunk)
{
    Call &call = callOf(chunk.toolCallId);
    if (call.isOver)
        return;
    auto &content = call.known.content ? *call.known.content : call.known.content.emplace();
    content.push_back(chunk.content);
    logWaitingCalls();
    soon();
}

void Scribe::take(const acp::Plan &plan)
{
    if (plan.markdown)
        return take(acp::Chunk{acp::Speaker::Agent, "plan " + plan.planId, acp::TextContent{*plan.markdown}});
    api::TodoWrite list;
    for (const acp::PlanEntry &entry : plan.entries) {
        if (entry.status != "cancelled")
            list.todos.push_back({entry.content, entry.status});
    }
    m_session.append(list);
}

void Scribe::take(const acp::Usage &usage)
{
    m_context = {m_model.provider, usage.used, usage.size};
}

void Scribe::take(const acp::Notice &notice)
{
    if (notice.severity != "info")
        remark(bounded(trimmed(notice.title + "\n" + notice.description.value_or(""))));
}

void Scribe::take(const acp::TerminalOutput &output)
{
    Terminal &terminal = m_terminals[output.terminalId];
    if (output.bytes && output.replaces)
        terminal.output.clear();
    terminal.output += output.bytes.value_or("");
    if (terminal.output.size() > 2 * keptTerminalBytes)
        terminal.output = std::string(lastBytes(terminal.output, keptTerminalBytes));
    if (output.exitCode)
        terminal.exitCode = output.exitCode;
    soon();
}

acp::ToolCall Scribe::announce(const acp::ToolCall &change)
{
    acp::ToolCall known = change;
    if (!change.toolCallId.empty()) {
        Call &call = callOf(change.toolCallId);
        call.known.apply(change);
        logWaitingCalls();
        known = call.known;
        known.toolCallId = call.id;
    }
    logWaitingCalls();
    logMessage();
    return known;
}

void Scribe::remark(const std::string &text)
{
    logMessage();
    const api::Message message = api::pluginMessage(remarkSource, text);
    m_session.append(api::UserMessage{message.id, message.role, message.content, message.source});
}

void Scribe::finish(bool isCutShort, const Json &usage)
{
    logWaitingCalls();
    logMessage({}, usageOf(usage), isCutShort ? std::optional(true) : std::nullopt);
    if (const auto context = std::exchange(m_context, {}))
        m_session.append(*context);
    if (isCutShort)
        return logDrafts();
    for (const Call *call : std::exchange(m_running, {}))
        logResult(call->id, "The agent ended its turn without reporting the outcome.", false, {});
    m_calls.clear();
    m_session.append(api::StepEnd{m_turn, m_step});
}

void Scribe::logMessage(std::vector<api::ToolCallBlock> calls, std::optional<api::TokenUsage> usage,
                        std::optional<bool> interrupted)
{
    api::Message message{api::newId(), api::Role::Assistant, {}, {"model", m_model.provider, m_model.model}};
    if (std::string &thought = m_words[acp::Speaker::Thought]; !thought.empty())
        message.content.emplace_back(api::ReasoningBlock{std::exchange(thought, {})});
    if (std::string &text = m_words[acp::Speaker::Agent]; !text.empty())
        message.content.emplace_back(api::TextBlock{std::exchange(text, {})});
    std::ranges::copy(calls, std::back_inserter(message.content));
    if (message.content.empty() && !usage)
        return;
    for (const auto &[speaker, id] : std::exchange(m_messageIds, {}))
        m_loggedMessages.emplace(speaker, id);
    m_unlogged = {};
    m_session.dropDrafts();
    m_session.append(api::AssistantMessage{m_turn, m_step, std::move(message), usage, interrupted});
    for (const api::ToolCallBlock &call : calls)
        m_session.append(api::ToolCall{m_turn, m_step, call.id, call.name, call.arguments});
}

void Scribe::logWaitingCalls()
{
    std::vector<api::ToolCallBlock> blocks;
    for (Call *call : std::exchange(m_waiting, {})) {
        blocks.push_back(blockOf(call->known, m_agent->cwd()));
        blocks.back().id = call->id = api::newId();
        m_running.insert(call);
    }
    if (!blocks.empty())
        logMessage(std::move(blocks));
}

Scribe::Terminal Scribe::terminalOf(const Call &call) const
{
    Terminal all{outputOf(call.known)};
    if (!call.known.content)
        return all;
    for (const auto *link : api::blocksOf<acp::TerminalLink>(*call.known.content)) {
        if (const auto terminal = m_terminals.find(link->terminalId); terminal != m_terminals.end())
            all = {terminal->second.output + all.output, terminal->second.exitCode};
    }
    return all;
}

void Scribe::logResult(Call &call)
{
    const bool isError = call.known.status != "completed";
    const auto [output, exitCode] = terminalOf(call);
    const auto diffs = isError ? std::vector<api::FileDiff>() : diffsOf(call.known, m_agent->cwd());
    const bool isEdit = call.known.kind == "edit" && !diffs.empty();
    Json meta;
    if (isEdit)
        meta = toJson(diffs.front());
    else if (call.known.kind == "execute" && (exitCode || !isError))
        meta = toJson(api::CommandReport{exitCode, false, std::max<int64_t>(1, call.clock.elapsed()),
                                         std::string(lastBytes(output, recentBytes))});
    logResult(call.id, bounded(output), isError, meta);
    // A card shows one file.
    for (const api::FileDiff &diff : std::span(diffs).subspan(isEdit ? 1 : 0)) {
        const std::string id = api::newId();
        logMessage({{id, "edit", dumpJson({{"file_path", diff.path}})}});
        logResult(id, {}, false, toJson(diff));
    }
    m_running.erase(&call);
    call = {.id = call.id, .isOver = true};
}

void Scribe::logResult(const std::string &id, const std::string &text, bool isError, const Json &meta)
{
    logMessage();
    m_session.dropDrafts();
    m_session.append(withoutSecrets(
        m_agent->context(),
        api::ToolResult{m_turn, m_step, api::resultMessage({id, {api::TextBlock{text}}, isError}), meta}));
}

void Scribe::soon()
{
    if (!m_frame.isActive())
        m_frame.start();
}

void Scribe::logDrafts()
{
    if (m_unlogged.text || m_unlogged.reasoning)
        m_session.draft(std::exchange(m_unlogged, {}));
    for (Call *call : m_running) {
        const std::string recent(lastBytes(terminalOf(*call).output, recentBytes));
        if (std::exchange(call->shownOutput, recent) != recent)
            m_session.draft(withoutSecrets(m_agent->context(), api::ToolOutput{call->id, recent}));
    }
}

} // namespace graft::external
