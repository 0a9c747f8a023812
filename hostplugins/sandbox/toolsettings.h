#pragma once

#include "host/sandbox.h"

// What build tools and package managers need in place of the user's own files. These block.
namespace graft {

/// Points tools at the workspace's own cache, and returns that folder, which must be made writable. The
/// user's caches would not do, because programs outside the sandbox trust them.
Path redirectCaches(Environment &environment, const Policy &policy);

/// Where a package manager's user settings are hidden, it would look for private packages in the public
/// registry. So npm and pip get a copy without credentials, and Yarn is kept off the network.
void keepRegistries(Environment &environment, const Policy &policy);

} // namespace graft
