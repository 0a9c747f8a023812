#pragma once

#include "host/llm.h"
#include "host/scriptservice.h"

// Requests and replies as they cross to and from a script. node/chunks.js makes DSH's forms of them.
namespace graft::scriptllm {

struct Request
{
    api::ModelSelection model;
    api::RequestPrefix prefix;
    std::vector<api::Message> messages;
    std::optional<int64_t> maxTokens;
    std::string sessionId;
    std::optional<double> temperature;
};

struct Reply
{
    std::vector<api::ContentBlock> content;
    std::optional<api::TokenUsage> usage;
    std::optional<Finish> finish;
    std::optional<api::LlmFailure> failure;
};

/// An item of a stream: some text, or at the end the whole reply.
struct Item
{
    DeltaKind kind = DeltaKind::Text;
    std::string text;
    std::optional<Reply> reply;
};

Json describeRequest(const Context &ctx, const LlmRequest &request);
LlmRequestPtr requestFrom(Request request);

Reply describeReply(const LlmReply &reply);
/// Holds it to the rules of any provider's reply, and hands its text to `onDelta`. Throws LlmError.
LlmReply replyFrom(const Reply &reply, const LlmRequest &request, DeltaSink onDelta = {});

/// Serves `llm.registerAdapter`.
ScriptRegistration acceptAdapter(const Context &bridge, const ScriptObject &adapter, const Json &params);

} // namespace graft::scriptllm
