#pragma once

#include <string>
#include <string_view>

namespace graft {

/// The first hex digits of the text's SHA-256, to name a file after it. Stored names depend on it.
std::string digestName(std::string_view text, int digits = 16);

} // namespace graft
