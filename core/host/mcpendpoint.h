#pragma once

#include "kernel/context.h"
#include "kernel/files.h"

// Graft as an MCP server. Definitions, params and results are MCP's own JSON, the same in every revision.
namespace graft {

/// A caller's request for a tool, a resource or a prompt, while its handler runs.
class McpRequest
{
public:
    virtual ~McpRequest() = default;

    virtual const Json &params() const = 0;
    /// A tool's or a prompt's arguments, or a template's variables. Always an object.
    virtual const Json &arguments() const = 0;

    /// These two are dropped unless the caller wants them. `done` must rise.
    virtual void progress(double done, std::optional<double> total, std::string message) = 0;
    virtual void log(std::string level, Json data) = 0;

    /// Whether the caller takes "elicitation/create" with a form, "sampling/createMessage" or "roots/list".
    virtual bool canAsk(std::string_view method) const = 0;
    /// Takes an object of {method, params} and gives their results under the same keys, which no other
    /// question of this request may use. Throws if the caller cannot be asked, or fails to answer.
    virtual Task<Json> ask(Json questions, Stop stop) = 0;
};
using McpRequestPtr = std::shared_ptr<McpRequest>;

struct McpOffer
{
    /// A template's variables are of the form {name}, each within one segment of the path.
    enum class Kind { Tool, Prompt, Resource, ResourceTemplate };

    Kind kind = Kind::Tool;
    /// As it is listed.
    Json definition;
    /// Its Stop is requested when the caller cancels. An RpcError becomes the error reply. So does any other
    /// failure, except a tool's, which becomes a result with `isError`.
    std::function<Task<Json>(McpRequestPtr request, Stop stop)> handle;
    /// May be empty. The values for an argument that begin with what was typed.
    std::function<std::vector<std::string>(const std::string &argument, const std::string &typed)> complete;
};

using McpSend = std::function<void(const Json &message)>;

/// One caller's side of the conversation, for a transport.
class McpLink
{
public:
    virtual ~McpLink() = default;

    /// Takes a message, and returns once it is dealt with. `send` gets the reply, if there is one, and before
    /// that whatever else belongs to the request. It never throws.
    virtual Task<> receive(std::string frame, McpSend send) = 0;
};
using McpLinkPtr = std::shared_ptr<McpLink>;

/// What Graft offers to MCP clients, and the protocol.
class McpEndpoint
{
public:
    static constexpr std::string_view serviceName = "mcpEndpoint";
    virtual ~McpEndpoint() = default;

    /// Offers it in `ctx`'s scope. Throws if that has one of the same kind and name or URI.
    virtual Effect add(const Context &ctx, McpOffer offer) = 0;
    /// Tells the callers that subscribe to a resource.
    virtual void resourceChanged(const std::string &uri) = 0;

    /// A link to what is offered in a scope. `send` gets what belongs to no request. A stop ends the link and
    /// cancels its requests; `send` is not called after it.
    virtual McpLinkPtr connect(ScopePtr scope, McpSend send, Stop stop) = 0;
};

/// Serves the endpoint on this process's standard input and output.
class McpStdioTransport
{
public:
    static constexpr std::string_view serviceName = "mcpStdioTransport";
    virtual ~McpStdioTransport() = default;

    /// Returns at the end of the input. Until then, whatever else is printed goes to standard error.
    virtual Task<> serve(Stop stop) = 0;
};

/// Serves the endpoint with Streamable HTTP on loopback.
class McpHttpTransport
{
public:
    static constexpr std::string_view serviceName = "mcpHttpTransport";
    virtual ~McpHttpTransport() = default;

    struct Options
    {
        /// Zero takes a free one.
        uint16_t port = 0;
        /// Every request must bear it.
        std::string token;
        ScopePtr scope;
    };
    /// Tells `listening` its URL at once, and serves until `stop`. Throws if the port is taken.
    virtual Task<> serve(Options options, std::function<void(const std::string &url)> listening,
                         Stop stop) = 0;
};

/// The folders in which callers may work and read sessions.
struct McpFolders
{
    static constexpr std::string_view serviceName = "mcpFolders";

    /// Resolved. The first is the default.
    std::vector<Path> paths;
};

} // namespace graft
