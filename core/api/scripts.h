#pragma once

#include "api/grants.h"
#include "remote/declare.h"

// Script plugins. Each package runs in one sandboxed Node process. A script that a patch names by path counts
// as a package, whose name is that absolute path.
namespace graft::api {

/// Something that a script has registered.
struct Contribution
{
    /// A guard may deny tool calls. A listener sees them, or their results. Client is a row that draws in the
    /// window, and Slot a place that it fills there. Web and Model are providers, and Route is a path of
    /// HTTP. Missing is a service, member or event that it sought, and Graft lacks.
    enum class Kind {
        Missing,
        Tool,
        Command,
        Skill,
        Settings,
        Prompt,
        Guard,
        Listener,
        Client,
        Slot,
        Web,
        Model,
        Route
    };

    Kind kind = Kind::Tool;
    /// For Settings, the section; for Guard and Listener, the event.
    std::string name;
    std::string description;
};

/// Something that a script tried, and its sandbox or the host refused.
struct Refusal
{
    enum class Kind { Network, Program, Read, Write, Credential, Service };

    Kind kind = Kind::Network;
    /// The address, program, path or name.
    std::string subject;
    /// What would allow it: see Grants::with.
    Grants needs;
};

struct ScriptStatus
{
    /// A package is running while one of its rows is. One that is set aside waits for RestartScript, new
    /// grants or new files.
    enum class State { Starting, Running, Restarting, SetAside, NoNode };

    std::string package;
    State state = State::Starting;
    /// Why it, or one of its rows, does not run; for NoNode, what to install.
    std::string problem;
    /// The ids of its enabled rows.
    std::vector<std::string> rows;
    Grants grants;
    /// Oldest first, without those that have since been granted.
    std::vector<Refusal> refusals;
    std::vector<Contribution> contributions;
};

/// Every package with an enabled row, by name.
using WatchScripts = Stream<"scripts/watch", Nothing, std::vector<ScriptStatus>>;

struct ScriptRef
{
    std::string package;
};

/// The last 64 KiB of what it printed and logged, with Graft's notes on its starts and stops.
using ReadScriptLog = Method<"scripts/log", ScriptRef, std::string>;
using RestartScript = Method<"scripts/restart", ScriptRef>;

struct ScriptGrants
{
    std::string package;
    Grants grants;
};
/// These also work for a package that is disabled or not yet installed. A change restarts one that runs.
using ReadGrants = Method<"scripts/grants", ScriptRef, Grants>;
using SetGrants = Method<"scripts/set-grants", ScriptGrants>;

struct ScriptCredential
{
    std::string name;
    /// Empty removes it.
    std::string value;
};
/// Stores a value for the scripts that are granted this name. A variable in the host's environment wins.
using SetScriptCredential = Method<"scripts/set-credential", ScriptCredential>;

struct TrialReport
{
    /// Why a row failed, crashed or hung, or why nothing could be run; empty if every row became active.
    std::string problem;
    /// The services that its rows require and Graft does not offer to scripts. `problem` names them too.
    std::vector<std::string> missingServices;
    std::vector<Contribution> contributions;
    std::vector<Refusal> refusals;
    std::string log;
    /// What the services and events that it used need.
    Grants implied;
};
struct TrialParams
{
    /// On the host. It has a package.json, and its dependencies in its own node_modules.
    std::string folder;
};
/// Starts the script rows of a package with no grants and a throwaway home, unseen by any agent, and ends
/// them. A package with no script row starts no Node, and gets an empty report.
using TryPackage = Method<"scripts/try", TrialParams, TrialReport>;

struct NodeInfo
{
    /// Both are empty if no usable Node was found. The version has no "v": "22.19.0".
    std::string path;
    std::string version;
    /// Why scripts cannot run here, and what to install; empty if they can.
    std::string problem;
};
using DescribeNode = Method<"scripts/node", Nothing, NodeInfo>;

} // namespace graft::api
