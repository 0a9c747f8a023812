#include "shelf.h"

#include "host/paths.h"
#include "kernel/savefile.h"
#include "loader/manifest.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <fcntl.h>

namespace graft {
namespace {

constexpr size_t maxFileBytes = 256 << 10;
constexpr int maxVersions = 500;
constexpr std::string_view patchFile = "cordis.patch.yml";
constexpr std::string_view sessionFile = "session";

struct PackageJson
{
    std::string name;
    std::string version;
    std::string description;
    std::string type = "module";
    Json dsh{{"bundle", {{"patch", fill("./%1", patchFile)}}}};
    struct
    {
        std::string title;
        int64_t definedAt = 0;
        api::Grants grants;
    } graft;
};

void checkId(const std::string &pluginId)
{
    static const QRegularExpression form(R"(\A[a-z][a-z0-9-]{0,49}\z)");
    if (!form.match(qs(pluginId)).hasMatch())
        throw Error(Tr::tr("\"%1\" cannot name a plugin: use up to 50 lowercase letters, digits and -"),
                    firstBytes(pluginId, 100));
}

std::string packageIdOf(int number)
{
    return fill("v%1", number);
}

std::string textIn(const Path &folder, std::string_view name)
{
    return readTextFile(folder / name, maxFileBytes).value_or("");
}

api::DynamicVersion versionIn(const Path &folder)
{
    const auto package = fromJson<PackageJson>(parseJson(textIn(folder, Manifest::fileName)));
    return {folder.filename(), package.graft.title, package.description, package.graft.grants,
            package.graft.definedAt};
}

void writePackage(const Path &folder, const DynamicPlugins::Draft &draft, int number)
{
    const PackageJson package{
        .name = draft.pluginId,
        .version = fill("0.%1.0", number),
        .description = draft.version.purpose,
        .graft = {draft.version.name, QDateTime::currentMSecsSinceEpoch(), draft.version.grants}};
    std::string patch;
    if (!draft.code.host.empty()) {
        saveFile(folder / Shelf::hostFile, draft.code.host);
        patch += fill("- insert:\n    - { id: %1-host, name: ./%2 }\n", draft.pluginId, Shelf::hostFile);
    }
    if (!draft.code.client.empty()) {
        saveFile(folder / Shelf::clientFile, draft.code.client);
        patch += fill("- id: client\n  insert:\n    - { id: %1-client, name: ./%2 }\n", draft.pluginId,
                      Shelf::clientFile);
    }
    saveFile(folder / patchFile, patch);
    saveFile(folder / Manifest::fileName, dumpJson(toJson(package), 2) + '\n');
}

/// Fills a hidden folder, and gives it the first name, from 1 on, that is free. So nobody sees half of it.
int publish(const Path &parent, const std::function<std::string(int)> &nameOf,
            const std::function<void(const Path &, int)> &write)
{
    create_directories(parent);
    for (int number = 1; number <= maxVersions; ++number) {
        const Path target = parent / nameOf(number);
        if (statusOf(target))
            continue;
        const QTemporaryDir staging(qs((parent / ".XXXXXX").native()));
        if (!staging.isValid())
            throw Error(Tr::tr("cannot write %1: %2"), parent, staging.errorString());
        write(staging.path().toStdString(), number);
        if (::renameat2(AT_FDCWD, qUtf8Printable(staging.path()), AT_FDCWD, target.c_str(), RENAME_NOREPLACE)
            == 0)
            return number;
        if (errno != EEXIST)
            throw systemError(target.native());
    }
    throw Error(Tr::tr("%1 is past the limit of %2 versions"), parent / nameOf(1), maxVersions);
}

std::string numbered(const std::string &name, int number)
{
    return number == 1 ? name : fill("%1-%2", name, number);
}

} // namespace

Shelf::Shelf(Path root)
    : m_root(std::move(root))
{}

std::vector<api::DynamicPlugin> Shelf::list() const
{
    std::vector<api::DynamicPlugin> plugins;
    for (const Path &folder : entriesIn(m_root)) {
        api::DynamicPlugin plugin{.pluginId = folder.filename()};
        if (plugin.pluginId.starts_with('.'))
            continue;
        try {
            plugin.sessionId = textIn(folder, sessionFile);
            for (int number = 1; statusOf(folder / packageIdOf(number)); ++number)
                plugin.versions.push_back(versionIn(folder / packageIdOf(number)));
        } catch (const Error &error) {
            plugin.problem = fill("%1: %2", folder, error.what());
        }
        if (!plugin.versions.empty())
            plugins.push_back(std::move(plugin));
    }
    return plugins;
}

api::DynamicDefinition Shelf::read(const api::DynamicRef &ref) const
{
    const Path folder = folderOf(ref);
    return {versionIn(folder), {textIn(folder, hostFile), textIn(folder, clientFile)}};
}

Path Shelf::folderOf(const std::string &pluginId) const
{
    checkId(pluginId);
    if (!statusOf(m_root / pluginId))
        throw Error(Tr::tr("there is no dynamic plugin %1"), pluginId);
    return m_root / pluginId;
}

Path Shelf::folderOf(const api::DynamicRef &ref) const
{
    const Path folder = folderOf(ref.pluginId) / ref.packageId;
    if (ref.packageId != packageIdOf(qs(ref.packageId).mid(1).toInt()) || !statusOf(folder))
        throw Error(Tr::tr("%1 has no version %2"), ref.pluginId, firstBytes(ref.packageId, 100));
    return resolvePath(folder);
}

api::DynamicRef Shelf::add(DynamicPlugins::Draft draft) const
{
    if (std::max(draft.code.host.size(), draft.code.client.size()) > maxFileBytes)
        throw Error(Tr::tr("a half is larger than the limit of %1 KiB"), maxFileBytes >> 10);
    if (!draft.isNew) {
        const auto write = [&](const Path &folder, int number) { writePackage(folder, draft, number); };
        return {draft.pluginId, packageIdOf(publish(folderOf(draft.pluginId), packageIdOf, write))};
    }
    const std::string wish = draft.pluginId;
    publish(m_root, std::bind_front(numbered, wish), [&](const Path &folder, int number) {
        draft.pluginId = numbered(wish, number);
        checkId(draft.pluginId);
        saveFile(folder / sessionFile, draft.sessionId);
        create_directory(folder / packageIdOf(1));
        writePackage(folder / packageIdOf(1), draft, 1);
    });
    return {draft.pluginId, packageIdOf(1)};
}

void Shelf::remove(const std::string &pluginId) const
{
    remove_all(folderOf(pluginId));
}

Path Shelf::copy(const api::DynamicRef &ref, const Path &parent) const
{
    const Path source = folderOf(ref);
    const auto nameOf = std::bind_front(numbered, fill("%1-%2", ref.pluginId, ref.packageId));
    return parent / nameOf(publish(parent, nameOf, [&](const Path &folder, int) {
               std::filesystem::copy(source, folder);
           }));
}

} // namespace graft
