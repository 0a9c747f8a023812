#pragma once

#include "kernel/files.h"

namespace graft {

/// The bytes of a file as UTF-8, decoded by their byte order mark. Without one, a line that is not UTF-8 is
/// read as Latin-1, and a warning names the first.
std::string decodedText(std::string_view bytes, const Path &file);

} // namespace graft
