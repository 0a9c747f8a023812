#include "narrator.h"

#include "api/commands.h"
#include "api/todos.h"
#include "prompts.h"
#include "toolcards.h"

namespace graft::acp {
namespace {

// As it was streamed, with nothing between the blocks.
template<class Block>
std::string wholeOf(const api::Message &message)
{
    std::string text;
    for (const Block *block : api::blocksOf<Block>(message.content))
        text += block->text;
    return text;
}

} // namespace

Narrator::Narrator(Editor &editor, std::string sessionId, Path cwd)
    : m_editor(editor)
    , m_sessionId(std::move(sessionId))
    , m_cwd(std::move(cwd))
{}

void Narrator::take(const api::SessionEvent &event)
{
    takeConversation(event);
    takeCalls(event);
    takeNews(event);
}

void Narrator::takeConversation(const api::SessionEvent &event)
{
    if (const auto chunk = event.as<api::AssistantChunk>()) {
        stream(Speaker::Thought, chunk->reasoning.value_or(""));
        stream(Speaker::Agent, chunk->text.value_or(""));
    } else if (const auto reply = event.as<api::AssistantMessage>()) {
        settle(Speaker::Thought, wholeOf<api::ReasoningBlock>(reply->message));
        settle(Speaker::Agent, wholeOf<api::TextBlock>(reply->message));
        m_replySeq = event.seq;
    } else if (event.type == api::LlmRetry::type || event.type == api::StepEnd::type) {
        settle(Speaker::Thought, "");
        settle(Speaker::Agent, "");
    } else if (event.type == api::StepStart::type || event.type == api::TurnStart::type) {
        m_replySeq = event.seq;
    } else if (const auto said = event.as<api::UserMessage>(); said && said->source.kind == "user") {
        echo(said->id, contentOf(said->content));
    } else if (const auto run = event.as<api::CommandRun>()) {
        echo(run->commandId, {TextContent{fill(run->args.empty() ? "/%1" : "/%1 %2", run->name, run->args)}});
    } else if (const auto done = event.as<api::CommandDone>(); done && !done->text.empty()) {
        const Content text =
            done->text.contains('\n') ? verbatim(done->text).content : TextContent{done->text};
        tell(Chunk{Speaker::Agent, fill("command-%1", event.seq), text});
    }
}

void Narrator::takeCalls(const api::SessionEvent &event)
{
    if (const auto call = event.as<api::ToolCall>()) {
        beginCall(call->callId, event.seq, describeCall(call->name, call->arguments, m_cwd));
    } else if (const auto nested = event.as<api::NestedCall>()) {
        beginCall(nested->subCallId, event.seq,
                  describeCall(nested->name, dumpJson(nested->arguments), m_cwd));
    } else if (const auto output = event.as<api::ToolOutput>()) {
        if (const auto open = openCall(output->callId))
            tell(ToolCall{.toolCallId = open->toolCallId, .content = {{verbatim(output->text)}}});
    } else if (const auto result = event.as<api::ToolResult>()) {
        for (const auto *block : api::blocksOf<api::ToolResultBlock>(result->message.content)) {
            endCall(block->toolCallId, block->isError,
                    describeResult(block->content, result->meta, m_cwd, m_editor.version()));
        }
    } else if (const auto outcome = event.as<api::NestedResult>()) {
        endCall(outcome->subCallId, outcome->isError,
                describeResult(outcome->content, outcome->meta, m_cwd, m_editor.version()));
    }
}

void Narrator::takeNews(const api::SessionEvent &event)
{
    if (const auto list = event.as<api::TodoWrite>()) {
        Plan plan;
        for (const api::Todo &todo : list->todos)
            plan.entries.push_back({todo.content, todo.status});
        tell(plan);
    } else if (const auto title = event.as<api::SessionTitle>()) {
        tell(SessionDetails{title->title});
    }
}

void Narrator::expect(const std::string &messageId)
{
    if (m_editor.version() == Version::V1)
        m_shownMessages.insert(messageId);
}

void Narrator::notify(const Notice &notice)
{
    if (m_editor.can(ClientAbility::Notices))
        tell(notice);
    else
        tell(Chunk{Speaker::Thought, api::newId(), TextContent{notice.title + "\n"}});
}

std::optional<ToolCall> Narrator::openCall(const std::string &callId) const
{
    const auto found = m_openCalls.find(callId);
    return found == m_openCalls.end() ? std::nullopt : std::optional(found->second);
}

// A command that starts a turn is logged as a command, and again as a message.
void Narrator::echo(const std::string &messageId, std::vector<Content> content)
{
    if (m_shownMessages.insert(messageId).second)
        tell(WholeMessage{Speaker::User, messageId, std::move(content)});
}

std::string Narrator::replyId(Speaker speaker) const
{
    return fill("%1-%2", reflect::nameOf(speaker), m_replySeq);
}

void Narrator::stream(Speaker speaker, const std::string &more)
{
    if (more.empty())
        return;
    m_streamed[speaker] += more;
    tell(Chunk{speaker, replyId(speaker), TextContent{more}});
}

void Narrator::settle(Speaker speaker, const std::string &whole)
{
    const std::string streamed = m_streamed[speaker];
    if (whole.starts_with(streamed)) {
        stream(speaker, whole.substr(streamed.size()));
    } else if (m_editor.version() == Version::V1) { // It cannot take back what it has shown.
        stream(speaker, "\n\n" + whole);
    } else {
        tell(WholeMessage{speaker, replyId(speaker), std::vector<Content>()});
        stream(speaker, whole);
    }
    m_streamed.erase(speaker);
}

// Some models give every call the same id.
void Narrator::beginCall(const std::string &callId, int64_t seq, ToolCall call)
{
    call.toolCallId = fill("call-%1", seq);
    m_openCalls[callId] = {call.toolCallId, call.title, call.name, call.kind};
    call.status = "in_progress";
    call.isNew = true;
    tell(call);
}

void Narrator::endCall(const std::string &callId, bool isError, ToolCall result)
{
    const auto open = m_openCalls.extract(callId);
    if (!open)
        return;
    result.toolCallId = open.mapped().toolCallId;
    result.status = isError ? "failed" : "completed";
    tell(result);
}

} // namespace graft::acp
