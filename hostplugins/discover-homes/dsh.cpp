#include "homereader.h"
#include "kernel/yaml.h"

namespace graft::homes {
namespace {

void addDshPatch(HomeReader &reader, const Path &file)
{
    bool hasMore = false;
    for (const Json &patch : reader.document(file)) {
        hasMore |= !patch.contains("insert");
        for (const Json &row : valueAt(patch, {"insert"})) {
            const Json &config = valueAt(row, {"config"});
            if (!textAt(row, {"name"}).ends_with("/dsh-mcp-client")
                || dumpJson(row).contains(expressionKey)) {
                hasMore = true;
                continue;
            }
            Json entry = picked(config, {{"command", ""},
                                         {"args", ""},
                                         {"env", ""},
                                         {"cwd", ""},
                                         {"url", ""},
                                         {"headers", ""},
                                         {"toolCallTimeoutMs", ""}});
            entry.update(picked(row, {{"disabled", ""}}));
            reader.addServer(textAt(config, {"serverName"}), entry, file);
        }
    }
    if (hasMore)
        reader.leaveOut(
            Kind::Other, file, file,
            Tr::tr("Graft's patches have the same form. Copy the rows that you want into your profile's."));
}

void addDshProfile(HomeReader &reader, const Path &profile)
{
    const Json manifest = reader.document(profile / "package.json");
    const Json &bundles = valueAt(manifest, {"dsh", "profile", "bundles"});
    for (const auto &[name, version] : membersAt(manifest, {"dependencies"})) {
        const bool isOn = std::find(bundles.begin(), bundles.end(), Json(name)) != bundles.end();
        reader.addPlugin(
            name, reader.home / profile / "node_modules" / name,
            isOn ? "" : fill(Tr::tr("It is not among the bundles of the profile %1."), profile.filename()));
    }
    addDshPatch(reader, profile / "cordis.patch.yml");
}

void addDshProviders(HomeReader &reader)
{
    static const std::map<std::string, std::string> wires{{"openai-completions", "chat"},
                                                          {"openai-responses", "responses"},
                                                          {"anthropic-messages", "messages"}};
    static const std::map<std::string, std::string> ownIds{{"google", "gemini"}, {"moonshotai", "moonshot"}};
    const Path file = "settings.yaml";
    const Json settings = reader.document(file);
    const Json credentials = reader.document(".credentials.yaml");
    const Json keys = credentials.contains("refs") ? credentials["refs"] : credentials;
    Json::object_t providers = membersAt(settings, {"llm-pi-ai", "providers"});
    if (Json::object_t native = membersAt(settings, {"llm-deepseek"});
        native.contains("baseURL") || keys.contains("DEEPSEEK_API_KEY")) {
        native.emplace("apiKeyEnv", "DEEPSEEK_API_KEY");
        providers.emplace("deepseek", native);
    }
    for (const auto &[id, provider] : providers) {
        const std::string api = textAt(provider, {"api"});
        if (!api.empty() && !wires.contains(api)) {
            reader.leaveOut(Kind::Provider, id, file, fill(Tr::tr("Graft does not speak %1."), api));
            continue;
        }
        Json own =
            picked(provider, {{"displayName", "name"}, {"baseURL", "baseUrl"}, {"apiKeyEnv", "keyVariable"}});
        if (!api.empty())
            own["wire"] = wires.at(api);
        for (const Json &model : valueAt(provider, {"models"})) {
            own["models"][textAt(model, {"id"})] =
                picked(model, {{"name", ""}, {"contextWindow", ""}, {"maxTokens", ""}});
            own.emplace("defaultModel", textAt(model, {"id"}));
        }
        reader.addProvider(ownIds.contains(id) ? ownIds.at(id) : id,
                           {own, textAt(keys, {textAt(provider, {"apiKeyEnv"})})}, file,
                           provider.contains("headers") || provider.contains("compat"));
    }
}

} // namespace

HomeContents readDshHome()
{
    HomeReader reader("dsh", "DSH_HOME", "~/.dsh");
    for (const Path &profile : entriesIn(reader.home / "profiles")) {
        if (statusOf(profile / "package.json"))
            addDshProfile(reader, profile.lexically_relative(reader.home));
    }
    addDshPatch(reader, "cordis.patch.yml");
    addDshProviders(reader);
    reader.addSkills("skills");
    reader.addInstructions("AGENTS.md");
    return reader.contents;
}

} // namespace graft::homes
