#include "homereader.h"

#include "bridge/mcpentry.h"
#include "bridge/reader.h"
#include "host/skillfile.h"
#include "kernel/yaml.h"

#include <QUrl>
#include <sstream>
#include <toml++/toml.h>

namespace graft::homes {
namespace {

constexpr size_t maxDocumentBytes = size_t(64) << 20;

Json parsed(const Path &file, const std::string &text)
{
    if (file.extension() == ".json")
        return parseJson(text);
    if (file.extension() != ".toml")
        return parseYaml(text, file, Expressions::Allow).value;
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(text));
    return parseJson(json.str());
}

bool isFile(const Path &path)
{
    std::error_code ignored;
    return is_regular_file(path, ignored);
}

bool isFolder(const Path &path)
{
    std::error_code ignored;
    return is_directory(path, ignored);
}

bool isHidden(const Path &path)
{
    return path.filename().native().starts_with('.');
}

std::string descriptionOfSkill(const Path &file)
{
    try {
        return lineFrom(MarkdownFile::read(resolvePath(file)).fields.value("description").toStdString(), 200);
    } catch (const Error &) {
        return {};
    }
}

} // namespace

Json::object_t membersAt(const Json &root, const JsonPath &path)
{
    const Json &value = valueAt(root, path);
    return value.is_object() ? value.get<Json::object_t>() : Json::object_t();
}

Json picked(const Json &object, const std::map<std::string, std::string> &newNames)
{
    Json result = Json::object();
    for (const auto &[key, newName] : newNames) {
        if (const Json &value = valueAt(object, {key}); !value.empty())
            result[newName.empty() ? key : newName] = value;
    }
    return result;
}

HomeReader::HomeReader(std::string agent, const char *variable, std::string_view usual)
    : home(expandPath(qEnvironmentVariableIsEmpty(variable) ? std::string(usual)
                                                            : qEnvironmentVariable(variable).toStdString(),
                      std::filesystem::current_path()))
    , m_agent(std::move(agent))
{}

Json HomeReader::document(const Path &file)
{
    try {
        const std::string text = readTextFile(home / file, maxDocumentBytes).value_or("");
        return trimmed(text).empty() ? Json() : parsed(file, text);
    } catch (const std::runtime_error &) {
        // A parser's message would quote the file, which may hold keys.
        contents.problems.push_back(fill(Tr::tr("%1 cannot be read, or has a mistake in it."), home / file));
        return {};
    }
}

void HomeReader::addSkills(const Path &folder, int depth)
{
    for (const Path &entry : entriesIn(home / folder)) {
        const Path file = isFolder(entry) ? entry / "SKILL.md" : entry;
        if (isHidden(entry))
            continue;
        if (!isFile(file) && depth > 1)
            addSkills(entry, depth - 1);
        else if (isFile(file) && file.extension() == ".md"
                 && (file != entry || !descriptionOfSkill(file).empty()))
            contents.found.push_back({{Kind::Skill, file == entry ? entry.stem() : entry.filename(),
                                       descriptionOfSkill(file), entry},
                                      recipe::Skill{entry}});
    }
}

bool HomeReader::addInstructions(const Path &file)
{
    const Path path = home / file;
    if (!isFile(path) || trimmed(readStart(resolvePath(path), 4096).value_or("")).empty())
        return false;
    contents.found.push_back({{Kind::Instructions, path.lexically_relative(home),
                               fill(Tr::tr("Is added to your AGENTS.md.")), path},
                              recipe::Instructions{path}});
    return true;
}

void HomeReader::addServer(const std::string &name, const Json &entry, const Path &file, const Text &note)
{
    try {
        checkEntry(name, entry);
    } catch (const Error &error) {
        return leaveOut(Kind::McpServer, name, file, error.what());
    }
    // Arguments and the rest of an address may hold keys.
    const QString where = entry.contains("url")
                              ? QUrl(qs(textAt(entry, {"url"}))).host()
                              : qs(textAt(entry, {"command"})).section(' ', 0, 0).section('=', 0, 0);
    contents.found.push_back({{.kind = Kind::McpServer,
                               .name = name,
                               .description = lineFrom(where.toStdString()),
                               .place = home / file,
                               .note = note.value},
                              recipe::McpServer{entry}});
}

