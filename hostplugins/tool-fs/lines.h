#pragma once

#include "host/fs.h"

namespace graft {

struct Excerpt
{
    /// For the model: numbered lines, and how to go on.
    std::string text;
    int64_t lineCount = 0;
    /// Absent for a file too large to change, which is not read to its end.
    std::optional<FileVersion> version;
};

/// Up to `limit` lines from line `first`, in bounded size and memory. A binary file is described. Blocks.
Excerpt excerptOf(const OpenFile &file, int64_t first, int64_t limit, const Stop &stop);
/// The same for code, which gets the lines whole and unnumbered. Throws for a file that is binary or too
/// large.
Excerpt plainLinesOf(const OpenFile &file, int64_t first, int64_t limit);

} // namespace graft
