#include "formats.h"
#include "host/diff.h"
#include "host/paths.h"
#include "host/safegit.h"
#include "host/secrets.h"
#include "host/workspace.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

#include <fcntl.h>

namespace graft::git {
namespace {

constexpr size_t maxListBytes = 8 << 20;

// Unlike `git diff`, this never refreshes the index. A submodule's own git would read its own config.
std::vector<std::string> diffIndex(std::initializer_list<std::string> more)
{
    std::vector<std::string> arguments{"diff-index",   "--no-ext-diff",     "--no-textconv",
                                       "--no-renames", "--submodule=short", "--ignore-submodules=dirty",
                                       "--relative"};
    arguments.insert(arguments.end(), more);
    return arguments;
}

api::ChangeDetail detailOfNewFile(const Path &path)
{
    const auto status = statusOf(path);
    const Descriptor file =
        status && S_ISREG(status->st_mode) ? openResolved(path, O_RDONLY | O_NONBLOCK) : Descriptor();
    if (!file)
        return {.notes = {fill(Tr::tr("This is not a file that can be read."))}};
    const std::string content = readAt(file, 0, maxViewedDiffBytes + 1);
    if (auto diff = diffOfFiles("", content, maxViewedDiffBytes))
        return {std::move(*diff)};
    return {.notes = {fill(Tr::tr("This is a binary file."))}};
}

struct Repositories
{
    Task<api::GitStatus> status(api::GitParams params, Stop stop) const
    {
        const Path folder = co_await offThread([&] { return resolveWorkspace(params.cwd); });
        const Path root = co_await offThread([&] { return projectRootOf(folder); });
        if (!co_await offThread([&] { return statusOf(root / ".git").has_value(); }))
            co_return {};
        SafeGit git(subprocess, folder);
        co_await git.disarmFilters(stop);
        const std::string listing =
            co_await git.run({"status", "--porcelain=v2", "-z", "--branch", "--no-renames",
                              "--untracked-files=all", "--ignore-submodules=dirty", "--", "."},
                             maxListBytes, stop);
        api::GitStatus status = co_await offThread([&] {
            return parseStatus(listing,
                               folder == root ? "" : (folder.lexically_relative(root) / "").string());
        });
        if (!status.commit.empty() && status.files.count > 0)
            addCounts(status.files, co_await git.run(diffIndex({"--numstat", "-z", status.commit, "--"}),
                                                     maxListBytes, stop));
        co_return status;
    }

    Task<api::ChangeDetail> describe(api::GitChangeParams params, Stop stop) const
    {
        const Path folder = co_await offThread([&] { return resolveWorkspace(params.cwd); });
        const std::string path = api::pathOf(params.key);
        if (path.contains('\0') || !isWithin((folder / path).lexically_normal(), folder))
            throw Error(Tr::tr("%1 is not in the workspace."), path);
        SafeGit git(subprocess, folder);
        co_await git.disarmFilters(stop);
        const std::string head = co_await git.run({"rev-parse", "--revs-only", "HEAD"}, maxListBytes, stop);
        std::string patch;
        if (!head.empty())
            patch = co_await git.run(diffIndex({"--patch", "HEAD", "--", path}), maxViewedDiffBytes, stop);
        api::ChangeDetail detail = co_await offThread(
            [&] { return patch.empty() ? detailOfNewFile(folder / path) : parsePatch(patch); });
        detail.diff.path = path;
        detail.diff.truncated |= patch.size() > maxViewedDiffBytes;
        co_return withoutSecrets(ctx, detail);
    }

    Context ctx;
    Subprocess &subprocess;
};

void apply(Context ctx, Subprocess &subprocess, Remote &remote)
{
    const auto &repositories = ctx.make<Repositories>(ctx, subprocess);
    remote.handle<api::ReadGitStatus>(ctx, std::bind_front(&Repositories::status, &repositories));
    remote.handle<api::DescribeGitChange>(ctx, std::bind_front(&Repositories::describe, &repositories));
}

GRAFT_PLUGIN("git-status", apply)

} // namespace
} // namespace graft::git
