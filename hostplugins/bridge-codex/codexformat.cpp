#include "bridge/codexserver.h"
#include "bridge/marketfile.h"
#include "bridge/reader.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"

// The plugins and marketplaces of Codex.
namespace graft {
namespace {

constexpr int skillDepth = 6;

// A plugin's servers may also have the keys of an mcp.json.
Json translated(Json entry)
{
    if (!entry.is_object())
        return entry;
    if (entry.contains("enabled_tools"))
        throw Error(Tr::tr("it is meant to offer only some of its tools, and Graft would offer all"));
    entry.update(entryOfCodexServer(entry), true);
    return entry;
}

std::optional<ForeignPackage> readPackage(const PackageFolder &folder)
{
    PackageReader reader(folder.root);
    const Json manifest = reader.readJson(".codex-plugin/plugin.json");
    if (manifest.is_null())
        return std::nullopt;
    reader.describe(manifest, folder.name);
    // What the manifest names takes the place of what is usual.
    const auto usual = [&](const char *key, const char *path) {
        const Json &named = valueAt(manifest, {key});
        return Path(named.is_null() || named == Json::array() ? path : "");
    };
    const auto placesOf = [&](const char *key) {
        return !usual(key, key).empty() && reader.has(key) ? std::vector<std::string>{key}
                                                           : textsIn(valueAt(manifest, {key}));
    };
    for (const std::string &place : placesOf("skills")) {
        for (const Path &file : reader.skillsIn(place, skillDepth))
            reader.addSkill(file);
    }
    for (const std::string &place : placesOf("commands")) {
        for (const Path &file : reader.markdownIn(place, 0)) {
            if (!file.stem().native().starts_with('_'))
                reader.addCommand(file, file.stem(), TemplateDialect::Pi);
        }
    }
    reader.forEachDocument(valueAt(manifest, {"mcpServers"}), usual("mcpServers", ".mcp.json"),
                           [&](const auto &, const Json &file) {
                               for (const auto &[name, entry] :
                                    (file.contains("mcpServers") ? file["mcpServers"] : file).items())
                                   reader.attempt(fill(Tr::tr("The MCP server %1"), name),
                                                  [&] { reader.addServer(name, translated(entry)); });
                           });
    reader.forEachDocument(valueAt(manifest, {"hooks"}), usual("hooks", "hooks/hooks.json"),
                           [&](const std::string &name, const Json &file) {
                               reader.addHooks(name, file, hooks::Dialect::Codex);
                           });
    if (manifest.contains("apps") || reader.has(".app.json"))
        reader.leaveOut(Tr::tr("Apps"), Tr::tr("they are connectors of a ChatGPT account"));
    if (reader.has("agents") && !reader.markdownIn("agents", 0).empty())
        reader.leaveOut("agents", Tr::tr("a plugin of Codex has no agents"));
    if (reader.has("hooks.json") && !manifest.contains("hooks"))
        reader.leaveOut("hooks.json", Tr::tr("the manifest does not name it"));
    return reader.finish();
}

void apply(Context ctx, Bridge &bridge)
{
    const auto readMarketplace = [](const Path &root) {
        return readMarketFile(root, ".agents/plugins/marketplace.json");
    };
    bridge.formats.add(ctx, "codex", {"Codex", 20, readPackage, readMarketplace});
}

GRAFT_PLUGIN("bridge-codex", apply)

} // namespace
} // namespace graft
