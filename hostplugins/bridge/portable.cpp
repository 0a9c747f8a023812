#include "portable.h"

#include "bridge/reader.h"
#include "host/paths.h"

#include <QRegularExpression>
#include <QUrl>

namespace graft {
namespace {

constexpr std::string_view schemaHome = "https://agent-plugins.org/schemas/";

struct PortableManifest
{
    struct Author
    {
        std::string name;
        std::string email;
        std::string url;
    };

    std::string name;
    std::string version;
    std::string description;
    Author author;
    std::string homepage;
    std::string repository;
    std::string license;
    std::vector<std::string> keywords;
};

struct PortableProgram
{
    std::string type;
    std::string command;
    std::vector<std::string> args;
    std::map<std::string, std::string> env;
    std::string cwd = "./";
};

struct PortableAddress
{
    std::string type;
    std::string url;
    std::map<std::string, std::string> headers;
};

void require(bool isMet, const Text &problem)
{
    if (!isMet)
        throw Error("%1", problem.value);
}

bool hasForm(const std::string &text, const char *form)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(QString(form))).match(qs(text)).hasMatch();
}

// A null would pass for an absent field.
template<class Fields>
Fields strictly(const Json &object)
{
    require(object.is_object() && std::ranges::none_of(object, &Json::is_null),
            Tr::tr("it must be an object with no null in it"));
    return fromJson<Fields>(object, UnknownKeys::Refuse);
}

void checkSchema(const Json &document, std::string_view name)
{
    const std::string wanted = fill("%1%2/%3.schema.json", schemaHome, "1.0.0", name);
    require(textAt(document, {"$schema"}) == wanted, fill(Tr::tr("its $schema must be %1"), wanted));
}

void checkManifest(PackageReader &reader, const Json &manifest)
{
    checkSchema(manifest, "plugin");
    const Json known = toJson(PortableManifest());
    Json fields = Json::object();
    for (const auto &[key, value] : manifest.items()) {
        if (known.contains(key))
            fields[key] = value;
        else if (key != "$schema" && (key != "extensions" || !value.is_object()))
            reader.leaveOut(fill(Tr::tr("The field \"%1\" of %2"), key, "plugin.json"),
                            Tr::tr("Agent Plugins 1.0 has no such field"));
    }
    require(hasForm(strictly<PortableManifest>(fields).name,
                    R"((?!.*(--|\.\.))[a-z0-9]([a-z0-9.-]{0,62}[a-z0-9])?)"),
            Tr::tr("its name must have up to 64 small letters, digits, single hyphens and single dots"));
}

void checkSkill(const Path &file, const std::string &folder)
{
    const auto fields = MarkdownFile::read(file).fields;
    require(
        fields["name"] == qs(folder) && folder.size() <= 64 && fields["name"].isLower()
            && hasForm(folder, R"([\p{L}\p{N}]+(-[\p{L}\p{N}]+)*)"),
        Tr::tr("its name must be that of its folder, in up to 64 small letters, digits and single hyphens"));
    require(!fields["description"].isEmpty() && fields["description"].toUcs4().size() <= 1024,
            Tr::tr("it needs a description of up to 1,024 characters"));
}

void readSkills(PackageReader &reader)
{
    const Path skills = pathInPackage(reader.root(), "skills");
    require(is_directory(skills), Tr::tr("it is not a folder"));
    for (const Path &folder : entriesIn(skills)) {
        const Path file = "skills" / folder.filename() / "SKILL.md";
        if (!reader.has(file))
            continue;
        reader.attempt(file, [&] {
            checkSkill(pathInPackage(reader.root(), file), folder.filename());
            reader.addSkill(file);
        });
    }
}

void checkProgram(const PortableProgram &program, const Path &root)
{
    require(hasForm(program.command, R"(\./.+|[^/\s]+)"),
            Tr::tr("its command must be one name, or a path that begins with ./"));
    require(!program.env.contains("PLUGIN_ROOT") && !program.env.contains("PLUGIN_DATA"),
            Tr::tr("it may not set PLUGIN_ROOT or PLUGIN_DATA"));
    require(hasForm(program.cwd, R"(\./.*|\$\{PLUGIN_(ROOT|DATA)\}(/.*)?)"),
            Tr::tr("its cwd must begin with ./, ${PLUGIN_ROOT} or ${PLUGIN_DATA}"));
    // The data folder does not exist yet, so the package stands in for it.
    pathInPackage(root, filledIn(program.cwd, {{"PLUGIN_ROOT", "."}, {"PLUGIN_DATA", "."}}));
}

void checkAddress(const PortableAddress &address)
{
    const QUrl url(qs(address.url), QUrl::StrictMode);
    const bool isLoopback = hasForm(url.host().toStdString(), R"(localhost|::1|127(\.\d+){3})");
    require(url.isValid() && !url.host().isEmpty() && !url.authority().contains('@') && !url.hasFragment()
                && (url.scheme() == u"https" || (url.scheme() == u"http" && isLoopback)),
            Tr::tr("its url must be https, or http on this machine, with no user or fragment"));
    std::set<QString> names;
    for (const auto &[name, value] : address.headers)
        require(hasForm(name, R"([\w!#$%&'*+.^`|~-]+)") && hasForm(value, R"([^\x00-\x08\x0a-\x1f\x7f]*)")
                    && names.insert(qs(name).toLower()).second,
                fill(Tr::tr("its header %1 is not valid, or is there twice"), name));
}

void readServers(PackageReader &reader)
{
    const Json document = reader.readJson("mcp.json");
    checkSchema(document, "mcp");
    require(document.size() == 2 && document.value("mcpServers", Json()).is_object(),
            Tr::tr("it must have $schema, the object mcpServers and nothing else"));
    for (const auto &[name, entry] : document["mcpServers"].items()) {
        reader.attempt(fill(Tr::tr("The MCP server %1"), name), [&] {
            const std::string type = textAt(entry, {"type"});
            require(type == "stdio" || type == "streamable-http" || type == "sse",
                    Tr::tr("its type must be stdio or streamable-http"));
            if (type == "stdio")
                checkProgram(strictly<PortableProgram>(entry), reader.root());
            else
                checkAddress(strictly<PortableAddress>(entry));
            reader.addServer(name, entry, true);
        });
    }
}

} // namespace

std::optional<ForeignPackage> readPortable(const PackageFolder &folder)
{
    PackageReader reader(folder.root);
    const Json manifest = reader.readJson("plugin.json");
    // Other programs have a plugin.json too.
    if (!textAt(manifest, {"$schema"}).starts_with(schemaHome))
        return std::nullopt;
    try {
        checkManifest(reader, manifest);
    } catch (const Error &error) {
        throw Error("plugin.json: %1", error.what());
    }
    reader.describe(manifest, {});
    if (reader.has("skills"))
        reader.attempt("skills", [&] { readSkills(reader); });
    if (reader.has("mcp.json"))
        reader.attempt("mcp.json", [&] { readServers(reader); });

    std::set<std::string> namespaces;
    if (const Json extensions = manifest.value("extensions", Json()); extensions.is_object()) {
        for (const auto &[name, value] : extensions.items())
            namespaces.insert(name);
    }
    for (const Path &entry : entriesIn(folder.root)) {
        if (is_directory(entry) && hasForm(entry.filename(), R"([a-z]{2,}(\.[\w-]+)+)"))
            namespaces.insert(entry.filename());
    }
    for (const std::string &name : namespaces)
        reader.leaveOut(name, Tr::tr("it is an extension for another agent"));
    return reader.finish();
}

} // namespace graft
