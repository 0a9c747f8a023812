#pragma once

#include "host/packages.h"
#include "packagefile.h"
#include "store.h"

namespace graft {

/// Gives a staged package its dependencies, and runs the install and build scripts that it needs in the
/// sandbox. Returns whether any ran. `ctx` must hold Subprocess, Sandbox, SandboxPolicy and Scripts.
Task<bool> buildPackage(Context ctx, StoredVersion staged, PackageFile file, InstallListener listener,
                        Stop stop);

} // namespace graft
