#pragma once

#include "api/worktrees.h"
#include "kernel/task.h"

namespace graft {

/// Answers the calls of api/worktrees.h.
class WorktreeKeeper
{
public:
    static constexpr std::string_view serviceName = "worktreeKeeper";
    virtual ~WorktreeKeeper() = default;

    virtual Task<api::NewWorktree> create(api::NewWorktreeParams params, Stop stop) = 0;
    virtual Task<std::vector<api::Worktree>> list(Stop stop) = 0;
    virtual Task<> remove(api::RemoveWorktreeParams params, Stop stop) = 0;
};

/// The service to inject. It loads the keeper on first use.
class Worktrees : public WorktreeKeeper
{
public:
    static constexpr std::string_view serviceName = "worktrees";
};

} // namespace graft
