#include "host/worktrees.h"
#include "remote/remote.h"

namespace graft {
namespace {

void apply(Context ctx, Worktrees &worktrees, Remote &remote)
{
    remote.handle<api::CreateWorktree>(ctx, std::bind_front(&Worktrees::create, &worktrees));
    remote.handle<api::ListWorktrees>(
        ctx, [&worktrees](Nothing, Stop stop) { return worktrees.list(std::move(stop)); });
    remote.handle<api::RemoveWorktree>(ctx, std::bind_front(&Worktrees::remove, &worktrees));
}

GRAFT_PLUGIN("worktrees-remote", apply)

} // namespace
} // namespace graft
