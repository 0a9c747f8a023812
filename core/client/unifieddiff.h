#pragma once

#include "api/tools.h"

namespace graft {

/// Of a unified diff of one file. What comes before the first hunk is skipped.
std::vector<api::DiffHunk> hunksOf(const std::string &diff);

} // namespace graft
