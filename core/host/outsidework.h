#pragma once

#include "host/tools.h"

namespace graft {

/// Around a part of a turn in which a program changes files with no tool of Graft's. The call only names that
/// part and its agent, and the result is empty.
using OutsideWork = Waterfall<"agent/outside-work", ToolResult, ToolCallPtr>;

} // namespace graft
