#pragma once

#include <string_view>

namespace graft::markdown {

/// Whether the parser's time or memory would be out of all proportion to the text. cmark-gfm takes the square
/// of several patterns, and cannot be stopped once it runs.
bool isTooCostly(std::string_view text);

} // namespace graft::markdown
