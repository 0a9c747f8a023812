#include "formats.h"
#include "host/diff.h"
#include "host/paths.h"
#include "host/secrets.h"
#include "host/subprocess.h"
#include "host/workspace.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

#include <fcntl.h>

namespace graft::git {
namespace {

constexpr Milliseconds timeLimit(30'000);
constexpr size_t maxListBytes = 8 << 20;
constexpr size_t maxComplaintBytes = 1000;

/// Git in one folder, with every way closed by which the commands used here could start another program.
class Git
{
public:
    Git(Subprocess &subprocess, Path folder)
        : m_subprocess(subprocess)
        , m_folder(std::move(folder))
    {
        set("core.fsmonitor", "false");
        set("core.hooksPath", "/dev/null");
    }

    /// Comes first. Filters have no common switch, so each is emptied by its name.
    Task<> disarmFilters(Stop stop)
    {
        const std::string names = co_await run({"config", "--list", "--name-only", "-z"}, maxListBytes, stop);
        if (names.size() > maxListBytes)
            throw Error(Tr::tr("The repository's config is too large."));
        for (const std::string_view name : recordsIn(names, '\0')) {
            if (name.starts_with("filter."))
                set(name, "");
        }
    }

    /// Returns more than `maxBytes` only if the rest was cut off.
    Task<std::string> run(std::vector<std::string> arguments, size_t maxBytes, Stop stop) const
    {
        arguments.insert(arguments.begin(), "git");
        const Timeout limit(timeLimit, stop);
        try {
            const ProcessPtr process = co_await m_subprocess.spawn(
                {.arguments = arguments, .cwd = m_folder, .environment = m_environment, .pipesErrors = true},
                limit.stop());
            co_return co_await outputOf(process, maxBytes, limit.stop());
        } catch (const Cancelled &) {
            if (limit.hasExpired())
                throw Error(Tr::tr("Git took too long."));
            throw;
        }
    }

private:
    static Task<std::string> outputOf(ProcessPtr process, size_t maxBytes, Stop stop)
    {
        std::string output;
        std::string complaint;
        const std::function takeOutput = [&](std::string_view more) {
            if (output.size() <= maxBytes && output.append(more).size() > maxBytes)
                process->terminate();
            return true;
        };
        const std::function takeComplaint = [&](std::string_view more) {
            complaint = lastBytes(complaint.append(more), maxComplaintBytes);
            return true;
        };
        std::vector<Task<>> reading;
        reading.push_back(readPipe(process->output.number(), takeOutput, stop));
        reading.push_back(readPipe(process->errors.number(), takeComplaint, stop));
        for (const std::exception_ptr &failure : co_await allSettled(std::move(reading)))
            std::rethrow_exception(failure);
        if ((co_await process->exited(stop)).code != 0 && output.size() <= maxBytes)
            throw Error(Tr::tr("Git failed: %1"), trimmed(complaint));
        co_return output;
    }

    void set(std::string_view key, std::string_view value)
    {
        m_environment[fill("GIT_CONFIG_KEY_%1", m_settings)] = key;
        m_environment[fill("GIT_CONFIG_VALUE_%1", m_settings)] = value;
        m_environment["GIT_CONFIG_COUNT"] = std::to_string(++m_settings);
    }

    Subprocess &m_subprocess;
    Path m_folder;
    // With no protocol allowed, a partial clone cannot fetch what it lacks.
    Environment m_environment{
        {"GIT_OPTIONAL_LOCKS", "0"}, {"GIT_ALLOW_PROTOCOL", ""}, {"GIT_LITERAL_PATHSPECS", "1"}};
    int m_settings = 0;
};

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
        Git git(subprocess, folder);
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
        Git git(subprocess, folder);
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
