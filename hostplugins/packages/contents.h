#pragma once

#include "kernel/files.h"
#include "kernel/task.h"

// The files of a package that is not trusted yet. These block.
namespace graft {

/// Throws for a link that leads outside the folder, a special file, or a package past the limits.
void checkContents(const Path &folder, const Stop &stop);

/// Of the names and bytes in a folder that checkContents has passed.
std::string digestOfContents(const Path &folder, const Stop &stop);

/// Whether a staging folder, which programs are still changing, holds far more than any package may.
bool isOvergrown(const Path &folder);

} // namespace graft
