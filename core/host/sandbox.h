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

class Sandbox
{
public:
    static constexpr std::string_view serviceName = "sandbox";
    virtual ~Sandbox() = default;

    /// Starts a program under a policy. Programs of one session and policy share a sandbox. Only a policy
    /// that does not confine runs it with full rights.
    virtual Task<ProcessPtr> spawn(ProcessSpec spec, PolicyPtr policy, Stop stop) = 0;

    /// Found by really starting one.
    virtual Task<SandboxStatus> status(Stop stop) = 0;
};

} // namespace graft
