#pragma once

#include "api/scripts.h"
#include "host/agents.h"
#include "host/credentials.h"
#include "remote/peer.h"

// How a service of the host is offered to scripts. A bridge is a plugin here and a module in
// hostplugins/scripts/node/services. A script may block on the host; the host never blocks on a script, and
// trusts nothing that one sends. scriptservice.h builds on this, and is the short way to write a bridge.
namespace graft {

/// One process of a package.
class Script
{
public:
    virtual ~Script() = default;

    virtual const std::string &package() const = 0;
    virtual const api::Grants &grants() const = 0;
    /// It is tried before an install, in a scope that no agent sees, and must leave nothing behind.
    virtual bool isTrial() const = 0;
    /// How long a guard, a listener or the like may take to answer.
    virtual Milliseconds patience() const = 0;

    /// Adds a line to its log.
    virtual void note(const std::string &line) = 0;
    /// Shows the user an attempt that lacked a grant.
    virtual void refuse(api::Refusal refusal) = 0;
    /// Notes grants that it would use. An install asks for those that the trial noted.
    virtual void imply(const api::Grants &needs) = 0;

    /// As Peer's. If the process ends, the Error says why.
    virtual Task<Json> request(std::string method, Json params, Stop stop, Peer::OnItem onItem = {}) = 0;
    virtual void notify(std::string_view method, Json params) = 0;
};
using ScriptPtr = std::shared_ptr<Script>;

/// An object that a script has registered, whose methods the host calls.
struct ScriptObject
{
    /// A stop aborts the method's signal and returns at once. Throws an Error if the method does, or takes
    /// longer than `limit`, which is Script::patience unless given.
    Task<Json> call(std::string method, Json argument, Stop stop,
                    std::optional<Milliseconds> limit = {}) const;
    /// The same for a listener of a waterfall, which is handed `next`. The time spent in that is not counted.
    Task<Json> wrap(std::string method, Json argument, Next<Json> next, Stop stop,
                    std::optional<Milliseconds> limit = {}) const;
    /// Takes what the method passes to `sendItem`, with no limit on the time.
    Task<> stream(std::string method, Json argument, Peer::OnItem onItem, Stop stop) const;
    /// Does not wait for an answer.
    void tell(std::string_view method, Json argument) const;

    ScriptPtr script;
    int64_t handle = 0;
    /// Of the row. What the object stands for is registered through this.
    Context ctx;
};

struct ScriptRegistration
{
    /// Disposed when the script takes the object back, or its process ends.
    std::vector<Effect> effects;
    std::optional<api::Contribution> contribution;
};

/// What a script makes a service from.
struct ScriptDeclaration
{
    enum class Member { Async, Blocking, Getter, Stream, Unsupported };

    std::string name;
    api::Grants needs;
    bool hasModule = false;
    std::map<std::string, Member> members;
    std::vector<std::string> events;
};

/// The adapters that offer the host's services to script plugins.
class ScriptBridges
{
public:
    static constexpr std::string_view serviceName = "scriptBridges";
    virtual ~ScriptBridges() = default;

    /// Gives every script the service. They all restart when one comes or goes.
    virtual Effect declare(const Context &ctx, ScriptDeclaration service) = 0;
    /// Declares a service that is all in services/MODULE.js.
    Effect offer(const Context &ctx, std::string module)
    {
        return declare(ctx, {.name = std::move(module), .hasModule = true});
    }

    /// Serves `register(ctx, kind, …)` of host.js. What it throws is thrown in the script. The effects may
    /// outlast the bridge for a moment, so they must not borrow from it.
    using Acceptor = std::function<ScriptRegistration(ScriptObject object, const Json &params)>;
    virtual Effect accept(const Context &ctx, std::string kind, Acceptor acceptor) = 0;

    /// Serves `ask` and `askNow` of host.js. For askNow, it must not wait for the script.
    using Handler = std::function<Task<Json>(ScriptPtr script, Json params, Stop stop)>;
    virtual Effect handle(const Context &ctx, std::string method, Handler handler) = 0;
};

/// Awaited before each prompt is put together, once the scripts that were starting have loaded.
using ScriptsReady = Parallel<"scripts/ready", AgentPtr>;

/// The header of a session as DSH has it, which is also how scripts are told of its agent.
Json describeForScript(const api::SessionInfo &session);
Json describeForScript(const Agent &agent);

/// A credential for scripts is a variable of the host, or else is stored under this name and audience.
std::string storedNameForScripts(const std::string &name);
inline const std::string audienceOfScripts = "script plugins";
/// Empty if it has no value.
Task<std::string> readForScripts(Credentials *credentials, std::string name, Stop stop);

} // namespace graft
