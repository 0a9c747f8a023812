#include "host/gitlayout.h"
#include "host/paths.h"
#include "host/safegit.h"
#include "host/sessions.h"
#include "host/turnstile.h"
#include "host/workspace.h"
#include "host/worktrees.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

#include <QRegularExpression>

// Makes, lists and removes git worktrees in Graft's home. Git runs at a model's word here, in a repository
// that a model can change, so it is confined, and no hook or filter runs even in a trusted folder.
namespace graft {
namespace {

constexpr Milliseconds checkoutLimit(600'000);
constexpr size_t maxAnswerBytes = 4096;

std::string slugOf(std::string_view words)
{
    static const QRegularExpression gap("[^a-z0-9]+");
    const QStringList parts = qs(firstBytes(words, 40)).toLower().split(gap, Qt::SkipEmptyParts);
    return (parts.mid(0, 4) << qs(api::newId()).left(6)).join('-').toStdString();
}

struct Checkout
{
    Path root;
    /// The one that its worktrees share.
    Path gitFolder;
    Policy reading;
};

// Anyone can point at a repository, and its worktree would be allowed to write there. Blocks.
Checkout checkoutOf(const Path &folder, const SandboxPolicy &policies)
{
    const Path root = projectRootOf(folder);
    const auto status = statusOf(root / ".git");
    const auto gitFolder =
        status && S_ISDIR(status->st_mode) ? root / ".git" : GitFinder().find(root).outerFolder;
    if (!status || !gitFolder || root == resolvePath(expandPath("~", "/")))
        throw Error(Tr::tr("%1 is not in a git repository, so it can have no worktree."), folder);
    return {root, *gitFolder, policies.readingPolicy(folder)};
}

class GitWorktrees final : public WorktreeKeeper
{
public:
    GitWorktrees(Path home, Subprocess &subprocess, Sessions &sessions, Sandbox &sandbox,
                 SandboxPolicy &policies)
        : m_home(std::move(home))
        , m_subprocess(subprocess)
        , m_sessions(sessions)
        , m_sandbox(sandbox)
        , m_policies(policies)
    {}

    Task<api::NewWorktree> create(api::NewWorktreeParams params, Stop stop) override
    {
        const Path folder = co_await offThread([&] { return resolveWorkspace(params.cwd); });
        const Checkout checkout = co_await offThread([&] { return checkoutOf(folder, m_policies); });
        const Path &root = checkout.root;
        const SafeGit git = gitIn(root, checkout);
        if ((co_await git.run({"rev-parse", "--revs-only", "HEAD"}, maxAnswerBytes, stop)).empty())
            throw Error(Tr::tr("%1 has no commit yet, so it can have no worktree."), root);

        const std::string slug = slugOf(params.purpose);
        const std::string branch = "graft/" + slug;
        const Path path = co_await offThread([&] {
            Path made = worktreesIn(m_home) / slug;
            makeResolvedFolder(made);
            create_symlink(originOf(root, m_home).value_or(root), originLinkOf(made));
            return made;
        });
        std::exception_ptr failure;
        try {
            co_await checkOut(checkout, path, branch, stop);
            const Path cwd = folder == root ? path : path / folder.lexically_relative(root);
            co_await offThread([&] { makeResolvedFolder(cwd); });
            co_return api::NewWorktree{cwd, branch};
        } catch (...) {
            failure = std::current_exception();
        }
        co_await discard({path, root, branch});
        std::rethrow_exception(failure);
    }

    Task<std::vector<api::Worktree>> list(Stop stop) override
    {
        std::vector<api::Worktree> worktrees = co_await offThread([this] { return findAll(); });
        for (api::Worktree &worktree : worktrees)
            worktree = co_await inspect(worktree, stop);
        co_return worktrees;
    }

    Task<> remove(api::RemoveWorktreeParams params, Stop stop) override
    {
        const auto all = co_await offThread([this] { return findAll(); });
        const auto found = std::ranges::find(all, params.path, &api::Worktree::path);
        if (found == all.end())
            throw Error(Tr::tr("%1 is not a worktree that Graft made."), params.path);
        for (const api::SessionInfo &session : co_await m_sessions.list()) {
            if (session.activity != api::Activity::Idle && isWithin(session.cwd, found->path))
                throw Error(Tr::tr("“%1” is at work in this worktree. Stop it first."), session.title);
        }
        const api::Worktree worktree = co_await inspect(*found, stop);
        if (worktree.holdsWork && !params.discardsWork)
            throw Error(Tr::tr("The worktree may hold work that is not committed, so it was kept."));
        co_await discard(worktree);
    }

private:
    // It may write the repository's own folder, and a worktree if one is given.
    SafeGit gitIn(const Path &folder, const Checkout &checkout,
                  const std::optional<Path> &worktree = {}) const
    {
        SafeGit git(m_subprocess, folder, checkoutLimit);
        std::vector writable{checkout.gitFolder};
        if (worktree)
            writable.push_back(*worktree);
        git.confine(m_sandbox, checkout.reading, writable);
        return git;
    }

    Task<> checkOut(Checkout checkout, Path path, std::string branch, Stop stop)
    {
        {
            const Turnstile::Pass pass = co_await m_changing.enter({}, stop);
            const SafeGit git = gitIn(checkout.root, checkout, path);
            co_await git.run({"worktree", "add", "--no-checkout", "--no-track", "-b", branch, path, "HEAD"},
                             maxAnswerBytes, stop);
        }
        // A conditional include can give the new worktree filters that its origin does not have.
        SafeGit inside = gitIn(path, checkout, path);
        co_await inside.disarmFilters(stop);
        co_await inside.run({"--work-tree=.", "reset", "--quiet", "--hard", "--no-recurse-submodules"},
                            maxAnswerBytes, stop);
    }

    std::vector<api::Worktree> findAll() const
    {
        std::vector<api::Worktree> worktrees;
        for (const Path &entry : entriesIn(worktreesIn(m_home))) {
            if (const auto origin = originOf(entry, m_home))
                worktrees.push_back({entry, *origin});
        }
        return worktrees;
    }

    Task<api::Worktree> inspect(api::Worktree worktree, Stop stop) const
    {
        worktree.holdsWork = true;
        try {
            SafeGit git(m_subprocess, worktree.path);
            worktree.branch =
                trimmed(co_await git.run({"symbolic-ref", "--short", "HEAD"}, maxAnswerBytes, stop));
            co_await git.disarmFilters(stop);
            const std::string changes =
                co_await git.run({"--work-tree=.", "status", "--porcelain", "--untracked-files=normal",
                                  "--ignore-submodules=dirty"},
                                 maxAnswerBytes, stop);
            worktree.holdsWork = !changes.empty() || statusOf(Path(worktree.path) / ".gitmodules");
        } catch (const Error &) {
            // What git cannot vouch for is kept.
        }
        co_return worktree;
    }

    // It takes no Stop, since half a worktree is of no use. The files go first, or git would look at them,
    // which runs their filters.
    Task<> discard(api::Worktree worktree)
    {
        const Turnstile::Pass pass = co_await m_changing.enter({}, {});
        co_await offThread([&] {
            std::error_code error;
            if (remove_all(Path(worktree.path), error); error)
                throw Error(Tr::tr("cannot remove %1: %2"), worktree.path, error.message());
            std::filesystem::remove(originLinkOf(worktree.path), error);
        });
        try {
            const SafeGit git = gitIn(
                worktree.origin, co_await offThread([&] { return checkoutOf(worktree.origin, m_policies); }));
            co_await git.run({"worktree", "remove", "--force", worktree.path}, maxAnswerBytes, {});
            if (worktree.branch && worktree.branch->starts_with("graft/"))
                co_await git.run({"branch", "--delete", *worktree.branch}, maxAnswerBytes, {});
        } catch (const Error &) {
            // The branch has commits of its own, or the repository has gone.
        }
    }

    Path m_home;
    Subprocess &m_subprocess;
    Sessions &m_sessions;
    Sandbox &m_sandbox;
    SandboxPolicy &m_policies;
    /// Git fails on a worktree that another git has half made.
    Turnstile m_changing;
};

void apply(Context ctx, Launch &launch, Subprocess &subprocess, Sessions &sessions, Sandbox &sandbox,
           SandboxPolicy &policies)
{
    ctx.provide<WorktreeKeeper>(ctx.make<GitWorktrees>(launch.home, subprocess, sessions, sandbox, policies));
}

GRAFT_PLUGIN("worktree-keeper", apply)

} // namespace
} // namespace graft
