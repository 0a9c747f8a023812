#include "api/trajectory.h"

#include "api/approvals.h"
#include "api/context.h"
#include "kernel/cut.h"

namespace graft::api {
namespace {

std::string briefText(std::string_view text)
{
    constexpr size_t briefBytes = 140;
    return startOnOneLine(trimmed(text), briefBytes).toStdString();
}

std::string gistOf(const Message &reply)
{
    std::vector<std::string> calls;
    for (const auto *call : blocksOf<ToolCallBlock>(reply.content))
        calls.push_back(call->name);
    const std::string text = textOf(reply.content);
    return text.empty() && !calls.empty() ? "→ " + join(calls, ", ") : text;
}

// The texts among a call's arguments, in the model's order.
std::string gistOf(const std::string &arguments)
{
    const auto parsed = nlohmann::ordered_json::parse(firstBytes(arguments, 16 << 10), nullptr, false);
    std::vector<std::string> texts;
    for (const auto &value : parsed) {
        if (value.is_string())
            texts.push_back(briefText(value.get_ref<const std::string &>()));
    }
    return texts.empty() ? arguments : join(texts, " · ");
}

} // namespace

EventBrief briefOf(const SessionEvent &event)
{
    EventBrief brief{event.seq, event.time, event.type};
    if (const auto user = event.as<UserMessage>()) {
        brief.name = user->source.plugin;
        brief.text = textOf(user->content);
    } else if (const auto header = event.as<RequestHeader>()) {
        brief.name = header->config.model;
        brief.text = header->prefix.system;
    } else if (const auto reply = event.as<AssistantMessage>()) {
        brief.text = gistOf(reply->message);
        if (reply->usage)
            brief.usage = {*reply->usage};
    } else if (const auto call = event.as<ToolCall>()) {
        brief.name = call->name;
        brief.text = gistOf(call->arguments);
        brief.link = call->callId;
    } else if (const auto result = event.as<ToolResult>()) {
        for (const auto *block : blocksOf<ToolResultBlock>(result->message.content)) {
            brief.link = block->toolCallId;
            if (block->isError)
                brief.outcome = TurnEndKind::Error;
        }
    } else if (const auto nested = event.as<NestedCall>()) {
        brief.name = nested->name;
        brief.text = gistOf(dumpJson(nested->arguments));
        brief.link = nested->subCallId;
    } else if (const auto outcome = event.as<NestedResult>()) {
        brief.link = outcome->subCallId;
        if (outcome->isError)
            brief.outcome = TurnEndKind::Error;
    } else if (const auto end = event.as<TurnEnd>()) {
        brief.outcome = end->reason.kind;
        brief.text = describe(end->reason);
    } else if (const auto retry = event.as<LlmRetry>()) {
        brief.outcome = TurnEndKind::Error;
        brief.text = retry->failure.message;
    } else if (const auto asked = event.as<ApprovalAsked>()) {
        brief.text = asked->subject;
    } else if (const auto start = event.as<CompactionStart>()) {
        brief.link = start->compactionId;
    } else if (const auto compacted = event.as<CompactionEnd>()) {
        brief.link = compacted->compactionId;
        brief.text = describe(*compacted);
        brief.usage = compacted->usage;
        if (compacted->error)
            brief.outcome = TurnEndKind::Error;
    } else if (!event.type.starts_with("step/") && event.type != TurnStart::type) {
        brief.rewound = event.as<SessionRewound>();
        brief.text = dumpJson(event.data);
    }
    if (brief.text)
        brief.text = briefText(*brief.text);
    return brief;
}

} // namespace graft::api
