#pragma once

#include "kernel/json.h"

#include <set>

// What the two ends of the Agent Client Protocol exchange, whichever version they speak; acp/codec.h turns it
// into either. Kinds, statuses and reasons are the protocol's own words, since a peer may send new ones.
namespace graft::acp {

enum class Version { V1 = 1, V2 = 2 };

/// JSON-RPC error codes of the protocol's own.
inline constexpr int authRequired = -32000;
inline constexpr int notFound = -32002;
inline constexpr int unsupportedVersion = -32022;

// Content. What is not known stays Json.

struct TextContent
{
    static constexpr std::string_view type = "text";
    std::string text;
};
struct ImageContent
{
    static constexpr std::string_view type = "image";
    /// Base64.
    std::string data;
    std::string mimeType;
};
struct ResourceLink
{
    static constexpr std::string_view type = "resource_link";
    std::string uri;
    std::string name;
};
struct ResourceContents
{
    std::string uri;
    std::optional<std::string> mimeType;
    std::optional<std::string> text;
    /// Base64.
    std::optional<std::string> blob;
};
struct EmbeddedResource
{
    static constexpr std::string_view type = "resource";
    ResourceContents resource;
};
using Content = std::variant<TextContent, ImageContent, ResourceLink, EmbeddedResource, Json>;

// Tool calls. Paths are absolute, and lines count from 1.

struct ToolOutput
{
    static constexpr std::string_view type = "content";
    Content content;
};
struct FileChange
{
    /// "add", "delete", "modify", "move" or "copy".
    std::string operation;
    std::string path;
    std::optional<std::string> oldPath;
};
struct Patch
{
    std::string format = "git_patch";
    std::string text;
};
/// v1 carries the texts of one file, and v2 the patch. A sender fills in both.
struct Diff
{
    static constexpr std::string_view type = "diff";
    std::vector<FileChange> changes;
    std::optional<Patch> patch;
    std::optional<std::string> oldText;
    std::optional<std::string> newText;
};
struct TerminalLink
{
    static constexpr std::string_view type = "terminal";
    std::string terminalId;
};
using ToolContent = std::variant<ToolOutput, Diff, TerminalLink, Json>;

struct Location
{
    std::string path;
    std::optional<int> line;
};

/// A call, or a change to one: what is absent stays as it was. What v2 clears arrives as an empty value.
struct ToolCall
{
    void apply(ToolCall change);

    std::string toolCallId;
    std::optional<std::string> title;
    std::optional<std::string> name;
    /// "read", "edit", "delete", "move", "search", "execute", "think", "fetch", "switch_mode" or "other".
    std::optional<std::string> kind;
    /// "pending", "in_progress", "completed", "failed" or "cancelled", which v1 sends as "failed".
    std::optional<std::string> status;
    std::optional<std::vector<ToolContent>> content;
    std::optional<std::vector<Location>> locations;
    Json rawInput;
    Json rawOutput;
    /// The first word of this call, which needs a title. Only v1 tells.
    bool isNew = false;
};

// Permissions.

struct PermissionOption
{
    std::string optionId;
    std::string name;
    /// "allow_once", "allow_always", "reject_once" or "reject_always".
    std::string kind;
};
struct PermissionRequest
{
    std::string sessionId;
    /// v1 has only the call's title, so there it replaces that.
    std::string title;
    /// v1 sends it as the call's first content.
    std::optional<std::string> description;
    /// A v2 request about a command arrives as an "execute" call with `command` and `cwd` in its rawInput.
    /// Its id is empty if it names no call.
    ToolCall toolCall;
    std::vector<PermissionOption> options;
};
struct PermissionReply
{
    /// Nothing if the turn was cancelled.
    std::optional<std::string> optionId;
};

// Options and commands.

struct Choice
{
    bool operator==(const Choice &) const = default;

    std::string value;
    std::string name;
    std::optional<std::string> description;
    /// The name of its group. An option's choices all have one, or none has.
    std::optional<std::string> group;
};
struct ConfigOption
{
    bool operator==(const ConfigOption &) const = default;

    std::string id;
    std::string name;
    std::optional<std::string> description;
    /// A hint: "mode", "model", "thought_level" or another.
    std::optional<std::string> category;
    /// The value of a choice, or a boolean.
    Json currentValue;
    std::vector<Choice> choices;
};
/// An update, and the answer to session/set_config_option. Always all of them.
struct ConfigOptions
{
    std::vector<ConfigOption> options;
};
/// session/set_config_option
struct ConfigChange
{
    std::string sessionId;
    std::string configId;
    Json value;
};

struct Command
{
    bool operator==(const Command &) const = default;

