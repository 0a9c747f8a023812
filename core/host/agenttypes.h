#pragma once

#include "host/toolfilter.h"
#include "kernel/registry.h"

namespace graft {

/// What the tool `subagent` offers as `subagent_type`: names of providers of sub-agents, each with a line on
/// when to use it.
class AgentTypes : public Registry<std::string>
{
public:
    static constexpr std::string_view serviceName = "agentTypes";
    using Registry::Registry;
};

/// In the log of a sub-agent, from its provider. It holds for all of its runs, whatever becomes of that.
struct SubagentRole
{
    static constexpr std::string_view type = "subagent/role";

    /// In place of the persona.
    std::string prompt;
    /// Of those that its parent has.
    ToolFilter tools;
    /// It does not follow its parent's model.
    bool hasOwnModel = false;
    /// Its `subagent_type`.
    std::string name;
};

} // namespace graft
