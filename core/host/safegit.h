#pragma once

#include "host/sandbox.h"

namespace graft {

struct GitCommand
{
    std::vector<std::string> arguments;
    Path folder;
    Environment environment;
    std::string input;
    size_t maxBytes = 0;
    Milliseconds timeLimit{};
    /// Names and values, which overrule the user's own.
    std::vector<std::pair<std::string, std::string>> settings;
    /// Starts it in place of Subprocess, with its whole environment.
    std::function<Task<ProcessPtr>(ProcessSpec, Stop)> start;
};

/// Runs git as the user would, with all that the folder's repository configures. Returns more than `maxBytes`
/// only if the rest was cut off. Throws git's complaint if it fails.
Task<std::string> runGit(Subprocess *subprocess, GitCommand command, Stop stop);

/// Git in one folder with the user's full rights, but with no hook, monitor, filter or transport, so that the
/// repository cannot make it start a program. Commands that take a diff program or enter submodules must
/// switch those off themselves.
class SafeGit
{
public:
    SafeGit(Subprocess &subprocess, Path folder, Milliseconds timeLimit = Milliseconds(30'000));

    /// Comes before any command that reads or writes files. Filters have no common switch, so each is emptied
    /// by its name.
    Task<> disarmFilters(Stop stop);

    /// From now on git reads only what the policy allows and writes only in `writable`, wherever the links
    /// and alternates lead that a command left in the repository. Without a sandbox here, nothing changes.
    void confine(Sandbox &sandbox, Policy reading, const std::vector<Path> &writable = {});

    /// Returns and throws as runGit does.
    Task<std::string> run(std::vector<std::string> arguments, size_t maxBytes, Stop stop) const;

private:
    Subprocess *m_subprocess;
    Path m_folder;
    Milliseconds m_timeLimit;
    decltype(GitCommand::start) m_start;
    decltype(GitCommand::settings) m_settings{{"core.fsmonitor", "false"}, {"core.hooksPath", "/dev/null"}};
};

} // namespace graft
