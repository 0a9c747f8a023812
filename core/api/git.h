#pragma once

#include "api/changes.h"
#include "api/models.h"

// The repository that a workspace is in. A file's key is of its path from the repository's root, and its path
// is from the workspace. What changes the repository fails while its own programs wait for trust.
namespace graft::api {

struct GitParams
{
    std::string cwd;
};

struct GitHead
{
    bool operator==(const GitHead &) const = default;

    bool isRepository = false;
    /// Absent if HEAD is detached.
    std::optional<std::string> branch;
    /// Empty before the first commit.
    std::string commit;
};
/// Now, and whenever HEAD, the index or the folder's trust may have changed.
using WatchGit = Stream<"git/watch", GitParams, GitHead>;

enum class GitGroup { Conflicted, Staged, Unstaged, Untracked };
enum class GitOperation { None, Merge, Rebase, CherryPick, Revert };

struct GitFiles
{
    const ChangedFiles &of(GitGroup group) const
    {
        return *std::array{&conflicted, &staged, &unstaged, &untracked}.at(size_t(group));
    }

    /// These two are of the whole repository, since a commit is.
    ChangedFiles conflicted;
    ChangedFiles staged;
    ChangedFiles unstaged;
    ChangedFiles untracked;
};

struct GitStatus
{
    GitHead head;
    std::optional<std::string> upstream;
    int ahead = 0;
    int behind = 0;
    GitFiles files;
    GitOperation operation = GitOperation::None;
    /// What git proposes for the commit that ends the operation.
    std::string preparedMessage;
    bool waitsForTrust = false;
};
using ReadGitStatus = Method<"git/status", GitParams, GitStatus>;

struct GitChange
{
    std::string cwd;
    std::string key;
    GitGroup group = GitGroup::Unstaged;
    /// With this, it is the change that the commit made, whatever the group.
    std::optional<std::string> commit;
};
struct GitDiff
{
    ChangeDetail detail;
    /// One for each hunk, or none if the file can only move whole.
    std::vector<std::string> hunkIds;
};
using DescribeGitChange = Method<"git/describe", GitChange, GitDiff>;

struct GitMove
{
    std::string cwd;
    GitGroup group = GitGroup::Unstaged;
    /// Without it, the whole group, listed or not.
    std::optional<std::string> key;
    std::optional<std::string> hunkId;
};
/// Unstages what is staged, and stages anything else. No file in the working tree changes.
using MoveGitChanges = Method<"git/move", GitMove>;

struct GitCommitParams
{
    std::string cwd;
    std::string message;
};
using CommitToGit = Method<"git/commit", GitCommitParams>;

struct GitSuggestionParams
{
    std::string cwd;
    std::string sessionId;
    /// Without it, the default.
    std::optional<ModelSelection> model;
};
using SuggestGitMessage = Method<"git/suggest", GitSuggestionParams, std::string>;

struct GitCommit
{
    std::string id;
    std::string subject;
    std::string author;
    /// In milliseconds since the epoch.
    int64_t time = 0;
};
struct GitLogParams
{
    std::string cwd;
    /// The same for every page, so that a new commit shifts none.
    std::string tip;
    int skip = 0;
};
struct GitLogPage
{
    std::vector<GitCommit> commits;
    bool hasMore = false;
};
using ReadGitLog = Method<"git/log", GitLogParams, GitLogPage>;

struct GitCommitRef
{
    std::string cwd;
    std::string commit;
};
struct GitCommitDetail
{
    std::string message;
    /// Against its first parent.
    ChangedFiles files;
};
using DescribeGitCommit = Method<"git/show", GitCommitRef, GitCommitDetail>;

struct GitBranch
{
    std::string key;
    std::string name;
    /// Of its last commit.
    std::string subject;
    int64_t time = 0;
};
/// Local ones, then those of remotes that no local one follows; the latest first.
using ListGitBranches = Method<"git/branches", GitParams, std::vector<GitBranch>>;

struct GitSwitch
{
    std::string cwd;
    std::string key;
};
using SwitchGitBranch = Method<"git/switch", GitSwitch>;

struct GitNewBranch
{
    std::string cwd;
    std::string name;
};
/// Makes it at HEAD, and switches to it.
using CreateGitBranch = Method<"git/branch", GitNewBranch>;

} // namespace graft::api
