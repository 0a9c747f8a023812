#include "host/diff.h"
#include "host/paths.h"
#include "host/secrets.h"
#include "kernel/digest.h"
#include "remote/remote.h"
#include "repository.h"

#include <fcntl.h>

// What is uncommitted, and the diff of one file.
namespace graft::git {
namespace {

constexpr size_t maxPreparedBytes = 64 << 10;

Task<> readOperation(const Repository *repository, api::GitStatus *status, Stop stop)
{
    using enum api::GitOperation;
    const Path &folder = repository->gitFolder;
    const auto has = [&](const char *name) { return statusOf(folder / name).has_value(); };
    // With reftable, these two are references in its tables and not files.
    if (co_await offThread([&] { return has("reftable"); })) {
        for (const bool isRevert : {true, false}) {
            const Arguments arguments{"rev-parse", "--revs-only",
                                      isRevert ? "REVERT_HEAD" : "CHERRY_PICK_HEAD"};
            if (!(co_await repository->read(arguments, stop)).empty())
                status->operation = isRevert ? Revert : CherryPick;
        }
    }
    co_await offThread([&] {
        for (const auto &[name, operation] : {std::pair{"REVERT_HEAD", Revert},
                                              {"CHERRY_PICK_HEAD", CherryPick},
                                              {"MERGE_HEAD", Merge},
                                              {"rebase-merge", Rebase},
                                              {"rebase-apply", Rebase}}) {
            if (has(name))
                status->operation = operation;
        }
    });
}

Task<std::string> preparedMessageOf(const Repository *repository, Stop stop)
{
    std::string text;
    co_await offThread([&] {
        for (const char *name : {"SQUASH_MSG", "MERGE_MSG"}) {
            // A link could lead to any file of the user's.
            if (const Descriptor file = openResolved(repository->gitFolder / name, O_RDONLY | O_NONBLOCK))
                text += readAt(file, 0, maxPreparedBytes);
        }
    });
    if (text.empty())
        co_return {};
    const Arguments arguments{"config", "--default=#", "--get", "core.commentChar"};
    const std::string mark(trimmed(co_await repository->read(arguments, stop)));
    std::string message;
    for (const std::string_view line : recordsIn(text, '\n')) {
        if (!line.starts_with(mark == "auto" ? "#" : mark))
            message.append(line) += '\n';
    }
    co_return std::string(trimmed(message));
}

Task<api::GitStatus> readStatus(Context ctx, api::GitParams params, Stop stop)
{
    using enum api::GitGroup;
    const auto repository = co_await Repository::find(ctx, params.cwd, stop);
    if (!repository)
        co_return {};
    api::GitStatus status{.head = {.isRepository = true}, .waitsForTrust = repository->waitsForTrust};
    const std::vector<Entry> work = co_await repository->workEntries(&status, stop);
    const std::vector<Entry> index = co_await repository->indexEntries(stop);
    co_await offThread([&] {
        status.files = {
            repository->filesOf(entriesOf(Conflicted, index)), repository->filesOf(entriesOf(Staged, index)),
            repository->filesOf(entriesOf(Unstaged, work)), repository->filesOf(entriesOf(Untracked, work))};
    });
    co_await readOperation(&*repository, &status, stop);
    status.preparedMessage = co_await preparedMessageOf(&*repository, stop);
    for (const api::GitGroup group : {Staged, Unstaged}) {
        api::ChangedFiles &files = group == Staged ? status.files.staged : status.files.unstaged;
        if (files.count == 0)
            continue;
        const std::string counts = co_await repository->diff({.group = group}, {"--numstat", "-z"}, stop);
        co_await offThread([&] { addCounts(files, counts); });
    }
    co_return status;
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

Task<api::GitDiff> describeChange(Context ctx, api::GitChange change, Stop stop)
{
    using enum api::GitGroup;
    const Repository repository = co_await Repository::open(ctx, change.cwd, stop);
    const std::string path = checkedPath(change.key);
    const std::string patch = co_await repository.patchOf(change, stop);
    const bool isCut = patch.size() > maxViewedDiffBytes;
    const bool isOfIndex = !change.commit && (change.group == Staged || change.group == Unstaged);
    api::GitDiff result = co_await offThread([&] {
        api::GitDiff made{parsePatch(patch)};
        if (!change.commit && !isOfIndex && made.detail.diff.hunks.empty())
            made.detail = detailOfNewFile(repository.root / path);
        if (isOfIndex && !isCut && !repository.waitsForTrust) {
            for (const std::string &hunk : hunkPatchesOf(patch, change.group == Staged))
                made.hunkIds.push_back(digestName(hunk));
        }
        return made;
    });
    result.detail.diff.path = repository.pathFromWorkspace(path);
    result.detail.diff.truncated |= isCut;
    result.detail = withoutSecrets(ctx, result.detail);
    co_return result;
}

} // namespace

void serveStatus(const Context &ctx, Remote &remote)
{
    remote.handle<api::ReadGitStatus>(ctx, std::bind_front(readStatus, ctx));
    remote.handle<api::DescribeGitChange>(ctx, std::bind_front(describeChange, ctx));
}

} // namespace graft::git
