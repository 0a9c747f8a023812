#pragma once

#include "api/changes.h"

// A look at a workspace's repository, which changes nothing and runs nothing that the repository configures.
namespace graft::api {

struct GitParams
{
    std::string cwd;
};
struct GitStatus
{
    bool isRepository = false;
    /// Absent if HEAD is detached.
    std::optional<std::string> branch;
    /// Empty before the first commit.
    std::string commit;
    std::optional<std::string> upstream;
    int ahead = 0;
    int behind = 0;
    /// Those in the workspace that differ from the commit, staged or not. Untracked ones have no counts.
    ChangedFiles files;
};
using ReadGitStatus = Method<"git/status", GitParams, GitStatus>;

struct GitChangeParams
{
    std::string cwd;
    std::string key;
};
using DescribeGitChange = Method<"git/describe", GitChangeParams, ChangeDetail>;

} // namespace graft::api
