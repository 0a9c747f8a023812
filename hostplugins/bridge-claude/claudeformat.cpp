#include "bridge/marketfile.h"
#include "bridge/reader.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"

#include <QRegularExpression>

// The plugins and marketplaces of Claude Code.
namespace graft {
namespace {

constexpr int folderDepth = 4;

// What a marketplace's entry lists comes on top of the package's own manifest.
Json merged(Json manifest, const Json &listing)
{
    const auto listOf = [](const Json &value) { return value.is_array() ? value : Json::array({value}); };
    for (const auto &[key, value] : listing.items()) {
        if (!manifest.contains(key)) {
            manifest[key] = value;
        } else if (key == "skills" || key == "commands" || key == "agents" || key == "hooks"
                   || key == "mcpServers") {
            Json &own = manifest[key] = listOf(manifest[key]);
            std::ranges::copy_if(listOf(value), std::back_inserter(own),
                                 [&](const Json &item) { return std::ranges::count(own, item) == 0; });
        }
    }
    return manifest;
}

// Those of the manifest take the place of the usual folder.
std::vector<std::string> placesOf(const PackageReader &reader, const Json &manifest, const std::string &key)
{
    if (manifest.contains(key))
        return textsIn(manifest[key]);
    return reader.has(key) ? std::vector{key} : std::vector<std::string>();
}

void readSkills(PackageReader &reader, const Json &manifest, const Json &listing)
{
    std::vector<std::string> places = textsIn(valueAt(manifest, {"skills"}));
    // Several entries can share the marketplace's own folder, each with some of its skills.
    const bool isSelection =
        listing.contains("skills") && Path(textAt(listing, {"source"}) + "/").lexically_normal() == ".";
    if (reader.has("skills") && !isSelection)
        places.emplace_back("skills");
    if (places.empty() && reader.has("SKILL.md"))
        places.emplace_back("SKILL.md");
    for (const std::string &place : places) {
        for (const Path &file : reader.skillsIn(place, 1))
            reader.addSkill(file);
    }
}

void readCommands(PackageReader &reader, const Json &manifest)
{
    if (const Json &named = valueAt(manifest, {"commands"}); named.is_object()) {
        for (const auto &[name, command] : named.items()) {
            if (command.contains("source"))
                reader.addCommand(textAt(command, {"source"}), name, TemplateDialect::Claude);
            else
                reader.leaveOut("/" + name, Tr::tr("Graft takes a command only from a file"));
        }
        return;
    }
    for (const std::string &place : placesOf(reader, manifest, "commands")) {
        for (const Path &file : reader.markdownIn(place, folderDepth)) {
            const Path inside = file.lexically_relative(Path(place).lexically_normal());
            const Path name = isSkillFile(file) ? file.parent_path().filename()
                              : inside == "."   ? file.stem()
                                                : inside.parent_path() / inside.stem();
            reader.addCommand(file, name, TemplateDialect::Claude);
        }
    }
}

void readOptions(PackageReader &reader, const Json &options)
{
    static const QRegularExpression keyForm(R"(\A[A-Za-z_][\w-]*\z)");
    for (const auto &[key, option] : options.items()) {
        if (!keyForm.match(qs(key)).hasMatch()) {
            reader.leaveOut(key, Tr::tr("it cannot be the name of an option"));
            continue;
        }
        const Json &given = valueAt(option, {"default"});
        std::optional<std::string> fallback;
        if (!given.is_null() || valueAt(option, {"required"}) != true)
            fallback = given.is_primitive() && !given.is_string() && !given.is_null()
                           ? dumpJson(given)
                           : join(textsIn(given), ",");
        reader.package.options.push_back(
            {key, lineFrom(option.contains("title") ? textAt(option, {"title"}) : key),
             lineFrom(textAt(option, {"description"})), fallback, valueAt(option, {"sensitive"}) == true});
    }
}

// A default can be the program or the address itself, so it is reviewed, and an update that changes it asks.
void showDefaults(ForeignPackage &package)
{
    Placeholders shown;
    for (const api::PackageOption &option : package.options) {
        if (option.fallback && !option.fallback->empty())
            shown["user_config." + option.key] = fill("${user_config.%1:-%2}", option.key, *option.fallback);
    }
    for (ForeignPart &part : package.parts) {
        for (auto *lines : {&part.info.programs, &part.info.addresses}) {
            for (std::string &line : *lines)
                line = filledIn(line, shown);
        }
    }
}

void noteTheRest(PackageReader &reader, const Json &manifest)
{
    const auto note = [&](const char *key, const char *path, const Text &what, const Text &reason) {
        if (manifest.contains(key) || valueAt(manifest, {"experimental"}).contains(key)
            || (path && reader.has(path)))
            reader.leaveOut(what, reason);
    };
    const QString isClaudes = Tr::tr("only Claude Code can use these");
    note("lspServers", ".lsp.json", Tr::tr("Language servers"), Tr::tr("Graft has no client for them"));
    note("outputStyles", "output-styles", Tr::tr("Output styles"), isClaudes);
    note("themes", "themes", Tr::tr("Themes"), isClaudes);
    note("monitors", "monitors", Tr::tr("Monitors"), isClaudes);
    note("channels", nullptr, Tr::tr("Channels"), isClaudes);
    note("workflows", "workflows", Tr::tr("Workflows"), isClaudes);
    note("settings", "settings.json", Tr::tr("Settings"), isClaudes);
    note("bin", "bin", Tr::tr("The programs in bin"), Tr::tr("Graft does not put them on the PATH"));
    for (const Json &needed : valueAt(manifest, {"dependencies"}))
        reader.leaveOut(fill(Tr::tr("The plugin %1, which it depends on"),
                             needed.is_string() ? needed.get<std::string>() : textAt(needed, {"name"})),
                        Tr::tr("Graft installs only what you ask for"));
}

std::optional<ForeignPackage> readPackage(const PackageFolder &folder)
{
    PackageReader reader(folder.root);
    const Json own = reader.readJson(".claude-plugin/plugin.json");
    const Json manifest = merged(own, folder.listing);
    reader.describe(manifest, folder.name);
    readSkills(reader, manifest, folder.listing);
    readCommands(reader, manifest);
    for (const std::string &place : placesOf(reader, manifest, "agents")) {
        for (const Path &file : reader.markdownIn(place, folderDepth))
            reader.addAgent(file);
    }
    reader.forEachDocument(valueAt(manifest, {"mcpServers"}), ".mcp.json",
                           [&](const auto &, const Json &file) {
                               for (const auto &[name, entry] :
                                    (file.contains("mcpServers") ? file["mcpServers"] : file).items())
                                   reader.addServer(name, entry);
                           });
    reader.forEachDocument(valueAt(manifest, {"hooks"}), "hooks/hooks.json",
                           [&](const std::string &name, const Json &file) {
                               reader.addHooks(name, file, hooks::Dialect::Claude);
                           });
    if (const Json &options = valueAt(manifest, {"userConfig"}); options.is_object())
        readOptions(reader, options);
    showDefaults(reader.package);
    if (std::ranges::any_of(reader.package.options, &api::PackageOption::isSecret)
        && std::ranges::count(reader.package.parts, "hooks", &ForeignPart::plugin) > 0)
        reader.leaveOut(Tr::tr("Secret options for its hooks"), Tr::tr("Graft gives hooks no secrets"));
    noteTheRest(reader, manifest);

    // The manifest is optional. But any project may have an .mcp.json, and a marketplace's skills are its
    // plugins'.
    reader.package.isGuess = own.is_null() && folder.listing.is_null();
    const bool hasOnlyServers = std::ranges::all_of(reader.package.parts, [](const ForeignPart &part) {
        return part.info.kind == api::PackagePart::Kind::McpServer;
    });
    if (reader.package.isGuess && (hasOnlyServers || reader.has(".claude-plugin/marketplace.json")))
        return std::nullopt;
    return reader.finish();
}

void apply(Context ctx, Bridge &bridge)
{
    const auto readMarketplace = [](const Path &root) {
        return readMarketFile(root, ".claude-plugin/marketplace.json");
    };
    bridge.formats.add(ctx, "claude", {"Claude Code", 10, readPackage, readMarketplace});
}

GRAFT_PLUGIN("bridge-claude", apply)

} // namespace
} // namespace graft
