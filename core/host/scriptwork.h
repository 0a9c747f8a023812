#pragma once

#include "host/scriptbridge.h"

namespace graft {

/// Answered while an agent that the script holds is in a turn, which a restart of the script would stop.
using ScriptAtWork = Bail<"scripts/at-work", std::monostate, const Script *>;

} // namespace graft
