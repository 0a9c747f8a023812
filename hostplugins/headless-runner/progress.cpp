#include "progress.h"

#include "api/acpagents.h"
#include "api/callsubject.h"
#include "api/commands.h"
#include "api/context.h"
#include "api/hooks.h"
#include "api/subagents.h"
#include "api/turns.h"
#include "loader/commandline.h"

#include <unistd.h>

namespace graft {

Progress::Progress()
    : m_isTerminal(::isatty(STDOUT_FILENO) != 0)
{}

void Progress::show(const api::SessionEvent &event)
{
    if (const auto chunk = m_isTerminal ? event.as<api::AssistantChunk>() : std::nullopt) {
        stream(chunk->text.value_or(""));
    } else if (const auto reply = event.as<api::AssistantMessage>()) {
        // An external agent may send several messages in a row, and then one that has only its usage.
        const bool isExternal = api::acpInstanceOf({reply->message.source.provider.value_or("")}).has_value();
        if (isExternal && reply->message.content.empty())
            return;
        if (isExternal && !m_isTerminal && !m_answer.empty())
            printError(m_answer + "\n");
        m_answer = api::textOf(reply->message.content);
        if (m_isTerminal)
            stream(std::string_view(m_answer).substr(std::min(m_streamed, m_answer.size())));
        else if (!m_answer.empty() && !api::blocksOf<api::ToolCallBlock>(reply->message.content).empty())
            printError(std::exchange(m_answer, {}) + "\n");
        endLine();
    } else if (const auto call = event.as<api::ToolCall>()) {
        printError(fill("› %1 %2\n", call->name, api::subjectOfCall(call->arguments)));
    } else if (const auto result = event.as<api::ToolResult>()) {
        for (const auto *block : api::blocksOf<api::ToolResultBlock>(result->message.content)) {
            if (block->isError)
                printError(fill("  ✗ %1\n", api::oneLine(api::textOf(block->content))));
        }
    } else if (const auto change = event.as<api::SubagentChanged>(); change && change->subagent.isOver()) {
        printError(fill("  %1: %2\n", change->subagent.description, api::describe(change->subagent.state)));
    } else if (event.type == api::TurnStart::type && !m_isTerminal && !m_answer.empty()) {
        printError(std::exchange(m_answer, {}) + "\n");
    } else if (const auto nested = event.as<api::NestedCall>()) {
        printError(fill("  › %1 %2\n", nested->name, api::subjectOfCall(dumpJson(nested->arguments))));
    } else if (const auto outcome = event.as<api::NestedResult>();
               outcome && outcome->isError && !m_isInCommand) {
        printError(fill("    ✗ %1\n", api::oneLine(api::textOf(outcome->content))));
    } else if (const auto retry = event.as<api::LlmRetry>()) {
        endLine();
        printError(fill(Tr::tr("%1 Trying again in %2 s (%3 of %4).\n"), retry->failure.message,
                        (retry->delayMs + 999) / 1000, retry->attempt, retry->maxAttempts));
    } else if (const auto notice = event.as<api::HookNotice>()) {
        printError(notice->text + "\n");
    } else if (event.type == api::CompactionStart::type) {
        printError(fill(Tr::tr("Compacting the conversation…\n")));
    } else if (const auto end = event.as<api::CompactionEnd>(); end && !m_isInCommand) {
        printError(api::describe(*end) + "\n");
    } else if (event.type == api::CommandRun::type) {
        m_isInCommand = true;
    } else if (const auto done = event.as<api::CommandDone>()) {
        m_isInCommand = false;
        if (done->kind == api::CommandOutcome::Success && !done->text.empty())
            printOut(done->text + "\n");
    }
}

void Progress::finish()
{
    endLine();
    if (!m_isTerminal && !m_answer.empty())
        printOut(m_answer.ends_with('\n') ? m_answer : m_answer + "\n");
}

void Progress::stream(std::string_view text)
{
    printOut(text);
    m_streamed += text.size();
}

void Progress::endLine()
{
    if (std::exchange(m_streamed, 0) > 0)
        printOut("\n");
}

} // namespace graft
