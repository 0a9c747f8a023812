#pragma once

#include "kernel/json.h"

namespace graft::api {

enum class McpTransport { Stdio, StreamableHttp };

/// For a server whose issuer does not register clients by itself, or to ask for other scopes than it names.
struct McpOAuth
{
    bool operator==(const McpOAuth &) const = default;

    std::string clientId;
    std::string clientSecret;
    std::vector<std::string> scopes;
    std::string clientMetadataUrl;
    /// The only issuer that may be used. Without it, `clientId` stays with the first one that took it.
    std::string issuer;
    /// Of the redirect address, http://127.0.0.1:PORT/callback. Zero takes a free one.
    uint16_t callbackPort = 0;
    /// Graft signs in as the client itself, with no user and no browser.
    bool clientCredentials = false;
};

struct McpReconnect
{
    bool operator==(const McpReconnect &) const = default;

    bool enabled = true;
    /// Doubles with each failure in a row.
    int initialDelayMs = 500;
    /// A connection that lasts this long also resets the count of failures.
    int maxDelayMs = 30'000;
    int maxAttempts = 10;
};

struct McpOptions
{
    bool operator==(const McpOptions &) const = default;

    /// If false, the server is listed as off and nothing runs.
    bool enabled = true;
    /// By the server's own names. A change to this alone does not restart the server.
    std::vector<std::string> disabledTools;
    /// Absolute. Only sessions in this folder or below it see the server.
    std::string folder;
    /// The file that this came from. For a row of a patch it may be left empty.
    std::string origin;
    int startTimeoutMs = 60'000;
    std::optional<McpOAuth> oauth;
};

/// The config of an `mcp-client` row. All but `options` is as in DSH.
struct McpServerConfig
{
    bool operator==(const McpServerConfig &) const = default;

    /// Any text. Tools are named after it.
    std::string serverName;
    /// If absent, it follows from which of `command` and `url` is set.
    std::optional<McpTransport> transport;

    std::string command;
    std::vector<std::string> args;
    std::map<std::string, std::string> env;
    /// By default `options.folder`, or else the user's home, from which a relative one also starts.
    std::string cwd;

    std::string url;
    std::map<std::string, std::string> headers;

    /// The longest silence in a request. Progress starts it anew, and a question to the user suspends it.
    int toolCallTimeoutMs = 300'000;
    /// The row waits for the first connection, and fails with it.
    bool failOnStartupError = false;
    McpReconnect reconnect;
    McpOptions options;
};

enum class McpState { Starting, Connected, NeedsSignIn, Failed, Off };

struct McpToolStatus
{
    bool operator==(const McpToolStatus &) const = default;

    std::string name;
    /// For people; the name if the server gives no title.
    std::string title;
    std::string description;
    /// Its name in Graft, such as `mcp__files__read`.
    std::string alias;
    bool isReadOnly = false;
    /// False if `disabledTools` names it.
    bool isEnabled = true;
    /// Why it is set aside although enabled, such as a provider's refusal of its schema.
    std::string problem;
};

struct McpServerStatus
{
    bool operator==(const McpServerStatus &) const = default;

    /// Name and folder together tell servers apart.
    std::string name;
    std::string folder;
    /// A file, or "LAYER:LINE" for a row of a patch.
    std::string origin;
    McpTransport transport = McpTransport::Stdio;
    McpState state = McpState::Starting;
    /// Why it failed, needs a sign-in or is starting again.
    std::string reason;
    /// Empty until it has connected.
    std::string protocolVersion;
    std::vector<McpToolStatus> tools;
    /// Templates included.
    int resourceCount = 0;
    int promptCount = 0;
};

inline constexpr size_t maxMcpAppBytes = 2 << 20;

/// What the view of an MCP App is started with, also in a reopened session.
struct McpAppCall
{
    /// A `ui://` URI.
    std::string resourceUri;
    Json arguments;
    /// The CallToolResult as the server sent it; null if that is over maxMcpAppBytes.
    Json result;
};

struct McpCall
{
    std::string server;
    /// By the server's own name.
    std::string tool;
    std::string title;
    std::optional<McpAppCall> app;
};

/// The `meta` of a result from an MCP server. Go by this, not by the call's name: where tools are many, the
/// model calls them through `mcp_call`.
struct McpResultMeta
{
    std::optional<McpCall> mcp;
};

} // namespace graft::api
