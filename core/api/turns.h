#pragma once

#include "api/models.h"

// The session events of a turn. A draft is an event that stands in the log only until the event that settles
// it.
namespace graft::api {

struct TurnStart
{
    static constexpr std::string_view type = "turn/start";
    int turn = 0;
};

/// Aborted is by the user's Stop or an unload; Interrupted is by the death of the host.
enum class TurnEndKind { Completed, Aborted, Error, MaxTokens, Blocked, Interrupted };

struct TurnEndReason
{
    TurnEndKind kind = TurnEndKind::Completed;
    std::optional<LlmFailure> error;
};

/// By now every call of the turn has a result, and no approval is open.
struct TurnEnd
{
    static constexpr std::string_view type = "turn/end";
    int turn = 0;
    TurnEndReason reason;
};

/// A step is one request to the model with the calls that it asks for.
struct StepStart
{
    static constexpr std::string_view type = "step/start";
    int turn = 0;
    int step = 0;
};

struct StepEnd
{
    static constexpr std::string_view type = "step/end";
    int turn = 0;
    int step = 0;
};

/// What comes before the history in each request.
struct RequestPrefix
{
    bool operator==(const RequestPrefix &) const = default;

    std::string system;
    std::vector<ToolSchema> tools;
};

/// Logged when it differs from the one before, so that the log holds all that the model saw.
struct RequestHeader
{
    static constexpr std::string_view type = "request/header";
    ModelSelection config;
    RequestPrefix prefix;
};

/// Its source tells a person's words from a plugin's.
struct UserMessage
{
    static constexpr std::string_view type = "user/message";
    std::string id;
    Role role = Role::User;
    std::vector<ContentBlock> content;
    MessageSource source;
};

/// A draft: more of the reply being streamed. AssistantMessage replaces all of them, and LlmRetry discards
/// them.
struct AssistantChunk
{
    static constexpr std::string_view type = "assistant/chunk";
    std::optional<std::string> reasoning;
    std::optional<std::string> text;
};

struct AssistantMessage
{
    static constexpr std::string_view type = "assistant/message";
    int turn = 0;
    int step = 0;
    Message message;
    std::optional<TokenUsage> usage;
    /// Set if this is only what had arrived when the turn was cut short.
    std::optional<bool> interrupted;
    /// How long the model reasoned before it began to answer.
    std::optional<int64_t> reasoningMs;
};

/// Saved before the call runs.
struct ToolCall
{
    static constexpr std::string_view type = "tool/call";
    int turn = 0;
    int step = 0;
    std::string callId;
    std::string name;
    std::string arguments;
};

/// A draft: the end of a running call's output so far. Each replaces the one before.
struct ToolOutput
{
    static constexpr std::string_view type = "tool/output";
    std::string callId;
    std::string text;
};

/// Results come in the order of their calls. A call that never started has a result but no ToolCall.
struct ToolResult
{
    static constexpr std::string_view type = "tool/result";
    int turn = 0;
    int step = 0;
    Message message;
    /// For the tool's card, not for the model: one of the structs of tools.h.
    Json meta;
};

/// A call that code or an app makes under another call. It is saved before it runs, and is no part of the
/// model's history.
struct NestedCall
{
    static constexpr std::string_view type = "tool/code-dispatch-start";
    std::string parentCallId;
    std::string subCallId;
    std::string name;
    Json arguments;
};

struct NestedResult
{
    static constexpr std::string_view type = "tool/code-dispatch";
    std::string parentCallId;
    std::string subCallId;
    std::string name;
    bool isError = false;
    std::vector<ResultBlock> content;
    Json meta;
};

/// Why a turn did not complete, in a sentence for the user; empty if it did.
std::string describe(const TurnEndReason &reason);

} // namespace graft::api
