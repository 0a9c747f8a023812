#pragma once

#include "host/subprocess.h"

namespace graft {

/// Runs the user's npm in `folder`, with their registries and logins. It can start no other program, so it
/// runs nothing that it fetches.
Task<> runNpm(Subprocess *subprocess, std::vector<std::string> words, Path folder, Path scratch, Stop stop);

} // namespace graft
