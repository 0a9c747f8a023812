#pragma once

#include "api/tools.h"

namespace graft {

/// Bounded in time and size. It is always a true diff, though for large and very different texts not the
/// shortest. The counts are of all of it, also when hunks beyond `maxBytes` are left out.
api::FileDiff diffOf(std::string_view before, std::string_view after, size_t maxBytes = 128 << 10);

/// The size up to which a diff is sent to a view of its own.
inline constexpr size_t maxViewedDiffBytes = 2 << 20;

/// For an approval: no line is cut, so only a diff over maxViewedDiffBytes is truncated.
api::FileDiff wholeDiffOf(std::string_view before, std::string_view after);

/// Of two files' bytes, in whatever encoding. Nothing if either is binary.
std::optional<api::FileDiff> diffOfFiles(std::string_view before, std::string_view after, size_t maxBytes);

} // namespace graft
