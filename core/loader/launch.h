#pragma once

#include "kernel/events.h"
#include "kernel/files.h"

namespace graft {

/// How this process was started. Every tree provides it from its root.
struct Launch
{
    static constexpr std::string_view serviceName = "launch";

    /// Takes --profile, --patch and --safe-mode from the words, and the home from $GRAFT_HOME. Throws if one
    /// is not valid.
    static Launch fromCommandLine(const std::vector<std::string> &words);

    Path profileFolder() const { return folderOf(profile); }
    /// Throws if no profile can have this name.
    Path folderOf(const std::string &name) const;
    /// The profile of a launch that names none, and the file that says so.
    std::string usualProfile() const;
    Path usualProfileFile() const { return home / "profile"; }
    /// The words that give another process the same profile and patches.
    std::vector<std::string> layerArguments() const;

    Path home;
    std::string profile = "default";
    std::vector<Path> patches;
    /// Only the shipped rows run.
    bool isSafeMode = false;
    /// The bundle that the command adds to the profile's, such as "run" or "host".
    std::string surface = "host";
    /// The remaining words, for the surface to read.
    std::vector<std::string> arguments;
    /// What an unloading plugin leaves, under its name, for its next activation in this process.
    std::map<std::string, Json> handover;
};

/// Asks the process to unload its tree and end with this exit code. The first request counts.
using AppExit = Emit<"app/exit", int>;

/// Asked before a host with no client ends. A plugin with work under way answers with what that is.
using AppBusy = Bail<"app/busy", std::string>;

} // namespace graft
