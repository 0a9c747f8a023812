#pragma once

#include "kernel/files.h"

namespace graft {

/// Replaces a file at once or not at all, with one that only the user can read. Blocks. Throws an Error that
/// names it.
void saveFile(const Path &path, std::string_view bytes);

} // namespace graft
