#include "bridge/codexserver.h"
#include "homereader.h"

#include <QVersionNumber>

namespace graft::homes {
namespace {

// The last rule that names a skill counts.
bool isSwitchedOff(const api::Finding &skill, const Json &rules)
{
    bool isOff = false;
    for (const Json &rule : rules) {
        std::error_code ignored;
        if (textAt(rule, {"name"}) == skill.name
            || equivalent(Path(textAt(rule, {"path"})), Path(skill.place) / "SKILL.md", ignored))
            isOff = valueAt(rule, {"enabled"}) == false;
    }
    return isOff;
}

QString noteOnPlugin(const Json &plugin)
{
    if (valueAt(plugin, {"enabled"}) == false)
        return Tr::tr("It is switched off there.");
    for (const Json &server : valueAt(plugin, {"mcp_servers"})) {
        if (valueAt(server, {"enabled"}) == false || server.contains("enabled_tools")
            || !valueAt(server, {"disabled_tools"}).empty())
            return Tr::tr("Only some of its tools were on, and here all would be.");
    }
    return {};
}

Path newestVersionIn(const Path &folder)
{
    const std::vector<Path> versions = entriesIn(folder);
    if (statusOf(folder / "local") || versions.empty())
        return folder / "local";
    return std::ranges::max(versions, {}, [](const Path &path) {
        return QVersionNumber::fromString(qs(path.filename().native()));
    });
}

} // namespace

HomeContents readCodexHome()
{
    const Path file = "config.toml";
    const Path manifest = ".codex-plugin/plugin.json";
    HomeReader reader("codex", "CODEX_HOME", "~/.codex");
    const Json config = reader.document(file);
    for (const auto &[name, market] : membersAt(config, {"marketplaces"})) {
        const std::string ref = textAt(market, {"ref"});
        reader.addMarketplace(name, textAt(market, {"source"}) + (ref.empty() ? "" : "#" + ref), file);
    }
    for (const auto &[id, plugin] : membersAt(config, {"plugins"})) {
        const std::string market = id.substr(id.rfind('@') + 1);
        const bool isLocal = textAt(config, {"marketplaces", market, "source_type"}) == "local";
        reader.addPlugin(
            id, newestVersionIn(reader.home / "plugins/cache" / market / id.substr(0, id.rfind('@'))),
            noteOnPlugin(plugin),
            isLocal ? Path(textAt(config, {"marketplaces", market, "source"}))
                    : reader.home / ".tmp/marketplaces" / market);
    }
    for (const auto &[name, server] : membersAt(config, {"mcp_servers"})) {
        try {
            reader.addServer(name, entryOfCodexServer(server), file,
                             server.contains("enabled_tools")
                                 ? Tr::tr("Only some of its tools were on, and here all would be.")
                                 : QString());
        } catch (const Error &error) {
            reader.leaveOut(Kind::McpServer, name, file, error.what());
        }
    }
    reader.addSkills("skills", 4);
    for (auto &[finding, recipe] : reader.contents.found) {
        if (finding.kind == Kind::Skill && isSwitchedOff(finding, valueAt(config, {"skills", "config"})))
            finding.note = fill(Tr::tr("It is switched off there."));
    }
    // Its prompts take their arguments as Pi's do.
    reader.addLoose(Kind::Commands, "prompts", "package.json",
                    {{"pi", {{"prompts", Json::array({"prompts"})}}}});
    reader.addHooks(valueAt(reader.document("hooks.json"), {"hooks"}), "hooks.json", manifest);
    reader.addHooks(valueAt(config, {"hooks"}), file, manifest);
    if (!reader.addInstructions("AGENTS.override.md"))
        reader.addInstructions("AGENTS.md");
    for (const Path &agent : entriesIn(reader.home / "agents"))
        reader.leaveOut(Kind::Agents, agent.stem(), agent,
                        Tr::tr("It is a set of Codex's own settings. Write a preset in its place."));
    for (const auto &[id, provider] : membersAt(config, {"model_providers"})) {
        Json settings = picked(provider, {{"name", ""}, {"base_url", "baseUrl"}, {"env_key", "keyVariable"}});
        settings["wire"] = textAt(provider, {"wire_api"}) == "chat" ? "chat" : "responses";
        if (textAt(config, {"model_provider"}) == id)
            settings.update(picked(config, {{"model", "defaultModel"}}));
        reader.addProvider(id, {settings, textAt(provider, {"experimental_bearer_token"})}, file,
                           provider.contains("http_headers") || provider.contains("env_http_headers")
                               || provider.contains("query_params"));
    }
    return reader.contents;
}

} // namespace graft::homes
