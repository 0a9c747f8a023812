#pragma once

#include "remote/declare.h"

// The git worktrees that Graft has made for sessions and sub-agents. Each stays until the user removes it.
namespace graft::api {

struct Worktree
{
    /// Absolute and resolved, as are the other folders.
    std::string path;
    /// The checkout that it was made from.
    std::string origin;
    /// Absent if it is on none.
    std::optional<std::string> branch;
    /// Whether removing it may lose work: it has uncommitted files, submodules or no branch, or git failed.
    bool holdsWork = false;
};

struct NewWorktreeParams
{
    std::string cwd;
    /// Words for the name of its branch.
    std::string purpose;
};
struct NewWorktree
{
    /// The folder in it that stands for the one given.
    std::string cwd;
    std::string branch;
};
/// Checks out the folder's last commit on a new branch. No hook or filter runs.
using CreateWorktree = Method<"worktree/create", NewWorktreeParams, NewWorktree>;

using ListWorktrees = Method<"worktree/list", Nothing, std::vector<Worktree>>;

struct RemoveWorktreeParams
{
    std::string path;
    /// Without it, one that holds work is refused.
    bool discardsWork = false;
};
/// Fails while a session in it is at work. Its branch goes too if that has been merged.
using RemoveWorktree = Method<"worktree/remove", RemoveWorktreeParams>;

} // namespace graft::api
