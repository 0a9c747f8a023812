#pragma once

#include "hooks/toolnames.h"

#include <QRegularExpression>
#include <chrono>

namespace graft::hooks {

/// A program that runs at an event.
struct Hook
{
    /// Whether its matcher takes any of these names. With none, the event has no subject and it does.
    bool matches(const std::vector<std::string> &subjects) const;
    /// Its command line, for the user.
    std::string text() const;

    std::string event;
    QRegularExpression matcher;
    std::string command;
    /// With these, no shell is used.
    std::optional<std::vector<std::string>> args;
    /// Its `if`, such as `Bash(git *)`.
    std::string condition;
    std::optional<std::chrono::milliseconds> timeout;
    bool blocksOnFailure = false;
    bool runsOnce = false;
    bool isAsync = false;
    /// In the background, its exit code 2 starts a turn.
    bool wakes = false;
};

struct HookFile
{
    /// Takes a hooks.json, a file of settings with the key `hooks`, or the value of that key. Throws if it is
    /// not an object.
    static HookFile parse(Dialect dialect, const Json &document);
    /// Blocks. Throws, and names the file, if it is missing or is not JSON.
    static HookFile read(Dialect dialect, const Path &file);

    std::vector<Hook> hooks;
    /// For the user: each hook that Graft does not run, with the reason.
    std::vector<std::string> notCarried;
};

} // namespace graft::hooks
