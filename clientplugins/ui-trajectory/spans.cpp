#include "spans.h"

#include "api/approvals.h"
#include "api/context.h"
#include "api/questions.h"

#include <span>

namespace graft::trajectory {
namespace {

constexpr int64_t longestPauseMs = 250;
constexpr char stepLink[] = "\nstep";

void accumulate(api::TokenUsage &total, const api::TokenUsage &usage)
{
    total.inputTokens += usage.inputTokens;
    total.outputTokens += usage.outputTokens;
    total.cacheReadTokens += usage.cacheReadTokens;
    total.cacheWriteTokens += usage.cacheWriteTokens;
    total.reasoningTokens += usage.reasoningTokens;
    if (usage.cost)
        total.cost = total.cost.value_or(0) + *usage.cost;
}

} // namespace

void Spans::add(const api::EventBrief &event)
{
    advanceTo(event);
    const std::string &type = event.type;
    const QString name = qs(event.name.value_or(""));
    const std::string link = event.link.value_or("");
    if (type == api::TurnStart::type) {
        ++m_totals.turns;
        m_turnStarts.push_back(m_position);
    } else if (type == api::UserMessage::type) {
        open(event, Lane::Input, event.name ? name : Tr::tr("You"));
    } else if (type == api::RequestHeader::type) {
        m_headerSeq = event.seq;
        m_model = name;
        open(event, Lane::Input, Tr::tr("System prompt"));
    } else if (type == api::StepStart::type) {
        ++m_totals.steps;
        open(event, Lane::Model, m_model, stepLink);
    } else if (type == api::AssistantMessage::type) {
        close(event, stepLink);
    } else if (type == api::ToolCall::type || type == api::NestedCall::type) {
        open(event, Lane::Tools, name, link);
    } else if (type == api::CompactionStart::type) {
        open(event, Lane::Model, Tr::tr("Compaction"), link);
    } else if (type == api::ToolResult::type || type == api::NestedResult::type
               || type == api::CompactionEnd::type) {
        close(event, link);
    } else if (type == api::LlmRetry::type) {
        open(event, Lane::Model, Tr::tr("Retry"));
    } else if (type == api::ApprovalAsked::type || type == api::QuestionsAsked::type) {
        ++m_waits;
        open(event, Lane::Input, type == api::ApprovalAsked::type ? Tr::tr("Approval") : Tr::tr("Question"));
    } else if (type == api::TurnEnd::type) {
        endTurn(event);
    } else if (event.rewound) {
        open(event, Lane::Input, event.rewound->hidden.empty() ? Tr::tr("Rewind undone") : Tr::tr("Rewind"));
        m_spans.back().text.clear();
        for (Span &span : m_spans)
            span.isRewound = event.rewound->hides(span.seq, span.type);
    } else if (type != api::StepEnd::type && type != api::AssistantChunk::type
               && type != api::ToolOutput::type) {
        if (type == api::ApprovalDecided::type || type == api::QuestionsClosed::type)
            m_waits = std::max(0, m_waits - 1);
        open(event, Lane::Log, qs(type));
    }
}

void Spans::advanceTo(const api::EventBrief &event)
{
    // A clock may be set back.
    const int64_t passed = m_time == 0 ? 0 : std::max<int64_t>(0, event.time - m_time);
    const bool isIdle = m_open.empty() || m_waits > 0;
    m_time = event.time;
    m_position += isIdle ? std::min(passed, longestPauseMs) : passed;
    Leap leap{passed, m_position, m_time};
    for (const auto &[link, index] : m_open) {
        m_spans[index].to = m_position;
        leap.spans.push_back(index);
    }
    if (isIdle)
        return;
    stretch(leap, passed);
    if (passed > longestPauseMs)
        m_lastLeap = std::move(leap);
}

// Calls that run together count once in the total.
void Spans::stretch(const Leap &leap, int64_t by)
{
    for (const size_t index : leap.spans)
        m_spans[index].duration += by;
    (m_spans[leap.spans.front()].lane == Lane::Tools ? m_totals.toolMs : m_totals.modelMs) += by;
}

// The end of a turn whose host died is logged when its session is next opened, which may be days later.
void Spans::takeBackLastLeap()
{
    const Leap leap = std::exchange(m_lastLeap, {});
    if (leap.spans.empty() || m_time - leap.endTime > longestPauseMs)
        return;
    stretch(leap, -leap.length);
    const int64_t excess = leap.length - longestPauseMs;
    for (Span &span : std::span(m_spans).subspan(std::ranges::min(leap.spans))) {
        span.from -= span.from >= leap.end ? excess : 0;
        span.to -= span.to >= leap.end ? excess : 0;
    }
    m_position -= excess;
}

void Spans::open(const api::EventBrief &event, Lane lane, const QString &title, const std::string &link)
{
    if (!link.empty())
        m_open[link] = m_spans.size();
    m_spans.push_back({.lane = lane,
                       .type = event.type,
                       .title = title,
                       .text = qs(event.text.value_or("")),
                       .turn = m_totals.turns,
                       .seq = event.seq,
                       .headerSeq = m_headerSeq,
                       .time = event.time,
                       .from = m_position,
                       .to = m_position,
                       .isOpen = !link.empty(),
                       .isFailure = event.outcome.has_value() && event.outcome != api::TurnEndKind::Aborted});
}

void Spans::close(const api::EventBrief &event, const std::string &link)
{
    const auto entry = m_open.extract(link);
    if (!entry)
        return open(event, Lane::Log, qs(event.type));
    Span &span = m_spans[entry.mapped()];
    span.endSeq = event.seq;
    span.isOpen = false;
    span.isFailure = event.outcome.has_value();
    if (event.text)
        span.text = qs(*event.text);
    for (const api::TokenUsage &usage : event.usage.value_or(std::vector<api::TokenUsage>())) {
        accumulate(span.usage ? *span.usage : span.usage.emplace(), usage);
        accumulate(m_totals.usage, usage);
    }
}

void Spans::endTurn(const api::EventBrief &event)
{
    if (event.outcome == api::TurnEndKind::Interrupted)
        takeBackLastLeap();
    for (const auto &[link, index] : std::exchange(m_open, {})) {
        m_spans[index].isOpen = false;
        m_spans[index].isFailure = event.outcome != api::TurnEndKind::Aborted;
    }
    m_waits = 0;
    if (event.outcome != api::TurnEndKind::Completed)
        open(event, Lane::Model, Tr::tr("End of the turn"));
}

} // namespace graft::trajectory
