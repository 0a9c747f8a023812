#pragma once

#include "host/packages.h"
#include "packagefile.h"
#include "store.h"

namespace graft {

struct BuildOutcome
{
    bool ranScripts = false;
    /// Why its build failed after it had made the entry file.
    std::string fault;
};

/// Gives a staged package its dependencies, and runs the install and build scripts that it needs in the
/// sandbox. `ctx` must hold Subprocess, Sandbox, SandboxPolicy and Scripts.
Task<BuildOutcome> buildPackage(Context ctx, StoredVersion staged, PackageFile file, InstallListener listener,
                                Stop stop);

} // namespace graft
