#pragma once

#include "host/tools.h"

namespace graft::hooks {

/// Whether a call fits a hook's `if`, which is one of Claude Code's permission rules.
bool fitsCondition(const std::string &rule, const ToolCall &call);

} // namespace graft::hooks
