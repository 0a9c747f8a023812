#pragma once

#include "host/history.h"
#include "kernel/events.h"

namespace graft {

struct LlmRequest
{
    api::ModelSelection model;
    /// The same object for as long as nothing in it changes, so that a wire can keep its encoding.
    std::shared_ptr<const api::RequestPrefix> prefix;
    HistoryItems messages;
    std::optional<int64_t> maxTokens;
    std::string sessionId;
    api::LlmWithheld withheld;
};
using LlmRequestPtr = std::shared_ptr<LlmRequest>;

enum class Finish { Stop, ToolCalls, MaxTokens };

struct LlmReply
{
    /// Each call in it has a name, and an id that is not empty and that no other call in it has.
    api::Message message;
    std::optional<api::TokenUsage> usage;
    Finish finish = Finish::Stop;
};

struct LlmError : Error
{
    explicit LlmError(api::LlmFailure cause)
        : Error("%1", cause.message)
        , failure(std::move(cause))
    {}

    api::LlmFailure failure;
};

enum class DeltaKind { Text, Reasoning };
using DeltaSink = std::function<void(DeltaKind kind, std::string_view text)>;

/// Around each request to a provider.
using LlmStream = Waterfall<"llm/stream", LlmReply, LlmRequestPtr, DeltaSink>;

class Wire;

/// Sends requests to models, each on the wire of its provider.
class Llm
{
public:
    static constexpr std::string_view serviceName = "llm";
    virtual ~Llm() = default;

    /// Makes one attempt. Throws LlmError; a stop aborts the request.
    virtual Task<LlmReply> stream(LlmRequestPtr request, DeltaSink onDelta, Stop stop) = 0;

    /// The body that stream() sends for this request, under the provider's present settings. Throws LlmError.
    virtual std::string encode(const LlmRequest &request) = 0;

    /// The model of a session that has chosen none. With no provider ready, throws an LlmError of code
    /// NoModel that says how to set one up and names any local server that it found.
    virtual Task<api::ModelSelection> defaultModel(Stop stop) = 0;

    /// A model that the catalog lacks has its provider's usual limits. Throws LlmError for an unknown
    /// provider.
    virtual api::ModelInfo modelInfo(const api::ModelSelection &model) const = 0;

    /// Adds a format that providers can name.
    virtual Effect addWire(const Context &ctx, std::string name, std::shared_ptr<const Wire> wire) = 0;
};

} // namespace graft
