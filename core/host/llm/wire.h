#pragma once

#include "host/llm/jsonview.h"
#include "host/llm/reply.h"
#include "host/providers.h"

#include <span>

namespace graft {

/// Reads the events of one reply into a ReplyBuilder. It never sees one that has an `error`.
class Decoder
{
public:
    virtual ~Decoder() = default;

    /// True if it was the last. Throws LlmError for a failure.
    virtual bool decode(JsonView event) = 0;
};

struct EncodedMessage
{
    api::Role role = api::Role::User;
    std::string_view text;
};

/// A format of requests and replies. The llm service does all that formats share, and keeps what is encoded
/// here for later steps. A request's body is the parameters, the prefix and the messages, in one object.
class Wire
{
public:
    virtual ~Wire() = default;

    /// Under the provider's base URL.
    virtual std::string_view path() const = 0;
    virtual Json parameters(const Route &route, const LlmRequest &request) const = 0;
    /// Members of the body, the last of which is the array of messages, left open.
    virtual std::string encodePrefix(const api::RequestPrefix &prefix) const = 0;

    /// The message is already fit for this model. A user's has text and images, or else one result. An
    /// assistant's has some text or a call, reasoning only if this model wrote it, and calls whose arguments
    /// are JSON objects. No text is blank.
    virtual std::string encodeMessage(const api::Message &message, const Route &route) const = 0;
    /// The first and the last are the user's, and each call's result comes right after the call's message.
    virtual void appendMessages(std::string &body, std::span<const EncodedMessage> messages,
                                const Route &route) const = 0;

    virtual std::unique_ptr<Decoder> decoder(ReplyBuilder &reply) const = 0;
};

/// How many of the messages the request before this one had: those up to the last reply. A server looks only
/// a few blocks back from a cache mark, so one stays there.
size_t previousLength(std::span<const EncodedMessage> messages);

/// As a JSON string.
std::string jsonText(std::string_view text);
/// Adds to a list of JSON values, which is empty or may begin with its opening bracket.
void appendItem(std::string &list, std::string_view item);
std::string dataUrlOf(const api::ImageBlock &image);

/// A member "tools" and a comma, or nothing if there are none. In `pattern`, %1 to %3 are a tool's name,
/// description and schema.
std::string encodeTools(const std::vector<api::ToolSchema> &tools, std::string_view pattern);

/// Of a server that counts cached tokens within the prompt's.
api::TokenUsage usageWithin(JsonView prompt, JsonView cacheRead, JsonView cacheWrite, JsonView output,
                            JsonView reasoning);

/// For a reply that the provider's filter or the model declined.
LlmError refusal(std::string_view reason);
/// For a reply that the server left unfinished, which another attempt may complete.
LlmError endedEarly(std::string_view reason);
/// For a reply that ran into the end of the context window.
LlmError windowFilled();

} // namespace graft
