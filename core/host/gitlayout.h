#pragma once

#include "kernel/files.h"

#include <map>
#include <mutex>
#include <set>

namespace graft {

/// A file or folder, which need not exist, through which git can be made to run a program.
struct GitGuard
{
    /// A Pointer is a `.git` file, and a Redirect a `commondir` file.
    enum class Kind { Hooks, Config, Pointer, Redirect };

    Path path;
    Kind kind = Kind::Hooks;
    /// The inode of the folder that it is in, which tells a moved repository from a new one in its place.
    /// Absent if git comes to it through a setting or a link.
    std::optional<uint64_t> owner;
};

struct GitLayout
{
    /// Each repository's own folders, such as `.git` and `.git/modules/NAME`.
    std::set<Path> folders;
    std::vector<GitGuard> guards;
    /// The folder outside the root that commits there write to, if the root is a worktree, a submodule
    /// or a part of a repository.
    std::optional<Path> outerFolder;
};

/// Finds the repositories of a folder and of the folders directly in it, with all of their submodules and
/// worktrees, without running git. Blocks; any thread may use it.
class GitFinder
{
public:
    GitLayout find(const Path &root);

    /// The paths that an index lists as submodules.
    std::vector<std::string> linksIn(const Path &index, size_t hashSize);

private:
    using Version = std::array<int64_t, 4>;
    struct Listing
    {
        Version version{};
        std::vector<Path> folders;
    };
    struct Index
    {
        Version version{};
        std::vector<std::string> links;
    };

    /// Listed again only when the folder has changed, so that a command costs the same in a large one.
    std::vector<Path> foldersIn(const Path &root);

    std::mutex m_mutex;
    std::map<Path, Listing> m_listings;
    std::map<Path, Index> m_indexes;
};

/// Whether this is a repository's `worktrees/NAME`. Blocks.
bool isOfWorktree(const Path &gitFolder);

/// The folder that has the config and `info` of the repository at the top of this tree. Blocks.
std::optional<Path> commonGitFolderOf(const Path &tree);

/// The path up to its first part named `.git`, if it has one.
std::optional<Path> enclosingGitFolder(const Path &path);

} // namespace graft
