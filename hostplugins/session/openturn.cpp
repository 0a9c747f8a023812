#include "openturn.h"

#include "api/approvals.h"
#include "api/code.h"
#include "api/commands.h"
#include "api/questions.h"
#include "api/unfinished.h"

#include <ranges>

namespace graft {

void OpenTurn::apply(const api::SessionEvent &event)
{
    if (const auto start = event.as<api::TurnStart>()) {
        beginAfresh();
        m_turn = start->turn;
    } else if (event.type == api::TurnEnd::type) {
        beginAfresh();
    } else if (const auto step = event.as<api::StepStart>()) {
        m_step = step->step;
    } else if (event.type == api::StepEnd::type) {
        m_step.reset();
    } else if (const auto chunk = event.as<api::AssistantChunk>()) {
        m_drafts.reasoning += chunk->reasoning.value_or("");
        m_drafts.text += chunk->text.value_or("");
    } else if (const auto output = event.as<api::ToolOutput>()) {
        m_drafts.outputs[output->callId] = output->text;
    } else if (const auto reply = event.as<api::AssistantMessage>()) {
        for (const auto *call : api::blocksOf<api::ToolCallBlock>(reply->message.content))
            m_calls.push_back({call->id});
    } else if (const auto call = event.as<api::ToolCall>()) {
        markStarted(call->callId, true);
    } else if (const auto result = event.as<api::ToolResult>()) {
        for (const auto *block : api::blocksOf<api::ToolResultBlock>(result->message.content))
            std::erase_if(m_calls, [&](const Call &open) { return open.id == block->toolCallId; });
    } else if (const auto nested = event.as<api::NestedCall>()) {
        // An app's call may outlast a turn.
        if (api::isCodeCall(nested->subCallId, nested->parentCallId))
            m_nested[nested->subCallId] = {nested->parentCallId, nested->subCallId, nested->name, true};
    } else if (const auto outcome = event.as<api::NestedResult>()) {
        m_nested.erase(outcome->subCallId);
    } else if (const auto asked = event.as<api::ApprovalAsked>(); asked && asked->asker) {
        m_asides[asked->id] = {api::ApprovalDecided::type,
                               toJson(api::ApprovalDecided{asked->id, api::ApprovalOutcome::Cancelled})};
    } else if (asked) {
        m_approvals[asked->id] = asked->callId;
        markStarted(asked->callId, false);
    } else if (const auto decided = event.as<api::ApprovalDecided>()) {
        markStarted(m_approvals[decided->id], api::ApprovalAnswer{decided->outcome}.isAllowed());
        m_approvals.erase(decided->id);
        m_asides.erase(decided->id);
    } else if (const auto questions = event.as<api::QuestionsAsked>(); questions && questions->asker) {
        m_asides[questions->id] = {api::QuestionsClosed::type, toJson(api::QuestionsClosed{questions->id})};
    } else if (questions) {
        m_questions.insert(questions->id);
    } else if (const auto closed = event.as<api::QuestionsClosed>()) {
        m_questions.erase(closed->id);
        m_asides.erase(closed->id);
    } else if (const auto command = event.as<api::CommandRun>()) {
        m_command = command->commandId;
    } else if (event.type == api::CommandDone::type) {
        m_command.reset();
    }
}

void OpenTurn::beginAfresh()
{
    auto asides = std::move(m_asides);
    *this = {};
    m_asides = std::move(asides);
}

void OpenTurn::markStarted(const std::string &callId, bool hasStarted)
{
    if (const auto call = std::ranges::find(m_calls, callId, &Call::id); call != m_calls.end())
        call->started = hasStarted;
}

api::Activity OpenTurn::activity() const
{
    if (!m_asides.empty())
        return api::Activity::Waiting;
    if (!m_turn && !m_command)
        return api::Activity::Idle;
    return m_approvals.empty() && m_questions.empty() ? api::Activity::Running : api::Activity::Waiting;
}

void OpenTurn::close(Session &session, api::TurnEndReason reason) const
{
    if (reason.kind == api::TurnEndKind::Interrupted) {
        for (const auto &[id, closing] : m_asides)
            session.appendEvent(std::string(closing.first), closing.second);
    }
    // From the innermost out, since an id begins with that of its parent.
    for (api::NestedResult result : m_nested | std::views::values | std::views::reverse) {
        result.content = {api::TextBlock{outcomeOf({result.subCallId, true}, reason.kind)}};
        session.append(result);
    }
    if (m_command)
        session.append(api::CommandDone{*m_command, api::CommandOutcome::Error, api::describe(reason)});
    if (!m_turn)
        return;
    const int step = m_step.value_or(0);
    session.dropDrafts();
    if (!m_drafts.text.empty() || !m_drafts.reasoning.empty()) {
        // It names no model as its source, so no wire sends back its unsigned reasoning.
        api::Message partial{.id = api::newId(), .role = api::Role::Assistant, .source = {.kind = "model"}};
        if (!m_drafts.reasoning.empty())
            partial.content.emplace_back(api::ReasoningBlock{m_drafts.reasoning});
        if (!m_drafts.text.empty())
            partial.content.emplace_back(api::TextBlock{m_drafts.text});
        session.append(api::AssistantMessage{*m_turn, step, std::move(partial), {}, true});
    }
    for (const auto &[id, callId] : m_approvals)
        session.append(api::ApprovalDecided{id, api::ApprovalOutcome::Cancelled});
    for (const std::string &id : m_questions)
        session.append(api::QuestionsClosed{id});
    for (const Call &call : m_calls)
        session.append(api::ToolResult{
            *m_turn, step,
            api::resultMessage({call.id, {api::TextBlock{outcomeOf(call, reason.kind)}}, true})});
    if (m_step)
        session.append(api::StepEnd{*m_turn, step});
    session.append(api::TurnEnd{*m_turn, std::move(reason)});
}

std::string OpenTurn::outcomeOf(const Call &call, api::TurnEndKind kind) const
{
    if (!call.started)
        return std::string(api::unfinished::notRun);
    std::string text(kind == api::TurnEndKind::Aborted ? api::unfinished::stopped
                                                       : api::unfinished::interrupted);
    text += " Its outcome is unknown: check what it did before repeating it.";
    if (const auto output = m_drafts.outputs.find(call.id); output != m_drafts.outputs.end())
        text.append(api::unfinished::lastOutput).append(output->second);
    return text;
}

} // namespace graft
