#pragma once

#include "host/noderunner.h"
#include "host/sandbox.h"
#include "host/scriptbridge.h"
#include "kernel/registry.h"

namespace graft {

struct ScriptsConfig
{
    /// By default, the first in the PATH that works in the sandbox and is new enough.
    std::optional<Path> node;
    /// For a process to load its rows. A turn waits as long for those that are starting.
    int startLimitMs = 10'000;
    /// For an event loop, a guard or a listener to answer.
    int answerLimitMs = 10'000;
    int memoryMiB = 512;
    /// After this many, a package is set aside. Each waits four times as long as the last.
    int restarts = 3;
    int backoffMs = 100;
};

/// What a process is started with.
struct Enclosure
{
    std::string package;
    /// Its code; empty if it only evaluates expressions.
    Path root;
    Path home;
    api::Grants grants;
    /// The folders of the open sessions, the latest last.
    std::vector<Path> workspaces;
    bool isTrial = false;
};

/// Scripts cannot run on this machine until something is installed.
struct NoNode : Error
{
    using Error::Error;
};

/// What all script processes share: Node, the sandbox and the bridges.
class Runtime final : public ScriptBridges, public NodeRunner
{
public:
    /// `offersChanged` is called when the running processes have the wrong services.
    Runtime(Context ctx, ScriptsConfig config, std::function<void()> offersChanged);

    Effect declare(const Context &ctx, ScriptDeclaration service) override;
    Effect accept(const Context &ctx, std::string kind, Acceptor acceptor) override;
    Effect handle(const Context &ctx, std::string method, Handler handler) override;

    /// A search that succeeded is not made again.
    Task<api::NodeInfo> node(Stop stop);
    /// What the enclosure's grants come to. Blocks.
    Policy policyOf(const Enclosure &enclosure) const;
    /// Starts the adapter, which speaks on the process's input and output and logs to its errors. Throws
    /// NoNode, or another Error that names the cause.
    Task<ProcessPtr> start(Enclosure enclosure, Stop stop);
    Task<ProcessPtr> startBare(NodeProgram program, Stop stop) override;

    const Context ctx;
    const ScriptsConfig config;
    const Path graftHome;
    Registry<ScriptDeclaration> services;
    Registry<Acceptor> acceptors{"script registration"};
    Registry<Handler> handlers{"script method"};

private:
    Task<> mountBridges(Stop stop);
    Task<api::NodeInfo> findNode(Stop stop);
    Task<std::string> versionOf(Path program, Stop stop) const;
    Task<Environment> environmentOf(Enclosure enclosure, Stop stop) const;

    std::vector<FiberPtr> m_bridges;
    /// Until then, no process has been told of any service.
    bool m_hasBridges = false;
    api::NodeInfo m_node;
    bool m_isSearching = false;
    Condition m_searched;
};

/// Deletes a folder with all that is in it, on another thread.
Task<> removeFolder(Path folder);

} // namespace graft
