#include "host/worktrees.h"

#include "loader/ondemand.h"

namespace graft {
namespace {

class DeferredWorktrees final : public Worktrees
{
public:
    explicit DeferredWorktrees(Context ctx)
        : m_keeper(std::move(ctx), "worktree-keeper")
    {}

    Task<api::NewWorktree> create(api::NewWorktreeParams params, Stop stop) override
    {
        return m_keeper.call(&WorktreeKeeper::create, stop, std::move(params));
    }
    Task<std::vector<api::Worktree>> list(Stop stop) override
    {
        return m_keeper.call(&WorktreeKeeper::list, stop);
    }
    Task<> remove(api::RemoveWorktreeParams params, Stop stop) override
    {
        return m_keeper.call(&WorktreeKeeper::remove, stop, std::move(params));
    }

private:
    OnDemand<WorktreeKeeper> m_keeper;
};

void apply(Context ctx)
{
    ctx.provide<Worktrees>(ctx.make<DeferredWorktrees>(ctx));
}

GRAFT_PLUGIN("worktrees", apply)

} // namespace
} // namespace graft
