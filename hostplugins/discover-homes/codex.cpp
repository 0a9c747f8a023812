#include "homereader.h"

#include <QVersionNumber>

namespace graft::homes {
namespace {

Json entryOfCodexServer(const Json &server)
{
    Json entry = picked(server, {{"command", ""},
                                 {"args", ""},
                                 {"cwd", ""},
                                 {"url", ""},
                                 {"enabled", ""},
                                 {"disabled_tools", "disabledTools"}});
    for (const auto &[name, value] : membersAt(server, {"env"}))
        entry["env"][name] = value;
    for (const Json &name : valueAt(server, {"env_vars"})) {
        if (name.is_string())
            entry["env"].emplace(name.get<std::string>(), "${" + name.get<std::string>() + ":-}");
    }
    for (const auto &[name, value] : membersAt(server, {"http_headers"}))
        entry["headers"][name] = value;
    for (const auto &[name, variable] : membersAt(server, {"env_http_headers"}))
        entry["headers"][name] = "${" + textAt(variable, {}) + "}";
    if (const std::string variable = textAt(server, {"bearer_token_env_var"}); !variable.empty())
        entry["headers"]["Authorization"] = "Bearer ${" + variable + "}";
    for (const auto &[seconds, milliseconds] :
         {std::pair("startup_timeout_sec", "startTimeoutMs"), {"tool_timeout_sec", "toolCallTimeoutMs"}}) {
        if (const Json &limit = valueAt(server, {seconds}); limit.is_number())
            entry[milliseconds] = int(std::clamp(limit.get<double>(), 1.0, 1e6) * 1000);
    }
    return entry;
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
            valueAt(plugin, {"enabled"}) == false ? Tr::tr("It is switched off there.") : QString(),
            isLocal ? Path(textAt(config, {"marketplaces", market, "source"}))
                    : reader.home / ".tmp/marketplaces" / market);
    }
    for (const auto &[name, server] : membersAt(config, {"mcp_servers"})) {
        reader.addServer(name, entryOfCodexServer(server), file,
                         server.contains("enabled_tools")
                             ? Tr::tr("Only some of its tools were on, and here all would be.")
                             : QString());
    }
    reader.addSkills("skills", 4);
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
