#pragma once

#include "api/commands.h"
#include "host/agents.h"

namespace graft {

struct CommandResult
{
    /// For the user.
    std::string text;
    /// If set, a turn follows, in which the model gets the user's line and then this.
    std::optional<std::string> prompt;
};

struct Command
{
    api::CommandInfo info;
    /// No turn of the agent runs meanwhile. What it throws is shown to the user.
    std::function<Task<CommandResult>(AgentPtr agent, std::string args, Stop stop)> run;
};

/// Commands that depend on the workspace. It is asked each time that commands are listed or looked up.
using CommandSource = std::function<Task<std::vector<Command>>(Path cwd, ScopePtr scope, Stop stop)>;

/// To run a command, send the agent a user's message that names it.
class Commands
{
public:
    static constexpr std::string_view serviceName = "commands";
    virtual ~Commands() = default;

    /// These add in `ctx`'s scope. A command that is added by itself wins its name over a source's.
    virtual Effect add(const Context &ctx, Command command) = 0;
    virtual Effect addSource(const Context &ctx, std::string name, CommandSource source) = 0;

    /// The command, which stops if its plugin unloads; nothing if there is none of this name.
    virtual Task<std::optional<Command>> find(std::string name, AgentPtr agent, Stop stop) = 0;
};

/// The name and arguments in a user's message of the form "/name args", whether or not there is such a
/// command.
std::optional<api::CommandRun> commandIn(const api::Message &message);

/// The scope that the session's next turn would run in; the global one if no session is named.
Task<ScopePtr> scopeOf(Context ctx, api::Whereabouts place, Stop stop);

} // namespace graft
