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

// Claude Code saves the user's answers in such a file, in most folders that it has worked in.
bool hasOnlyPermissions(const std::string &text)
{
    const Json settings = Json::parse(text, nullptr, false);
    return settings.is_object()
           && settings.size() == settings.count("permissions") + settings.count("$schema");
}

// A digest of each, by its path. Blocks.
std::map<Path, std::string> agentSettingsIn(const Path &folder)
{
    std::map<Path, std::string> found;
    for (const char *name : settingsFiles) {
        const auto text = readStart(folder / name, maxSettingsBytes);
        if (text && !hasOnlyPermissions(*text))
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
        const auto found = co_await offThread([&] { return agentSettingsIn(folder); });
        if (found.empty() || (co_await trust.trustedSettings(folder) && co_await trust.trustedHooks(folder)))
            continue;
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
             .reason = fill(
                 Tr::tr(
                     "%1 may start the programs that these files name, and you have not trusted their folder."),
                 name),
             .note = fill(placement.walls
                              ? Tr::tr("%1 does this itself, inside its sandbox, which has the network.")
                              : Tr::tr("%1 does this itself, with your full rights."),
                          name),
             .rule = rule},
            stop);
    } catch (const Error &) {
        throw Error(
            Tr::tr(
                "%1 was not started, since it may run the programs named in %2. Trust their folder, or add the rule: %3"),
            name, join(files, ", "), rule);
    }
}

} // namespace graft::external
