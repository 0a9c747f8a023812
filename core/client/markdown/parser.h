#pragma once

#include "block.h"

namespace graft::markdown {

/// A line from which parsing afresh gives the same blocks as parsing from the top, once that line is whole.
struct Restart
{
    int line = 1;
    size_t block = 0;  ///< How many blocks come before it.
    int number = 0;    ///< Of the numbered list item that starts there.
    int fenceLine = 0; ///< Of the code fence that is open there, which must be parsed first.
    bool isInTable = false;
};

/// What a parse that starts in the middle of a text must know of the part before.
struct Resumption
{
    int number = 0; ///< Replaces the number of a list that opens the text.
    /// The first block so far. If it is a table's, the text opens with a header that is only a stand-in.
    Block block;
};

struct Parsed
{
    std::vector<Block> blocks;
    std::vector<Restart> restarts;
};

/// Parses GitHub's Markdown, with formulas. Raw HTML stays text, and an image becomes a link.
Parsed parse(std::string_view text, Resumption resumption = {});

} // namespace graft::markdown
