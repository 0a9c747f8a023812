#pragma once

#include <string_view>

namespace graft {

/// The id of the group whose rows are the client's tree.
inline constexpr std::string_view clientGroup = "client";

} // namespace graft
