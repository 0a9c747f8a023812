#pragma once

#include "kernel/text.h"

// Shortening a text for show. Both cut between characters.
namespace graft {

/// The first `maxBytes` at most, with one space in place of each run of white space.
inline QString startOnOneLine(std::string_view text, size_t maxBytes)
{
    return qs(firstBytes(text, maxBytes)).simplified();
}

/// The first `maxBytes` at most, and "…" if there is more.
inline std::string withEllipsis(std::string_view text, size_t maxBytes)
{
    return std::string(firstBytes(text, maxBytes)) + (text.size() > maxBytes ? "…" : "");
}

} // namespace graft
