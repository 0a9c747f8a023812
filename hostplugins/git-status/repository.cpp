#include "repository.h"

#include "host/diff.h"
#include "host/paths.h"
#include "host/trust.h"
#include "host/workspace.h"
#include "links.h"

namespace graft::git {
namespace {

// A hook may run a whole test suite.
constexpr Milliseconds writingLimit(30 * 60'000);

} // namespace

Repository::Repository(Context ctx, Path top, Path folder)
    : root(std::move(top))
    , m_ctx(std::move(ctx))
    , m_folder(std::move(folder))
    , m_safe(m_ctx.get<Subprocess>(), root)
{}

Task<std::optional<Repository>> Repository::find(Context ctx, std::string cwd, Stop stop)
{
    const Path folder = co_await offThread([&] { return resolveWorkspace(cwd); });
    const Path root = co_await offThread([&] { return projectRootOf(folder); });
    if (!co_await offThread([&] { return statusOf(root / ".git").has_value(); }))
        co_return std::nullopt;
    Repository repository(ctx, root, folder);
    const std::string places =
        co_await repository.read({"rev-parse", "--show-toplevel", "--absolute-git-dir"}, stop);
    // With core.worktree, a switch could write anywhere.
    if (!places.starts_with(root.string() + '\n'))
        throw Error(Tr::tr("The repository of %1 keeps its files in another folder."), root);
    repository.gitFolder = trimmed(std::string_view(places).substr(root.string().size()));
    repository.waitsForTrust = !(co_await ctx.get<Trust>().gitEnvironment(folder)).empty();
    if (repository.waitsForTrust)
        co_await repository.m_safe.disarmFilters(stop);
    co_return std::optional(std::move(repository));
}

Task<Repository> Repository::open(Context ctx, std::string cwd, Stop stop)
{
    auto found = co_await find(ctx, cwd, stop);
    if (!found)
        throw Error(Tr::tr("%1 is not in a git repository."), cwd);
    co_return std::move(*found);
}

Task<> Repository::hidePrivatePaths()
{
    const SandboxPolicy &policies = m_ctx.get<SandboxPolicy>();
    Policy reading = co_await offThread([&] { return policies.readingPolicy(m_folder); });
    m_safe.confine(m_ctx.get<Sandbox>(), std::move(reading));
}

Task<std::string> Repository::read(Arguments arguments, Stop stop, size_t maxBytes) const
{
    return m_safe.run(std::move(arguments), maxBytes, std::move(stop));
}

Task<> Repository::write(Arguments arguments, std::string input, Stop stop) const
{
    if (waitsForTrust)
        throw Error(Tr::tr("This repository has hooks or helpers of its own. Trust the folder first."));
    co_await offThread([this, &policies = m_ctx.get<SandboxPolicy>()] {
        // A `.git` file can point anywhere.
        if (gitFolder != root / ".git"
            && policies.readingPolicy(m_folder).isProtected(gitFolder, Access::Read))
            throw Error(Tr::tr("%1 is a link to a private file"), root / ".git");
        refuseLinksInGitFolder(gitFolder);
    });
    // Housekeeping in the background would be ended with the command.
    arguments.insert(arguments.begin(), {"-c", "maintenance.auto=false", "-c", "gc.auto=0"});
    const GitCommand command{arguments, root, {}, std::move(input), maxListBytes, writingLimit};
    co_await runGit(&m_ctx.get<Subprocess>(), command, stop);
}

Task<std::string> Repository::diff(api::GitChange change, Arguments format, Stop stop, size_t maxBytes) const
{
    // Unlike a plain `git diff`, none of these refreshes the index.
    Arguments arguments = change.commit                           ? Arguments{"diff-tree",
                                                    "-r",
                                                    "--root",
                                                    "--no-commit-id",
                                                    "--diff-merges=first-parent",
                                                    checkedCommit(*change.commit)}
                          : change.group == api::GitGroup::Staged ? Arguments{"diff", "--cached"}
                                                                  : Arguments{"diff-files", "--ours"};
    // A submodule's own git would read its own config.
    arguments.insert(arguments.end(), {"--no-ext-diff", "--no-textconv", "--no-renames", "--no-color",
                                       "--no-abbrev", "--src-prefix=a/", "--dst-prefix=b/",
                                       "--submodule=short", "--ignore-submodules=dirty"});
    arguments.insert(arguments.end(), format.begin(), format.end());
    arguments.emplace_back("--");
    if (!change.key.empty())
        arguments.push_back(checkedPath(change.key));
    return read(std::move(arguments), std::move(stop), maxBytes);
}

Task<std::string> Repository::patchOf(api::GitChange change, Stop stop) const
{
    return diff(std::move(change), {"--patch", "--unified=3"}, std::move(stop), maxViewedDiffBytes);
}

Task<std::vector<Entry>> Repository::indexEntries(Stop stop) const
{
    const std::string raw = co_await diff({.group = api::GitGroup::Staged}, {"--raw", "-z"}, stop);
    co_return co_await offThread([&] { return parseRaw(raw); });
}

Task<std::vector<Entry>> Repository::workEntries(api::GitStatus *status, Stop stop) const
{
    const Arguments arguments{"status",
                              "--porcelain=v2",
                              "-z",
                              "--branch",
                              "--no-renames",
                              "--untracked-files=all",
                              "--ignore-submodules=dirty",
                              "--",
                              m_folder.lexically_relative(root)};
    const std::string listing = co_await read(arguments, stop);
    if (listing.size() > maxListBytes)
        throw Error(Tr::tr("Too many files have changed to list them."));
    co_return co_await offThread([&] { return parseStatus(listing, *status); });
}

Task<std::string> Repository::log(const std::string &format, const std::string &tip, int skip, size_t count,
                                  Stop stop) const
{
    // Showing signatures would run the program that the repository names for them.
    return read({"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=" + format,
                 fill("--skip=%1", skip), fill("--max-count=%1", count), checkedCommit(tip), "--"},
                std::move(stop));
}

Task<std::string> Repository::headCommit(Stop stop) const
{
    co_return std::string(trimmed(co_await read({"rev-parse", "--revs-only", "HEAD"}, stop)));
}

std::string Repository::pathFromWorkspace(const std::string &path) const
{
    return m_folder == root ? path : (root / path).lexically_relative(m_folder).string();
}

api::ChangedFiles Repository::filesOf(const std::vector<Entry> &entries) const
{
    using enum api::ChangeKind;
    api::ChangedFiles files{.count = int(entries.size())};
    for (const Entry &entry : entries) {
        if (files.listed.size() == api::maxListedChanges)
            break;
        files.listed.push_back({api::keyOf(entry.path), pathFromWorkspace(entry.path),
                                entry.mark == 'D'                        ? Deleted
                                : entry.mark == 'A' || entry.mark == '?' ? Created
                                                                         : Modified});
    }
    return files;
}

std::vector<Entry> entriesOf(api::GitGroup group, std::vector<Entry> entries)
{
    const bool wantsOdd = group == api::GitGroup::Conflicted || group == api::GitGroup::Untracked;
    std::erase_if(entries,
                  [&](const Entry &entry) { return (entry.mark == 'U' || entry.mark == '?') != wantsOdd; });
    return entries;
}

std::string checkedCommit(std::string id)
{
    if (id.empty() || id.find_first_not_of("0123456789abcdef") != std::string::npos)
        throw Error(Tr::tr("%1 is not the id of a commit."), id);
    return id;
}

std::string checkedPath(const std::string &key)
{
    std::string path = api::pathOf(key);
    const Path parts = path;
    if (path.contains('\0') || parts.is_absolute() || std::ranges::count(parts, Path("..")) > 0)
        throw Error(Tr::tr("%1 is not in the repository."), path);
    return path;
}

} // namespace graft::git
