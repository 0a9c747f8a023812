#pragma once

#include "host/subprocess.h"

namespace graft {

/// A program on a terminal that clients can show. Both end with the last pointer, which must not outlive the
/// holder's activation.
class Terminal
{
public:
    virtual ~Terminal() = default;

    /// For the calls of api/terminal.h, and for TerminalView.
    virtual const std::string &id() const = 0;
    /// Gives the program's exit code. The screen can still be shown afterwards.
    virtual Task<int> exited(Stop stop) = 0;
};
using TerminalPtr = std::shared_ptr<Terminal>;

/// Starts programs for the user to type into.
class Terminals
{
public:
    static constexpr std::string_view serviceName = "terminals";
    using Spawn = std::function<Task<ProcessPtr>(ProcessSpec, Stop)>;
    virtual ~Terminals() = default;

    /// Takes the arguments, folder and environment of `spec`. A program that cannot be started says so on
    /// the screen, and exits with 127. `spawn` starts the terminal with the program in it, and so decides
    /// their rights.
    virtual Task<TerminalPtr> open(ProcessSpec spec, Spawn spawn, Stop stop) = 0;
};

} // namespace graft
