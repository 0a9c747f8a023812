#include "host/turnstile.h"
#include "kernel/digest.h"
#include "remote/remote.h"
#include "repository.h"

// Staging, committing and switching.
namespace graft::git {
namespace {

// The hunk is cut from the diff as it is now, so a masked secret or a stale view is never written.
Task<> moveHunk(const Repository *repository, api::GitMove move, Stop stop)
{
    const bool isStaged = move.group == api::GitGroup::Staged;
    const api::GitChange change{.key = move.key.value_or(""), .group = move.group};
    for (const std::string &hunk : hunkPatchesOf(co_await repository->patchOf(change, stop), isStaged)) {
        if (digestName(hunk) != move.hunkId)
            continue;
        Arguments arguments{"apply", "--cached", "--whitespace=nowarn"};
        if (isStaged)
            arguments.emplace_back("--reverse");
        co_return co_await repository->write(arguments, hunk, stop);
    }
    throw Error(Tr::tr("The file has changed since that hunk was shown."));
}

// Unlike `add` and `reset`, update-index takes names and no patterns, and any number in linear time.
Task<> moveChanges(const Repository *repository, api::GitMove move, Stop stop)
{
    using enum api::GitGroup;
    if (move.hunkId)
        co_return co_await moveHunk(repository, move, stop);
    api::GitStatus ignored;
    std::vector<Entry> entries;
    if (move.group == Staged || move.group == Conflicted)
        entries = co_await repository->indexEntries(stop);
    else
        entries = co_await repository->workEntries(&ignored, stop);
    const std::optional<std::string> only = move.key.transform(checkedPath);
    std::string input;
    for (Entry &entry : entriesOf(move.group, std::move(entries))) {
        if (only && entry.path != only)
            continue;
        // A repository within this one is listed as a folder.
        if (entry.path.ends_with('/'))
            entry.path.pop_back();
        input += (move.group == Staged ? entry.before + '\t' : "") + entry.path + '\0';
    }
    const Arguments arguments =
        move.group == Staged ? Arguments{"update-index", "-z", "--index-info"}
                             : Arguments{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"};
    if (!input.empty())
        co_await repository->write(arguments, input, stop);
}

Task<> commit(const Repository *repository, const api::GitCommitParams &params, Stop stop)
{
    if (trimmed(params.message).empty())
        throw Error(Tr::tr("A commit needs a message."));
    return repository->write({"commit", "--quiet", "--cleanup=whitespace", "--file=-"}, params.message,
                             std::move(stop));
}

// Git would read these as other branches than the one of that name.
std::string checkedBranch(std::string name)
{
    if (name == "-" || name == "@" || name.contains("@{") || name.contains('\0'))
        throw Error(Tr::tr("%1 cannot be the name of a branch."), name);
    return name;
}

Task<> switchBranch(const Repository *repository, const api::GitSwitch &params, Stop stop)
{
    constexpr std::string_view local = "refs/heads/";
    const std::string ref = api::pathOf(params.key);
    const bool isLocal = ref.starts_with(local);
    // By default git overwrites ignored files, such as a .env that the other branch tracks.
    return repository->write({"switch", "--quiet", "--no-overwrite-ignore",
                              isLocal ? "--no-guess" : "--track", "--",
                              checkedBranch(ref.substr(isLocal ? local.size() : 0))},
                             {}, std::move(stop));
}

Task<> createBranch(const Repository *repository, const api::GitNewBranch &params, Stop stop)
{
    return repository->write({"switch", "--quiet", "--create=" + checkedBranch(params.name)}, {},
                             std::move(stop));
}

// One at a time in a workspace, since the second would find the index locked.
template<class M>
void serveInTurn(const Context &ctx, Remote &remote, Turnstile &turns, auto change)
{
    remote.handle<M>(ctx, [ctx, &turns, change](typename M::Params params, Stop stop) -> Task<> {
        const Turnstile::Pass pass = co_await turns.enter(params.cwd, stop);
        const Repository repository = co_await Repository::open(ctx, params.cwd, stop);
        co_await change(&repository, params, stop);
    });
}

} // namespace

void serveChanging(const Context &ctx, Remote &remote)
{
    auto &turns = ctx.make<Turnstile>();
    serveInTurn<api::MoveGitChanges>(ctx, remote, turns, moveChanges);
    serveInTurn<api::CommitToGit>(ctx, remote, turns, commit);
    serveInTurn<api::SwitchGitBranch>(ctx, remote, turns, switchBranch);
    serveInTurn<api::CreateGitBranch>(ctx, remote, turns, createBranch);
}

} // namespace graft::git
