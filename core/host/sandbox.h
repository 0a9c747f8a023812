#pragma once

#include "api/sandbox.h"
#include "host/sandboxpolicy.h"
#include "host/subprocess.h"

namespace graft {

using api::SandboxKind;
using api::SandboxStatus;

/// Nothing was run, because this machine has no working sandbox.
struct SandboxUnavailable : Error
{
    using Error::Error;
};

/// Whether an enclosed program may start others. With Nesting, also in a bubblewrap of its own; Landlock
/// would forbid that, so of Unix sockets it then has only pairs.
enum class Programs { Forbidden, Allowed, Nesting };

/// Starts confined programs.
class Sandbox
{
public:
    static constexpr std::string_view serviceName = "sandbox";
    virtual ~Sandbox() = default;

    /// Starts a program under a policy. Programs of one session and policy share a sandbox. Only a policy
    /// that does not confine runs it with full rights.
    virtual Task<ProcessPtr> spawn(ProcessSpec spec, PolicyPtr policy, Stop stop) = 0;

    /// Starts a long-lived program in a sandbox of its own, with no variable but the spec's. It sees only
    /// what the policy's rules allow, and without the network it has no loopback either. Nothing that it
    /// writes is undone, since the user goes on working meanwhile.
    virtual Task<ProcessPtr> enclose(ProcessSpec spec, Policy policy, Programs programs, Stop stop) = 0;

    /// Does for a stretch of an enclosed program's work what Process::review does for a command. The result
    /// undoes what has changed in git's guarded files since this call, and names those files.
    using GitReview = std::function<Task<std::vector<std::string>>()>;
    virtual Task<GitReview> watchGit(Policy policy, Stop stop) = 0;

    /// Found by really starting one.
    virtual Task<SandboxStatus> status(Stop stop) = 0;
};

} // namespace graft
