#include "homereader.h"

namespace graft::homes {
namespace {

std::string sourceOfMarketplace(const Json &source)
{
    const std::string kind = textAt(source, {"source"});
    const std::string ref = textAt(source, {"ref"});
    if (kind == "directory")
        return textAt(source, {"path"});
    if (kind != "github" && kind != "git")
        return {};
    return textAt(source, {kind == "git" ? "url" : "repo"}) + (ref.empty() ? "" : "#" + ref);
}

void addClaudePlugins(HomeReader &reader, const Json &settings)
{
    const Path marketsFile = "plugins/known_marketplaces.json";
    const Json markets = reader.document(marketsFile);
    for (const auto &[name, market] : membersAt(markets, {}))
        reader.addMarketplace(name, sourceOfMarketplace(valueAt(market, {"source"})), marketsFile);
    for (const auto &[id, installs] :
         membersAt(reader.document("plugins/installed_plugins.json"), {"plugins"})) {
        // One for each scope, or in the first version of the file just one.
        Json install;
        for (const Json &one : installs.is_array() ? installs : Json::array({installs})) {
            if (install.is_null() || textAt(one, {"scope"}) == "user")
                install = one;
        }
        const std::string project = textAt(install, {"projectPath"});
        const std::string note = !project.empty() ? fill(Tr::tr("It was only for %1."), project)
                                 : valueAt(settings, {"enabledPlugins", id}) == false
                                     ? fill(Tr::tr("It is switched off there."))
                                     : "";
        reader.addPlugin(id, textAt(install, {"installPath"}), note,
                         textAt(markets, {id.substr(id.rfind('@') + 1), "installLocation"}));
    }
}

} // namespace

HomeContents readClaudeHome()
{
    const char *variable = "CLAUDE_CONFIG_DIR";
    const Path manifest = ".claude-plugin/plugin.json";
    HomeReader reader("claude", variable, "~/.claude");
    const Json settings = reader.document("settings.json");
    addClaudePlugins(reader, settings);
    reader.addSkills("skills");
    reader.addLoose(Kind::Commands, "commands", manifest);
    reader.addLoose(Kind::Agents, "agents", manifest);
    reader.addHooks(valueAt(settings, {"hooks"}), "settings.json", manifest,
                    valueAt(settings, {"disableAllHooks"}) == true ? Tr::tr("It is switched off there.")
                                                                   : QString());
    reader.addInstructions("CLAUDE.md");
    for (const Path &rule : entriesIn(reader.home / "rules")) {
        if (rule.extension() == ".md")
            reader.addInstructions(rule);
    }
    if (!membersAt(settings, {"permissions"}).empty())
        reader.leaveOut(Kind::Other, "permissions", "settings.json",
                        Tr::tr("Graft has a sandbox, and rules of its own for what leaves it."));
    if (!membersAt(settings, {"env"}).empty())
        reader.leaveOut(Kind::Other, "env", "settings.json",
                        Tr::tr("Set these variables in the shell that starts Graft."));

    const Path stateFile =
        (qEnvironmentVariableIsEmpty(variable) ? reader.home.parent_path() : reader.home) / ".claude.json";
    const Json state = reader.document(stateFile);
    for (const auto &[name, entry] : membersAt(state, {"mcpServers"}))
        reader.addServer(name, entry, stateFile);
    for (const auto &[folder, project] : membersAt(state, {"projects"})) {
        for (const auto &[name, entry] : membersAt(project, {"mcpServers"}))
            reader.addServer(name, entry, stateFile, fill(Tr::tr("It was only for %1."), folder));
    }
    return reader.contents;
}

} // namespace graft::homes