void HomeReader::addMarketplace(const std::string &name, const std::string &source, const Path &file)
{
    if (source.empty())
        leaveOut(Kind::Marketplace, name, file, Tr::tr("It is neither a folder nor a git repository."));
    else if (source.starts_with("http") && !QUrl(qs(source)).userInfo().isEmpty())
        leaveOut(Kind::Marketplace, name, file, Tr::tr("Its address holds a login."));
    else
        contents.found.push_back(
            {{Kind::Marketplace, name, lineFrom(source), home / file}, recipe::Marketplace{source}});
}

void HomeReader::addProvider(const std::string &id, recipe::Provider provider, const Path &file, bool hasMore)
{
    const QUrl url(qs(textAt(provider.settings, {"baseUrl"})));
    if (!url.userInfo().isEmpty() || url.hasQuery())
        return leaveOut(Kind::Provider, id, file, Tr::tr("Its address holds a login."));
    // Graft takes a key only from a variable that it keeps from commands.
    if (const std::string variable = textAt(provider.settings, {"keyVariable"});
        !variable.ends_with("_KEY") && !variable.ends_with("_TOKEN"))
        provider.settings.erase("keyVariable");
    const QString note =
        hasMore ? Tr::tr("Its headers and other options for requests are not copied.") : QString();
    contents.found.push_back({{.kind = Kind::Provider,
                               .name = id,
                               .description = url.host().toStdString(),
                               .place = home / file,
                               .note = note.toStdString()},
                              std::move(provider)});
}

void HomeReader::addPlugin(const std::string &name, const Path &folder, const Text &note,
                           const Path &marketplace)
{
    if (!isFolder(folder))
        return leaveOut(
            Kind::Plugin, name, folder,
            Tr::tr("Its files are missing. Install it from its source, with: graft plugin add SOURCE"));
    recipe::Package package{name.substr(0, name.find('@', 1)), {{"", folder}}, {}, marketplace};
    Json manifest;
    for (const char *file :
         {"plugin.json", ".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "package.json"}) {
        if (manifest.is_null())
            manifest = document(folder / file);
    }
    if (!textAt(manifest, {"name"}).empty())
        package.name = textAt(manifest, {"name"});
    else if (manifest.is_null())
        package.files[m_agent == "pi" ? "package.json" : ".claude-plugin/plugin.json"] =
            dumpJson({{"name", package.name}});
    contents.found.push_back({{.kind = Kind::Plugin,
                               .name = name,
                               .description = lineFrom(textAt(manifest, {"description"}), 200),
                               .place = folder,
                               .note = note.value},
                              std::move(package)});
}

void HomeReader::addLoose(Kind kind, const Path &folder, const Path &manifest, Json fields)
{
    std::vector<std::string> names;
    for (const Path &entry : entriesIn(home / folder)) {
        if (!isHidden(entry) && (entry.extension() == ".md" || isFolder(entry)))
            names.push_back(entry.stem());
    }
    if (names.empty())
        return;
    const std::string name = fill("%1-%2", m_agent, folder);
    fields["name"] = name;
    contents.found.push_back(
        {{kind, name, lineFrom(join(names, ", "), 200), home / folder},
         recipe::Package{name, {{folder, home / folder}}, {{manifest, dumpJson(fields)}}}});
}

void HomeReader::addHooks(const Json &events, const Path &file, const Path &manifest, const Text &note)
{
    Json hooks = Json::object();
    std::vector<std::string> names;
    for (const auto &[event, groups] : membersAt(events, {})) {
        if (groups.is_array() && !groups.empty())
            hooks[names.emplace_back(event)] = groups;
    }
    if (names.empty())
        return;
    const std::string name = fill(file.stem() == "config" ? "%1-config-hooks" : "%1-hooks", m_agent);
    contents.found.push_back({{.kind = Kind::Hooks,
                               .name = name,
                               .description = lineFrom(join(names, ", ")),
                               .place = home / file,
                               .note = note.value},
                              recipe::Package{name,
                                              {},
                                              {{manifest, dumpJson({{"name", name}})},
                                               {"hooks/hooks.json", dumpJson({{"hooks", hooks}}, 2)}}}});
}

void HomeReader::leaveOut(Kind kind, const Text &name, const Path &place, const Text &reason)
{
    contents.found.push_back(
        {{.kind = kind, .name = name.value, .place = home / place, .note = reason.value}});
}

} // namespace graft::homes
