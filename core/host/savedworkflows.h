#pragma once

#include "host/commands.h"

namespace graft {

/// The workflows in files, as commands.
class SavedWorkflows
{
public:
    static constexpr std::string_view serviceName = "savedWorkflows";
    virtual ~SavedWorkflows() = default;

    /// A CommandSource. There are none for a scope without sub-agents.
    virtual Task<std::vector<Command>> commands(Path cwd, ScopePtr scope, Stop stop) = 0;
};

} // namespace graft
