#pragma once

#include "api/context.h"
#include "host/agents.h"

namespace graft {

/// Makes room in a session's context.
class Compaction
{
public:
    static constexpr std::string_view serviceName = "compaction";
    virtual ~Compaction() = default;

    /// Replaces the older part of an agent's history with a summary that dwells on `focus`. Call it between
    /// turns. Returns what it logged, or nothing if there is too little to shorten. A stop changes nothing.
    virtual Task<std::optional<api::CompactionEnd>> compact(AgentPtr agent, std::string focus, Stop stop) = 0;
};

} // namespace graft
