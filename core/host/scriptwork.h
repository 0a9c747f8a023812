#pragma once

#include "host/scriptbridge.h"

namespace graft {

/// Answered while an agent that the script holds is in a turn, which a restart of the script would stop.
using ScriptAtWork = Bail<"scripts/at-work", std::monostate, const Script *>;

/// The first event of a session that a script made. Its folder is a workspace for that package alone.
struct ScriptSession
{
    static constexpr std::string_view type = "plugin/session";
    std::string package;
};

} // namespace graft
