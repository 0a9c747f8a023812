#pragma once

#include "kernel/files.h"

#include <set>

namespace graft {

/// The packages that a package's host code names in an import or a require, found by following its own files
/// from its entry points. Its browser half, tests and tools are not reached. Blocks.
std::set<std::string> packagesImportedBy(const Path &folder, const Stop &stop);

} // namespace graft
