#pragma once

#include "host/subprocess.h"
#include "kernel/events.h"

namespace graft {

/// The name of a folder's `.mcp.json` among its settings.
inline constexpr char folderServersSetting[] = "../.mcp.json";

/// Where a folder keeps hooks for Claude Code and Codex.
inline constexpr std::array folderHookFiles{".claude/settings.json", ".claude/settings.local.json",
                                            ".codex/hooks.json"};
/// The value of `hooks` in each of those that has any.
using FolderHooks = std::map<std::string, Json>;

/// The user gave trust in this folder, or took it back.
using TrustChange = Emit<"trust/change", Path>;
/// What the text of a `.mcp.json` would start or connect to, for the user who is asked to trust it.
using DescribeFolderServers = Bail<"trust/describe-servers", std::vector<std::string>, std::string>;

/// Whether a folder's own programs and settings may take effect. Its text is read either way.
class Trust
{
public:
    static constexpr std::string_view serviceName = "trust";
    virtual ~Trust() = default;

    /// The text of the files directly in the folder's `.graft` and of its `.mcp.json`, by their paths from
    /// `.graft`. Nothing unless the user trusts the folder with exactly these files; use this text, since a
    /// command may change the files at any time.
    virtual Task<std::optional<std::map<std::string, std::string>>> trustedSettings(Path folder) = 0;

    /// Nothing if the folder has hooks, and the user has not trusted exactly those. No other trust covers
    /// them.
    virtual Task<std::optional<FolderHooks>> trustedHooks(Path folder) = 0;

    /// Variables under which git refuses to run, and says to trust the folder. Empty if the folder is
    /// trusted, or its repositories set no hooks or helpers.
    virtual Task<Environment> gitEnvironment(Path folder) = 0;

    /// Saves the user's trust in the folder with the settings that it has now.
    virtual Task<> trustAsItIs(Path folder, Stop stop) = 0;
};

} // namespace graft
