#pragma once

#include "api/mcp.h"
#include "host/agents.h"

namespace graft {

/// On whose behalf a request is made. Either may be empty.
struct McpCaller
{
    AgentPtr agent;
    /// The tool call that shows the request's progress as its running output.
    std::string callId;
};

struct McpTool : api::McpToolStatus
{
    /// As the server sent it, `_meta` included.
    Json definition;
    /// The `ui://` resource of its app, if it has one.
    std::string appUri;
    bool isForModel = true;
    bool isForApps = true;
};
/// Never changed: a new list is a new object.
using McpTools = std::shared_ptr<const std::vector<McpTool>>;

/// The server wants a sign-in, or more rights than the last one gave.
struct McpSignInNeeded : Error
{
    using Error::Error;
};

/// One configured server. A pointer may outlive its row: it is then off, and requests fail.
class McpServer
{
public:
    virtual ~McpServer() = default;

    virtual const api::McpServerConfig &config() const = 0;
    const std::string &name() const { return config().serverName; }
    virtual api::McpState state() const = 0;
    virtual api::McpServerStatus status() const = 0;

    /// These three are as of the last connection, and empty before the first and once it is given up.
    virtual const Json &capabilities() const = 0;
    virtual const std::string &instructions() const = 0;
    /// The disabled ones too. Never null.
    virtual McpTools tools() const = 0;
    /// A tool's name for Tools::executeNested. It depends on the two names alone.
    virtual std::string aliasOf(std::string_view tool) const = 0;
    /// Withholds a tool from the model until the server defines it otherwise or is reconnected.
    virtual void setAside(const std::string &tool, std::string problem) = 0;

    /// Gives the complete result in any revision of the protocol: it adds `_meta`, has the server's questions
    /// answered and follows a task to its end. While the server is starting, it waits. A stop cancels the
    /// request at the server. Throws the server's RpcError, McpSignInNeeded, or an Error that names the
    /// cause. This passes no approval: call tools through Tools.
    virtual Task<Json> request(std::string method, Json params, McpCaller caller, Stop stop) = 0;
    /// The items of all pages of "prompts/list", "resources/list" or "resources/templates/list"; none if the
    /// server lacks the capability. A list is kept for as long as the server says that it is good.
    virtual Task<std::vector<Json>> list(std::string method, Stop stop) = 0;

    /// The last 64 KiB of its stderr, its log messages and the story of the connection.
    virtual std::string log() const = 0;
    /// Drops the connection, if any, and starts again at once.
    virtual void reconnect() = 0;
};
using McpServerPtr = std::shared_ptr<McpServer>;

/// A server came or went, or its status or one of its lists changed.
using McpChange = Emit<"mcp/change">;

/// A server's notification with its method and params, other than progress and log messages.
using McpNotification = Emit<"mcp/notification", McpServerPtr, std::string, Json>;

/// A server asks the user: the arguments are the params of "elicitation/create", and the answer is its
/// result. It is sent in the scope of the caller's agent, where that is known. No answer declines.
using McpElicit = Serial<"mcp/elicit", Json, McpServerPtr, Json, McpCaller>;

/// The MCP servers. To add one, mount the shipped plugin "mcp-client" with an api::McpServerConfig.
class Mcp
{
public:
    static constexpr std::string_view serviceName = "mcp";
    virtual ~Mcp() = default;

    /// Those of every scope and folder, by name.
    virtual std::vector<McpServerPtr> servers() const = 0;
    /// What a session in a folder sees, by name. Of two with one name, the nearer scope wins, and then the
    /// nearer folder.
    virtual std::vector<McpServerPtr> serversIn(const Path &folder, const ScopePtr &scope = {}) const = 0;
    std::vector<McpServerPtr> serversOf(const Agent &agent) const
    {
        return serversIn(agent.cwd(), agent.scope());
    }

    /// Lists a server in `ctx`'s scope. Throws if that has one of the same name and folder.
    virtual Effect add(const Context &ctx, McpServerPtr server) = 0;

    /// Merges an object such as {"elicitation": {"form": {}}} into what Graft declares. Servers connect once
    /// the tree has settled; one that uses `initialize` hears of a later addition at its next connection.
    virtual Effect addCapabilities(const Context &ctx, Json capabilities) = 0;
    virtual Json capabilities() const = 0;
};

/// A 401 or 403 from a server.
struct McpChallenge
{
    int status = 401;
    /// The WWW-Authenticate header; may be empty.
    std::string authenticate;
    /// The token that was refused; empty if none was sent.
    std::string token;
    /// From 1, within one request. There are at most three.
    int attempt = 1;
};

/// Tokens for HTTP servers whose config has no Authorization header. `mcp` mounts the shipped plugin
/// "mcp-oauth" with the first such server; without the service they get no token.
class McpAuth
{
public:
    static constexpr std::string_view serviceName = "mcpAuth";
    virtual ~McpAuth() = default;

    /// Asked before each request: the bearer token, refreshed if it is due, or empty. It never asks the user.
    virtual Task<std::string> token(McpServerPtr server, Stop stop) = 0;
    /// Notes a challenge for the next sign-in. True if token() now has a better one, got without the user:
    /// the request is then sent again. Otherwise the server needs a sign-in.
    virtual Task<bool> recover(McpServerPtr server, McpChallenge challenge, Stop stop) = 0;

    /// Only when the user asks. Hands `open` the page to visit, waits for the outcome, and reconnects the
    /// server. Throws if the sign-in fails.
    virtual Task<> signIn(McpServerPtr server, std::function<void(const std::string &url)> open,
                          Stop stop) = 0;
    /// Forgets the tokens, and reconnects the server.
    virtual Task<> signOut(McpServerPtr server, Stop stop) = 0;
    virtual bool isSignedIn(const McpServer &server) const = 0;
};

} // namespace graft
