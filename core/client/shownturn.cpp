#include "client/shownturn.h"

#include "api/code.h"
#include "api/hooks.h"

#include <ranges>

namespace graft {
namespace {

void finish(ToolUse &use, const std::vector<api::ResultBlock> &content, bool isError, const Json &meta)
{
    use.state = isError ? ToolUse::State::Failed : ToolUse::State::Done;
    use.result = api::textOf(content);
    for (const auto *image : api::blocksOf<api::ImageBlock>(content))
        use.images.push_back(*image);
    use.meta = meta;
}

} // namespace

std::string ToolUse::argument(std::string_view key) const
{
    try {
        return fromJson<std::string>(
            fromJson<std::map<std::string, Json>>(parseJson(arguments))[std::string(key)]);
    } catch (const Error &) {
        return {};
    }
}

std::optional<api::FileDiff> ToolUse::diff() const
{
    return state == State::Done && meta.contains("hunks") ? report<api::FileDiff>() : std::nullopt;
}

const ToolUse *ToolUse::findOpen(const std::string &id) const
{
    if (isOver())
        return nullptr;
    if (id == callId)
        return this;
    if (!api::isCodeCall(id, callId))
        return nullptr;
    // Of thousands, only the last few are open.
    for (const ToolUse &call : calls | std::views::reverse) {
        if (const ToolUse *found = call.findOpen(id))
            return found;
    }
    return nullptr;
}

ShownTurn::ShownTurn(int64_t firstSeq)
    : m_firstSeq(firstSeq)
{}

void ShownTurn::read(const api::SessionEvent &event)
{
    using namespace api;
    m_eventSeq = event.seq;
    m_eventTime = event.time;
    if (const auto notice = event.as<HookNotice>())
        put(m_entries.size(), Notice{{}, notice->text, notice->isFailure});
    foldAs<AssistantChunk, ToolOutput, TurnStart, TurnEnd, StepStart, UserMessage, AssistantMessage, LlmRetry,
           api::ToolCall, api::ToolResult, NestedCall, NestedResult, ApprovalAsked, ApprovalDecided,
           CommandRun, CommandDone, CompactionEnd>(event, [this](const auto &typed) { this->fold(typed); });
}

void ShownTurn::fold(const api::TurnStart &)
{
    m_startedAt = m_askedAt = m_eventTime;
}

void ShownTurn::fold(const api::TurnEnd &end)
{
    endDraft();
    m_firstDraft.reset();
    m_openCalls.clear();
    if (end.reason.kind != api::TurnEndKind::Completed)
        put(m_entries.size(), end.reason);
    m_end = {m_eventSeq, m_eventTime - m_startedAt};
    if (m_outputTokens > 0 && m_modelMs > 0)
        m_end->tokensPerSecond = 1000.0 * double(m_outputTokens) / double(m_modelMs);
    Q_EMIT ended();
}

void ShownTurn::fold(const api::StepStart &)
{
    m_askedAt = m_eventTime;
}

void ShownTurn::fold(const api::UserMessage &message)
{
    if (message.source.kind == "user")
        put(m_entries.size(), UserWords{{message.id, message.role, message.content, message.source}});
    else if (message.source.kind == "plugin")
        put(m_entries.size(), PluginWords{message.source.plugin.value_or(""), api::textOf(message.content)});
}

void ShownTurn::fold(const api::AssistantChunk &chunk)
{
    extendDraft(true, chunk.reasoning.value_or(""));
    extendDraft(false, chunk.text.value_or(""));
}

void ShownTurn::fold(const api::AssistantMessage &reply)
{
    if (reply.usage) {
        m_outputTokens += reply.usage->outputTokens;
        m_modelMs += m_eventTime - m_askedAt;
    }

    // The drafts are replaced where they stand, so that a reader keeps their place.
    size_t index = std::exchange(m_firstDraft, std::nullopt).value_or(m_entries.size());
    const auto &content = reply.message.content;
    for (const ModelWords &words :
         {ModelWords{true, api::textOf<api::ReasoningBlock>(content), false, reply.reasoningMs},
          ModelWords{false, api::textOf(content)}}) {
        if (words.text.empty())
            continue;
        if (index < m_entries.size()
            && std::get<ModelWords>(m_entries[index]).isReasoning != words.isReasoning)
            truncate(index);
        if (!words.isReasoning)
            m_answer = {index, reply.message};
        put(index++, words);
    }
    truncate(index);
    for (const auto *call : api::blocksOf<api::ToolCallBlock>(content)) {
        m_openCalls.push_back(m_entries.size());
        put(m_entries.size(), ToolUse{call->id, call->name, call->arguments});
    }
}

void ShownTurn::fold(const api::LlmRetry &retry)
{
    truncate(std::exchange(m_firstDraft, std::nullopt).value_or(m_entries.size()));
    m_askedAt = m_eventTime + retry.delayMs;
}

void ShownTurn::fold(const api::ToolCall &call)
{
    if (const auto index = changeCall(call.callId, [](ToolUse &use) { use.state = ToolUse::State::Running; }))
        m_seqs[*index] = m_eventSeq;
}

void ShownTurn::fold(const api::ToolOutput &output)
{
    changeCall(output.callId, [&](ToolUse &use) { use.output = output.text; });
}

void ShownTurn::fold(const api::ToolResult &result)
{
    for (const auto *block : api::blocksOf<api::ToolResultBlock>(result.message.content)) {
        changeCall(block->toolCallId,
                   [&](ToolUse &use) { finish(use, block->content, block->isError, result.meta); });
    }
}

void ShownTurn::fold(const api::NestedCall &call)
{
    if (!api::isCodeCall(call.subCallId, call.parentCallId))
        return;
    const ToolUse use{call.subCallId, call.name, dumpJson(call.arguments), ToolUse::State::Running};
    if (changeCall(call.parentCallId, [&](ToolUse &parent) { parent.calls.push_back(use); }))
        return;
    // A command's call has a card of its own.
    if (!m_command.empty()) {
        m_openCalls.push_back(m_entries.size());
        put(m_entries.size(), use);
    }
}

void ShownTurn::fold(const api::NestedResult &result)
{
    changeCall(result.subCallId,
               [&](ToolUse &use) { finish(use, result.content, result.isError, result.meta); });
}

void ShownTurn::fold(const api::ApprovalAsked &asked)
{
    m_approvals[asked.id] = asked.callId;
    changeCall(asked.callId, [](ToolUse &use) { use.state = ToolUse::State::Queued; });
}

void ShownTurn::fold(const api::ApprovalDecided &decided)
{
    if (const auto asked = m_approvals.extract(decided.id)) {
        changeCall(asked.mapped(), [&](ToolUse &use) {
            use.state = ToolUse::State::Running;
            use.isDenied = decided.outcome == api::ApprovalOutcome::Rejected;
            use.isApproved = api::ApprovalAnswer{decided.outcome}.isAllowed();
        });
    }
}

void ShownTurn::fold(const api::CommandRun &run)
{
    m_command = trimmed(fill("/%1 %2", run.name, run.args));
}

void ShownTurn::fold(const api::CommandDone &done)
{
    Notice notice{std::exchange(m_command, {}), done.text, done.kind == api::CommandOutcome::Error};
    // A workflow's card has only the start and the end of what its command reports.
    if (auto *call = m_entries.empty() ? nullptr : std::get_if<ToolUse>(&m_entries.back());
        call && api::isCodeCall(call->callId, done.commandId) && call->report<api::CodeReport>()) {
        call->result = done.text;
        Q_EMIT entryChanged(m_entries.size() - 1);
    } else if (!done.text.empty()) {
        put(m_entries.size(), std::move(notice));
    }
}

void ShownTurn::fold(const api::CompactionEnd &end)
{
    // A command reports what it did by itself.
    if (m_command.empty())
        put(m_entries.size(), Notice{{}, api::describe(end)});
}

void ShownTurn::put(size_t index, ConversationEntry entry)
{
    if (index < m_entries.size()) {
        m_entries[index] = std::move(entry);
        m_seqs[index] = m_eventSeq;
    } else {
        // Whatever follows drafts without replacing them has left them standing.
        if (const auto *words = std::get_if<ModelWords>(&entry); m_firstDraft && !words) {
            endDraft();
            m_firstDraft.reset();
        }
        m_entries.push_back(std::move(entry));
        m_seqs.push_back(m_eventSeq);
    }
    Q_EMIT entryChanged(index);
}

void ShownTurn::truncate(size_t size)
{
    if (size < m_entries.size()) {
        m_entries.resize(size);
        m_seqs.resize(size);
        Q_EMIT truncated(size);
    }
}

void ShownTurn::extendDraft(bool isReasoning, const std::string &text)
{
    if (text.empty())
        return;
    auto *last = m_firstDraft ? &std::get<ModelWords>(m_entries.back()) : nullptr;
    if (last && last->isReasoning == isReasoning) {
        last->text += text;
        Q_EMIT entryChanged(m_entries.size() - 1);
        return;
    }
    endDraft();
    m_firstDraft = m_firstDraft.value_or(m_entries.size());
    put(m_entries.size(), ModelWords{isReasoning, text, true});
}

void ShownTurn::endDraft()
{
    if (m_firstDraft && std::exchange(std::get<ModelWords>(m_entries.back()).isDraft, false))
        Q_EMIT entryChanged(m_entries.size() - 1);
}

// Some servers reuse call ids, so the call that is meant is the oldest with the id that has no result.
std::optional<size_t> ShownTurn::changeCall(const std::string &callId,
                                            const std::function<void(ToolUse &)> &change)
{
    for (const size_t index : m_openCalls) {
        const auto &outermost = std::get<ToolUse>(m_entries[index]);
        const ToolUse *use = outermost.findOpen(callId);
        if (!use)
            continue;
        change(const_cast<ToolUse &>(*use));
        if (outermost.isOver())
            std::erase(m_openCalls, index);
        Q_EMIT entryChanged(index);
        return index;
    }
    return std::nullopt;
}

} // namespace graft
