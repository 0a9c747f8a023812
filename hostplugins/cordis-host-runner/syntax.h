#pragma once

#include "host/subprocess.h"

namespace graft {

/// Has Node parse an ES module without running it. Throws Node's words, with `name` as the file.
Task<> checkSyntax(Subprocess *subprocess, std::string node, std::string name, std::string code, Stop stop);

} // namespace graft
