#include "bridge/reader.h"

#include "host/packagetools.h"
#include "host/paths.h"
#include "kernel/cut.h"
#include "kernel/jsonfile.h"

namespace graft {
namespace {

constexpr size_t maxDocumentBytes = size_t(16) << 20;
// Links can make a small folder a very large tree.
constexpr size_t maxVisits = 100'000;

} // namespace

std::vector<std::string> textsIn(const Json &value)
{
    std::vector<std::string> texts;
    for (const Json &item : value) {
        if (item.is_string())
            texts.push_back(item.get<std::string>());
    }
    return texts;
}

std::string lineFrom(std::string_view text, size_t maxBytes)
{
    return startOnOneLine(text, maxBytes).toStdString() + (text.size() > maxBytes ? "…" : "");
}

PackageReader::PackageReader(Path root)
    : m_root(std::move(root))
{}

bool PackageReader::has(const Path &path) const
{
    return statusOf(m_root / path).has_value();
}

Json PackageReader::readJson(const Path &file) const
{
    const auto text = readTextFile(pathInPackage(m_root, file), maxDocumentBytes);
    try {
        Json document = text ? parseJson(*text) : Json();
        if (text && !document.is_object())
            throw Error(Tr::tr("it must hold a JSON object"));
        return document;
    } catch (const Error &error) {
        throw Error("%1: %2", file, error.what());
    }
}

void PackageReader::describe(const Json &manifest, const std::string &otherName)
{
    package.name = trimmed(textAt(manifest, {"name"}));
    if (package.name.empty())
        package.name = otherName;
    if (!isPackageName(package.name))
        package.name = skillNameFrom(qs(package.name));
    package.version = textAt(manifest, {"version"});
    package.description = textAt(manifest, {"description"});
}

void PackageReader::leaveOut(const Text &what, const Text &reason)
{
    package.leftOut.push_back({what.value, reason.value});
}

void PackageReader::attempt(const Text &what, const std::function<void()> &step)
{
    try {
        step();
    } catch (const std::filesystem::filesystem_error &error) {
        leaveOut(what, error.code().message());
    } catch (const Error &error) {
        leaveOut(what, error.what());
    }
}

std::vector<Path> PackageReader::childrenOf(const Path &folder)
{
    std::vector<Path> children;
    for (const Path &entry : entriesIn(pathInPackage(m_root, folder))) {
        if (++m_visits > maxVisits)
            throw Error(Tr::tr("the package has too many files to search"));
        if (const std::string name = entry.filename(); !name.starts_with('.') && name != "node_modules")
            children.push_back((folder / name).lexically_normal());
    }
    return children;
}

std::vector<Path> PackageReader::markdownIn(const Path &path, int depth)
{
    std::vector<Path> files;
    attempt(path, [&] {
        if (!is_directory(pathInPackage(m_root, path)))
            return files.push_back(path.lexically_normal());
        for (const Path &child : childrenOf(path)) {
            if (child.extension() == ".md" && qs(child.stem().native()).toLower() != "readme")
                files.push_back(child);
            else if (depth > 0 && is_directory(m_root / child))
                std::ranges::move(markdownIn(child, depth - 1), std::back_inserter(files));
        }
    });
    return files;
}

std::vector<Path> PackageReader::skillsIn(const Path &path, int depth)
{
    std::vector<Path> files;
    attempt(path, [&] {
        if (!is_directory(pathInPackage(m_root, path)))
            return files.push_back(path.lexically_normal());
        const std::vector<Path> children = childrenOf(path);
        if (const auto own = std::ranges::find_if(children, isSkillFile); own != children.end())
            return files.push_back(*own);
        for (const Path &child : children) {
            if (depth > 0 && is_directory(m_root / child))
                std::ranges::move(skillsIn(child, depth - 1), std::back_inserter(files));
        }
    });
    return files;
}

void PackageReader::forEachDocument(const Json &given, const Path &usual,
                                    const std::function<void(const std::string &, const Json &)> &take)
{
    Json items = given.is_array() ? given : given.is_null() ? Json::array() : Json::array({given});
    if (!usual.empty() && has(usual))
        items.insert(items.begin(), usual.string());
    std::set<Path> files;
    for (int written = 0; const Json &item : items) {
        const Path file = item.is_string() ? item.get<std::string>() : "";
        attempt(file.empty() ? "plugin.json" : file, [&] {
            if (file.empty())
                return take(++written == 1 ? "manifest" : fill("manifest-%1", written), item);
            if (file.extension() == ".mcpb" || file.extension() == ".dxt")
                throw Error(Tr::tr("Graft does not unpack bundles of MCP servers"));
            if (!has(file))
                throw Error(Tr::tr("the package has no such file"));
            if (files.insert(pathInPackage(m_root, file)).second)
                take(file.stem(), readJson(file));
        });
    }
}

bool PackageReader::isNew(api::PackagePart::Kind kind, const Path &file)
{
    if (!is_regular_file(pathInPackage(m_root, file)))
        throw Error(Tr::tr("the package has no such file"));
    return m_read.emplace(kind, pathInPackage(m_root, file)).second;
}

void PackageReader::add(api::PackagePart info, std::string plugin, Json config)
{
    package.parts.push_back({std::move(info), std::move(plugin), std::move(config)});
}

ForeignPackage PackageReader::finish()
{
    for (const auto &[key, names] : m_unused)
        leaveOut(fill(Tr::tr("The field \"%1\" of %2"), key.toStdString(), lineFrom(join(names, ", "))),
                 key == "allowed-tools" ? Tr::tr("the session's permissions decide what runs without asking")
                                        : Tr::tr("Graft does not act on this field of the front matter"));
    return std::move(package);
}

} // namespace graft
