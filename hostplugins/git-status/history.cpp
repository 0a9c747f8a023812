#include "remote/remote.h"
#include "repository.h"

#include <set>

// Commits and branches.
namespace graft::git {
namespace {

constexpr size_t commitsPerPage = 100;
constexpr size_t maxSubjectBytes = 300;
constexpr size_t maxMessageBytes = 16 << 10;

int64_t millisecondsOf(std::string_view seconds)
{
    constexpr int64_t latest = INT64_MAX / 1000;
    return std::clamp<int64_t>(QByteArrayView(seconds).toLongLong(), 0, latest) * 1000;
}

Task<api::GitLogPage> readLog(Context ctx, api::GitLogParams params, Stop stop)
{
    const Repository repository = co_await Repository::open(ctx, params.cwd, stop);
    const std::string output =
        co_await repository.log("%H%x00%s%x00%an%x00%at", params.tip, params.skip, commitsPerPage + 1, stop);
    const auto fields = recordsIn(output, '\0');
    api::GitLogPage page;
    for (size_t at = 0; at + 3 < fields.size(); at += 4) {
        page.commits.push_back({std::string(fields[at]),
                                std::string(firstBytes(fields[at + 1], maxSubjectBytes)),
                                std::string(fields[at + 2]), millisecondsOf(fields[at + 3])});
    }
    page.hasMore = page.commits.size() > commitsPerPage;
    if (page.hasMore)
        page.commits.pop_back();
    co_return page;
}

Task<api::GitCommitDetail> describeCommit(Context ctx, api::GitCommitRef params, Stop stop)
{
    const Repository repository = co_await Repository::open(ctx, params.cwd, stop);
    const api::GitChange change{.commit = params.commit};
    const std::string message = co_await repository.log("%B", params.commit, 0, 1, stop);
    const std::string raw = co_await repository.diff(change, {"--raw", "-z"}, stop);
    const std::string counts = co_await repository.diff(change, {"--numstat", "-z"}, stop);
    co_return co_await offThread([&] {
        api::GitCommitDetail detail{
            std::string(trimmed(firstBytes(message.substr(0, message.find('\0')), maxMessageBytes))),
            repository.filesOf(parseRaw(raw))};
        addCounts(detail.files, counts);
        return detail;
    });
}

Task<std::vector<api::GitBranch>> listBranches(Context ctx, api::GitParams params, Stop stop)
{
    const Repository repository = co_await Repository::open(ctx, params.cwd, stop);
    std::vector<api::GitBranch> branches;
    std::set<std::string, std::less<>> followed;
    for (const std::string folder : {"refs/heads/", "refs/remotes/"}) {
        const Arguments arguments{
            "for-each-ref", "--sort=-committerdate",
            "--format=%(refname)%00%(symref)%00%(upstream)%00%(committerdate:unix)%00%(subject)%00", folder};
        const std::string output = co_await repository.read(arguments, stop);
        for (const std::string_view line : recordsIn(output, '\n')) {
            const auto fields = recordsIn(line, '\0');
            if (fields.size() < 5 || !fields[1].empty() || followed.contains(fields[0]))
                continue;
            if (fields[2].starts_with("refs/remotes/"))
                followed.emplace(fields[2]);
            branches.push_back(
                {api::keyOf(std::string(fields[0])), std::string(fields[0].substr(folder.size())),
                 std::string(firstBytes(fields[4], maxSubjectBytes)), millisecondsOf(fields[3])});
        }
    }
    co_return branches;
}

} // namespace

void serveHistory(const Context &ctx, Remote &remote)
{
    remote.handle<api::ReadGitLog>(ctx, std::bind_front(readLog, ctx));
    remote.handle<api::DescribeGitCommit>(ctx, std::bind_front(describeCommit, ctx));
    remote.handle<api::ListGitBranches>(ctx, std::bind_front(listBranches, ctx));
}

} // namespace graft::git
