#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace graft::markdown {

/// A formula as plain Unicode, such as "x² ≤ (a + b)/2". Rows become lines. Nothing if it uses anything
/// unknown, since half a conversion could mislead.
std::optional<std::string> texAsText(std::string_view tex);

} // namespace graft::markdown
