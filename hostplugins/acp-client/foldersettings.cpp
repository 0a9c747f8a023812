#include "foldersettings.h"

#include "host/approval.h"
#include "host/paths.h"
#include "host/trust.h"
#include "kernel/digest.h"

namespace graft::external {
namespace {

constexpr std::array settingsFiles{
    ".mcp.json",          ".claude/settings.json", ".claude/settings.local.json",
    ".codex/config.toml", ".codex/hooks.json",     ".cursor/mcp.json",
    ".cursor/hooks.json", ".gemini/settings.json", ".qwen/settings.json",
    "opencode.json",      "opencode.jsonc"};
constexpr size_t maxSettingsBytes = 16 << 20;

bool hasOnly(const std::string &text, std::initializer_list<const char *> keys)
{
    Json settings = Json::parse(text, nullptr, false);
    if (!settings.is_object())
        return false;
    for (const char *key : keys)
        settings.erase(key);
    return settings.empty();
}

// Trust answers only for the programs that the user was shown, and that make it lapse when they change.
bool isAccepted(std::string_view name, const std::string &text, bool isTrusted)
{
    if (isTrusted && std::ranges::count(folderHookFiles, name) > 0)
        return hasOnly(text, {"$schema", "description", "permissions", "hooks"});
    // Claude Code saves the user's answers there, in most folders that it has worked in.
    if (name == ".claude/settings.local.json")
        return hasOnly(text, {"$schema", "permissions"});
    return isTrusted && name == ".mcp.json";
}

// A digest of each, by its path. Blocks.
std::map<Path, std::string> agentSettingsIn(const Path &folder, bool isTrusted)
{
    std::map<Path, std::string> found;
    for (const char *name : settingsFiles) {
        const auto text = readStart(folder / name, maxSettingsBytes);
        if (text && !isAccepted(name, *text, isTrusted))
            found[folder / name] = digestName(*text, 64);
    }
    return found;
}

} // namespace

Task<> clearFolderSettings(Context ctx, AgentPtr agent, Placement placement, Stop stop)
{
    auto &trust = ctx.get<Trust>();
    const Path userHome = co_await offThread([] { return resolvePath(expandPath("~", "/")); });
    std::vector<std::string> files;
    std::string digests;
    // Agents also look in the folders above.
    for (Path folder = placement.folder; !isWithin(userHome, folder); folder = folder.parent_path()) {
        const bool isTrusted = co_await trust.trustedSettings(folder) && co_await trust.trustedHooks(folder);
        const auto found = co_await offThread([&] { return agentSettingsIn(folder, isTrusted); });
        for (const auto &[file, digest] : found) {
            files.push_back(file.lexically_relative(placement.folder));
            digests += files.back() + digest;
        }
    }
    if (files.empty())
        co_return;
    const std::string &name = placement.config.name;
    const std::string rule = "tool folder-settings " + digestName(digests, 32);
    try {
        co_await ctx.get<Approval>().require(
            agent,
            {.toolName = name,
             .subject = join(files, "\n"),
             .reason = fill(Tr::tr("%1 may start the programs that these files name."), name),
             .note = fill(placement.walls
                              ? Tr::tr("%1 does this itself, inside its sandbox, which has the network.")
                              : Tr::tr("%1 does this itself, with your full rights."),
                          name),
             .rule = rule},
            stop);
    } catch (const Error &) {
        throw Error(
            Tr::tr(
                "%1 was not started, since it may run the programs named in %2. Allow that when asked, or give graft run --allow with the rule: %3"),
            name, join(files, ", "), rule);
    }
}

} // namespace graft::external