    std::string name;
    std::string description;
    /// What to type after it.
    std::optional<std::string> hint;
};
struct Commands
{
    std::vector<Command> commands;
};

// The other updates of a session.

enum class Speaker { User, Agent, Thought };

struct Chunk
{
    Speaker speaker = Speaker::Agent;
    /// A v1 peer may leave it empty.
    std::string messageId;
    Content content;
};
/// Replaces what the message had. v1 can only append it, as chunks.
struct WholeMessage
{
    Speaker speaker = Speaker::Agent;
    std::string messageId;
    std::optional<std::vector<Content>> content;
};
/// v2: appends to a call's content.
struct ToolChunk
{
    std::string toolCallId;
    ToolContent content;
};

struct PlanEntry
{
    std::string content;
    /// "pending", "in_progress" or "completed".
    std::string status;
    std::string priority = "medium";
};
/// All of a plan. One that was removed has neither entries nor text.
struct Plan
{
    std::string planId = "plan";
    std::vector<PlanEntry> entries;
    /// Only ever received.
    std::optional<std::string> markdown;
};

/// v1
struct CurrentMode
{
    std::string currentModeId;
};
struct SessionDetails
{
    std::optional<std::string> title;
    std::optional<std::string> updatedAt;
};
struct Cost
{
    double amount = 0;
    std::string currency;
};
/// Tokens in the context, and its size. v1 is sent none that lacks either.
struct Usage
{
    std::optional<int64_t> used;
    std::optional<int64_t> size;
    std::optional<Cost> cost;
};
struct Failure
{
    int code = 0;
    std::string message;
    Json data;
};
/// v2. A turn ends with the idle state that follows its running one.
struct State
{
    /// "running", "requires_action" or "idle".
    std::string state;
    /// "end_turn", "max_tokens", "max_turn_requests", "refusal", "cancelled" or "error".
    std::optional<std::string> stopReason;
    std::optional<Failure> error;
};
/// In v1, only for a client that says it shows them.
struct Notice
{
    /// "info", "warning" or "error".
    std::string severity;
    std::string title;
    std::optional<std::string> description;
};
/// v2: a terminal that the agent runs, to be shown. Only ever received.
struct TerminalOutput
{
    std::string terminalId;
    std::optional<std::string> command;
    /// Decoded. It may begin or end inside a character.
    std::optional<std::string> bytes;
    /// The bytes are all of the output so far, rather than more of it.
    bool replaces = false;
    std::optional<int> exitCode;
};
/// v2
struct ReplayComplete
{};

using Update =
    std::variant<Chunk, WholeMessage, ToolCall, ToolChunk, Plan, Commands, ConfigOptions, CurrentMode,
                 SessionDetails, Usage, State, Notice, TerminalOutput, ReplayComplete, Json>;

// Sessions.

struct McpServer
{
    /// "stdio", "http", or in v1 "sse".
    std::string type = "stdio";
    std::string name;
    std::string command;
    std::vector<std::string> args;
    std::map<std::string, std::string> env;
    std::string url;
    std::map<std::string, std::string> headers;
};
/// session/new, load, resume and fork.
struct SessionRequest
{
    std::optional<std::string> sessionId;
    std::string cwd;
    std::vector<McpServer> mcpServers;
    /// With the history, before the answer. v1 says so by the method: see resumeMethod.
    bool replays = false;
};
/// Their answer.
struct OpenedSession
{
    std::optional<std::string> sessionId;
    std::vector<ConfigOption> options;
    /// v1's modes, as an option with the id and category "mode" that is set by session/set_mode.
    std::optional<ConfigOption> modes;
    /// v1 has them only as an update.
    std::vector<Command> commands;
};
/// The same in both versions, so toJson and fromJson serve.
struct ListedSession
{
    std::string sessionId;
    std::string cwd;
    std::optional<std::string> title;
    std::optional<std::string> updatedAt;
};
/// v1 answers with a `stopReason` when the turn ends, and v2 with a `messageId` at once.
struct Prompt
{
    std::string sessionId;
    std::vector<Content> prompt;
    /// v2
    std::optional<std::string> idempotencyKey;
};

// The handshake.

struct Implementation
{
    std::string name;
    std::optional<std::string> title;
    std::string version;
};

enum class ClientAbility {
    ReadFiles,
    WriteFiles,
    Terminals,
    TerminalAuth,
    Forms,
    Urls,
    BooleanOptions,
    Notices
};
enum class AgentAbility {
    Images,
    Audio,
    EmbeddedContext,
    McpStdio,
    McpHttp,
    McpSse,
    /// Resuming with the history.
    Load,
    Resume,
    List,
    Close,
    Delete,
    Title,
    Fork,
    Logout,
    AuthStatus,
};

struct AuthMethod
{
    /// "agent", or "terminal": the agent's command is run again with `args` appended, and never asked to log
    /// in.
    std::string type = "agent";
    std::string id;
    std::string name;
    std::optional<std::string> description;
    std::vector<std::string> args;
    std::map<std::string, std::string> env;
};

/// The params of initialize.
struct ClientHello
{
    /// The highest that both ends speak.
    Version version = Version::V2;
    Implementation info;
    std::set<ClientAbility> abilities;
};
/// Its answer.
struct AgentHello
{
    Version version = Version::V2;
    Implementation info;
    std::set<AgentAbility> abilities;
    std::vector<AuthMethod> authMethods;
};

} // namespace graft::acp
