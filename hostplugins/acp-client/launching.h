#pragma once

#include "host/acpagents.h"
#include "host/sandboxpolicy.h"

// How an agent's process is started: its variables, and the sandbox around it.
namespace graft::external {

/// Why the instance cannot be held to a session's permissions, in a sentence; nothing if it can.
std::optional<std::string> whyUnconfined(const api::AcpAgentConfig &config);

/// All that decides whether a running process can serve a session.
struct Placement
{
    /// Without a policy it works in its profile folder, with the user's full rights.
    static Placement of(api::AcpAgentConfig config, const Policy *policy = nullptr);

    bool operator==(const Placement &other) const;
    /// Whether a process that is placed so can write where one under `other` cannot.
    bool isWiderThan(const Placement &other) const;

    api::AcpAgentConfig config;
    Path folder;
    std::optional<Policy> walls;
};

/// The policy that a sub-agent has when it is narrowed to reading.
Policy readOnly(Policy policy);

/// `ctx` has injected AcpInstances, Subprocess, Sandbox and Launch. Both make the profile folder.
Task<ProcessSpec> processSpecOf(Context ctx, Placement placement, Stop stop);
Task<ProcessPtr> startProcess(Context ctx, Placement placement, Stop stop);

} // namespace graft::external
