#pragma once

#include "client/navigation.h"

namespace graft::markdown {

/// The file that a link's address names, such as "src/a.cpp:12" or "notes#L3". Nothing for an address with a
/// scheme other than file.
std::optional<FileLocation> linkedFile(std::string_view address);

/// Whether inline code reads as a file's path, unlike "object.member" or "and/or".
bool looksLikeFile(std::string_view code);

} // namespace graft::markdown
