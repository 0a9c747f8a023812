#pragma once

#include "formats.h"
#include "host/safegit.h"
#include "kernel/context.h"

namespace graft {
class Remote;
}

namespace graft::git {

using Arguments = std::vector<std::string>;

inline constexpr size_t maxListBytes = 32 << 20;

/// A workspace's repository, for the length of one request. Git runs at its root.
class Repository
{
public:
    /// Nothing if the folder is in none. `ctx` has injected Subprocess, Sandbox, SandboxPolicy and Trust.
    static Task<std::optional<Repository>> find(Context ctx, std::string cwd, Stop stop);
    /// Throws if the folder is in none.
    static Task<Repository> open(Context ctx, std::string cwd, Stop stop);

    /// From now on, reading reaches no private path. For what goes to a model.
    Task<> hidePrivatePaths();

    /// Takes no lock and runs no hook. Filters run unless they wait for trust.
    Task<std::string> read(Arguments arguments, Stop stop, size_t maxBytes = maxListBytes) const;
    /// Runs all that the repository configures, and so throws while that waits for trust. It also throws if
    /// git would write in a private folder, or through a link.
    Task<> write(Arguments arguments, std::string input, Stop stop) const;

    /// The diff of a group or a commit, in the form that `format` asks for.
    Task<std::string> diff(api::GitChange change, Arguments format, Stop stop,
                           size_t maxBytes = maxListBytes) const;
    /// Longer than maxViewedDiffBytes only if it was cut off.
    Task<std::string> patchOf(api::GitChange change, Stop stop) const;
    /// Those that are staged, and with the mark 'U' those in conflict.
    Task<std::vector<Entry>> indexEntries(Stop stop) const;
    /// Those of the workspace that are unstaged or untracked.
    Task<std::vector<Entry>> workEntries(api::GitStatus *status, Stop stop) const;
    /// Each commit ends with a NUL.
    Task<std::string> log(const std::string &format, const std::string &tip, int skip, size_t count,
                          Stop stop) const;
    /// Empty before the first commit.
    Task<std::string> headCommit(Stop stop) const;

    api::ChangedFiles filesOf(const std::vector<Entry> &entries) const;
    std::string pathFromWorkspace(const std::string &path) const;

    Path root;
    /// Of this worktree.
    Path gitFolder;
    bool waitsForTrust = false;

private:
    Repository(Context ctx, Path top, Path folder);

    Context m_ctx;
    Path m_folder;
    SafeGit m_safe;
};

/// Those of the entries that are in a group. `entries` are from the index for the groups that are.
std::vector<Entry> entriesOf(api::GitGroup group, std::vector<Entry> entries);
/// Throws unless it is all hexadecimal, and so neither an option nor an expression.
std::string checkedCommit(std::string id);
/// The path of a key. Throws if it leaves the repository.
std::string checkedPath(const std::string &key);

void serveWatch(const Context &ctx, Remote &remote);
void serveStatus(const Context &ctx, Remote &remote);
void serveHistory(const Context &ctx, Remote &remote);
void serveChanging(const Context &ctx, Remote &remote);
void serveSuggestions(const Context &ctx, Remote &remote);

} // namespace graft::git
