#include "exchange.h"

#include "host/llm/parameters.h"
#include "host/llm/reply.h"

namespace graft::scriptllm {

Json describeRequest(const Context &ctx, const LlmRequest &request)
{
    Json json = toJson(Request{request.model,
                               request.prefix ? *request.prefix : api::RequestPrefix(),
                               {},
                               request.maxTokens,
                               request.sessionId});
    for (const auto &item : request.messages)
        json["messages"].push_back(toJson(item->message));
    ctx.emit<LlmParameters>(&request, &json);
    return json;
}

LlmRequestPtr requestFrom(Request request)
{
    HistoryItems items;
    for (api::Message &message : request.messages)
        items.push_back(std::make_shared<HistoryItem>(std::ssize(items), std::move(message)));
    // A schema goes into the request's body as it is.
    for (const api::ToolSchema &tool : request.prefix.tools)
        parseJson(tool.parameters);
    return std::make_shared<LlmRequest>(request.model,
                                        std::make_shared<api::RequestPrefix>(std::move(request.prefix)),
                                        std::move(items), request.maxTokens, request.sessionId);
}

Reply describeReply(const LlmReply &reply)
{
    return {reply.message.content, reply.usage, reply.finish};
}

LlmReply replyFrom(const Reply &reply, const LlmRequest &request, DeltaSink onDelta)
{
    if (reply.failure)
        throw LlmError(*reply.failure);
    ReplyBuilder builder(std::move(onDelta));
    for (const api::ContentBlock &block : reply.content) {
        if (const auto *text = std::get_if<api::TextBlock>(&block))
            builder.append(builder.open(api::TextBlock()), text->text);
        else if (const auto *reasoning = std::get_if<api::ReasoningBlock>(&block))
            builder.append(builder.open(api::ReasoningBlock{.replay = reasoning->replay}), reasoning->text);
        else if (std::holds_alternative<api::ToolCallBlock>(block))
            builder.open(block);
    }
    builder.usage = reply.usage;
    builder.finish = reply.finish;
    return builder.take(request);
}

} // namespace graft::scriptllm
