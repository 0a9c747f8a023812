#pragma once

#include "api/acpagents.h"
#include "host/agents.h"
#include "host/subprocess.h"

namespace graft {

/// An instance was added, changed or removed, or may have been.
using AcpInstancesChanged = Emit<"acp/instances-changed">;

/// The configured external agents.
class AcpInstances
{
public:
    static constexpr std::string_view serviceName = "acpInstances";
    virtual ~AcpInstances() = default;

    /// Disabled ones too. Each has a name, and an absolute profileDir, which may not exist yet.
    virtual std::vector<api::AcpAgentConfig> list() = 0;
    /// The instance's `env` with its secrets.
    virtual Task<Environment> environmentOf(api::AcpAgentConfig config, Stop stop) = 0;
};

/// The agent answered that it needs a sign-in. Every other failure is a plain Error, which has the agent's
/// code, message and data, and the end of what it wrote to stderr.
struct AcpAuthRequired : Error
{
    using Error::Error;
};

/// Whoever makes a connection outside a conversation.
struct AcpOwner
{
    /// Takes the params of "elicitation/create" and gives its result. Without it, they are declined.
    std::function<Task<Json>(Json params, Stop stop)> elicit;
    /// Takes what the agent writes that is not protocol, such as an address to sign in at.
    std::function<void(std::string_view text)> output;
    /// Takes notifications that belong to no session, such as "elicitation/complete".
    std::function<void(const std::string &method, const Json &params)> notified;
};

/// A running agent that has answered `initialize`. It works in its profile folder, gets no prompt and is
/// confined if its turns are. It ends with the last pointer, which must not outlive the
/// holder's activation.
class AcpConnection
{
public:
    virtual ~AcpConnection() = default;

    /// It has no models before `probe`.
    virtual const api::AcpDiscovery &discovery() const = 0;
    /// Makes a session, reads each model's options from it and caches all that. Throws AcpAuthRequired.
    virtual Task<api::AcpDiscovery> probe(Stop stop) = 0;
    /// Not for a method of type "terminal".
    virtual Task<> authenticate(std::string methodId, Stop stop) = 0;
    virtual Task<> logout(Stop stop) = 0;
    /// Waits until its processes have gone.
    virtual Task<> close() = 0;
};
using AcpConnectionPtr = std::shared_ptr<AcpConnection>;

/// How `connect` starts an agent, for a sign-in in a terminal.
struct AcpTerminalCommand
{
    ProcessSpec spec;
    /// The only way to start it, since this puts it in its sandbox. Call it at once.
    std::function<Task<ProcessPtr>(ProcessSpec, Stop)> spawn;
};

struct AcpRequest
{
    std::string instance;
    /// Empty for the first that is not hidden.
    std::string model;
    std::optional<std::string> effort;
    api::AcpValues options;
    /// Whether the child will be read-only, by plan mode or by its permissions, though its parent is not.
    bool isReadOnly = false;
};

/// A connection that has proved able to run a request. If it is dropped unused, the agent's process ends.
class AcpPrepared
{
public:
    virtual ~AcpPrepared() = default;

    virtual const api::ModelSelection &model() const = 0;
    /// Logs the model and the options in a new child's session, whose turns then run on this connection. Only
    /// if the child's folder or sandbox is not the one foreseen, as in a worktree, is the agent started anew.
    ///
    /// For plan mode use PlanMode::set on the child: the agent is then told to plan, and held read-only.
    virtual void handTo(const AgentPtr &child) = 0;
};
using AcpPreparedPtr = std::shared_ptr<AcpPrepared>;

struct AcpMcpServer
{
    std::string name;
    /// Streamable HTTP, which only an agent with AcpCapabilities::mcpHttp takes. Empty for a program.
    std::string url;
    std::map<std::string, std::string> headers;
    /// An absolute path. The agent starts it, inside its own sandbox.
    std::string command;
    std::vector<std::string> args;
    Environment env;
};

struct AcpSessionSetup
{
    AgentPtr agent;
    std::string instance;
    api::AcpCapabilities capabilities;
    /// Requested when the ACP session is over or could not be opened, before AcpAgents::release returns.
    Stop ended;
    /// For listeners to add to.
    std::vector<AcpMcpServer> mcpServers;
};
/// Awaited, in the agent's scope, before an ACP session is made or restored for a conversation. A listener
/// that keeps the AgentPtr keeps the agent, and so the process, from ever being released.
using AcpSessionOpening = Parallel<"acp/session-opening", AcpSessionSetup *>;

/// What is cached of some agent has changed.
using AcpDiscoveryChanged = Emit<"acp/discovery-changed">;

/// Drives external agents. Calls that name an instance throw if there is no such instance.
class AcpClient
{
public:
    static constexpr std::string_view serviceName = "acpClient";
    virtual ~AcpClient() = default;

    /// From the cache: these start no agent. A change of its command, variables or profile empties that.
    virtual Task<std::optional<api::AcpDiscovery>> discovered(std::string instance, Stop stop) = 0;
    virtual Task<std::vector<api::AcpAgentOffer>> offers(Stop stop) = 0;

    /// Also for an instance that is disabled.
    virtual Task<AcpConnectionPtr> connect(std::string instance, AcpOwner owner, Stop stop) = 0;
    /// It makes the profile folder.
    virtual Task<AcpTerminalCommand> terminalCommandOf(std::string instance, Stop stop) = 0;

    /// Starts an enabled agent as a child of `parent` would have it, and checks the sign-in, model, effort
    /// and options against a live session. It sends no prompt. An error lists the values that would do.
    virtual Task<AcpPreparedPtr> prepare(AgentPtr parent, AcpRequest request, Stop stop) = 0;

    /// Ends the ACP sessions of an idle agent, and waits until their processes have gone. Its next turn
    /// restores them.
    virtual Task<> release(AgentPtr agent, Stop stop) = 0;

    /// Comes before each turn or command of a session whose model is, or has been, an external agent. It
    /// gives the agent the loop that its model needs.
    virtual Task<> route(AgentPtr agent, Stop stop) = 0;
};

/// The service to inject. It loads the client on first use.
class AcpAgents : public AcpClient
{
public:
    static constexpr std::string_view serviceName = "acpAgents";
};

} // namespace graft
