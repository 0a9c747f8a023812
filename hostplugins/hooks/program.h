#pragma once

#include "host/sandboxpolicy.h"
#include "verdict.h"

namespace graft::hooks {

/// Sandbox is what the session's commands have.
enum class Rights { Sandbox, Network, Full };

/// How a row's hooks are started.
struct Setting
{
    Rights rights = Rights::Sandbox;
    /// Resolved, or empty. Hooks may read the first and write the second.
    Path root;
    Path data;
    /// The package's that are not secret, by key.
    std::map<std::string, std::string> options;
};

/// Runs a hook in the policy's workspace, with `input` on its standard input. What it leaves running ends at
/// its time limit, or with `ctx`. Throws an Error that says how it failed.
Task<Printed> runProgram(Context ctx, Hook hook, Setting setting, Policy policy, std::string input,
                         Stop stop);

} // namespace graft::hooks
