#pragma once

#include "api/messages.h"
#include "remote/declare.h"

// Slash commands. A Prompt whose text names one runs it, between turns.
namespace graft::api {

/// Where commands or skills are looked for. A session that is open in the host may have more of its own.
struct Whereabouts
{
    std::string cwd;
    std::optional<std::string> sessionId;
    /// The preset that is chosen for a blank session, if one is.
    std::optional<std::string> agentPreset;
};

struct CommandInfo
{
    /// Without the slash.
    std::string name;
    std::string description;
    std::string argumentHint;
};
/// Sorted by name.
using ListCommands = Method<"command/list", Whereabouts, std::vector<CommandInfo>>;

struct CommandRun
{
    static constexpr std::string_view type = "command/run";
    /// The id of the message that named it.
    std::string commandId;
    std::string name;
    std::string args;
};

enum class CommandOutcome { Success, Error };

struct CommandDone
{
    static constexpr std::string_view type = "command/done";
    std::string commandId;
    CommandOutcome kind = CommandOutcome::Success;
    /// For the user; the model does not see it.
    std::string text;
};

struct RunCommandParams
{
    /// As in PromptParams.
    std::string sessionId;
    std::optional<std::string> cwd;
    /// Such as "/compact keep the API decisions".
    std::string line;
};
/// Answers when the command is done, which is after any running turn. Fails if there is no such command.
using RunCommand = Method<"command/execute", RunCommandParams, CommandDone>;

} // namespace graft::api
