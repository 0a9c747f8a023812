#pragma once

#include "remote/declare.h"

namespace graft::api {

struct FolderRef
{
    std::string path;
};

/// Changed means that it was trusted, but its settings are no longer the same.
enum class TrustState { Untrusted, Trusted, Changed };

struct FolderTrust
{
    TrustState state = TrustState::Untrusted;
    /// What trusting it puts in force: its settings files, git hooks and git settings.
    std::vector<std::string> gated;
    /// Stands for its settings as they are now.
    std::string digest;
    /// The MCP servers among those, each with its whole command or address.
    std::vector<std::string> servers;
    /// Its hooks for Claude Code and Codex, each with its event and its whole command.
    std::vector<std::string> hooks;
};
using DescribeTrust = Method<"trust/describe", FolderRef, FolderTrust>;

struct TrustParams
{
    std::string path;
    /// Of the FolderTrust that the user saw.
    std::string digest;
};
using TrustFolder = Method<"trust/grant", TrustParams>;
using DistrustFolder = Method<"trust/revoke", FolderRef>;
using ListTrustedFolders = Method<"trust/list", Nothing, std::vector<std::string>>;

} // namespace graft::api
