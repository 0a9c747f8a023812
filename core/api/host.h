#pragma once

#include "remote/declare.h"

namespace graft::api {

/// What is wrong in the host's tree, a sentence each.
using WatchProblems = Stream<"host/problems", Nothing, std::vector<std::string>>;

struct QuitParams
{
    /// A host with a turn or a job under way then finishes that first.
    bool unlessBusy = false;
};
/// Stops every turn and ends the host, unless another client is attached.
using QuitHost = Method<"host/quit", QuitParams>;

struct WorkspaceParams
{
    std::string path;
};
struct WorkspaceInfo
{
    /// Absolute and resolved.
    std::string cwd;
    std::optional<std::string> branch;
};
/// Fails if the path is not a folder on the host.
using DescribeWorkspace = Method<"workspace/describe", WorkspaceParams, WorkspaceInfo>;

} // namespace graft::api
