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
    /// Every start loads the profile, which any earlier turn could write. So an instance that is confined
    /// anywhere is confined everywhere, also in a session with full access.
    static Placement of(api::AcpAgentConfig config, const Policy *policy);
    /// For a check or a sign-in: it works in its profile folder. `ctx` has injected SandboxPolicy and Launch.
    static Task<Placement> alone(Context ctx, api::AcpAgentConfig config);

    bool operator==(const Placement &other) const;
    /// Whether a process that is placed so can write where one under `other` cannot.
    bool isWiderThan(const Placement &other) const;

    api::AcpAgentConfig config;
    Path folder;
    std::optional<Policy> walls;
    bool isAlone = false;
};

/// The policy that a sub-agent has when it is narrowed to reading.
Policy readOnly(Policy policy);

/// `ctx` has injected AcpInstances, Subprocess, Sandbox and Launch. Both make the profile folder.
Task<ProcessSpec> processSpecOf(Context ctx, Placement placement, Stop stop);
Task<ProcessPtr> startProcess(Context ctx, Placement placement, Stop stop);
/// Starts `spec`, which came from processSpecOf, inside the placement's walls.
Task<ProcessPtr> startWithin(Context ctx, Placement placement, ProcessSpec spec, Stop stop);

} // namespace graft::external
