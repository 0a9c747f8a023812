#include "host/npm.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "kernel/plugin.h"

#include <QRegularExpression>

// Packages by name, with a version, range or tag after "@". npm picks the version and checks its integrity.
namespace graft {
namespace {

constexpr size_t maxManifestBytes = 1 << 20;

std::string nameIn(const std::string &source)
{
    return source.substr(0, source.find('@', 1));
}

std::optional<std::string> recognise(const std::string &written)
{
    // Not the other things that npm takes after "@", such as a folder or a repository.
    static const QRegularExpression wanted(R"(\A(@[\w^~<>=*][\w^~<>=*|.+ -]*)?\z)");
    std::string source = written.starts_with("npm:") ? written.substr(4) : written;
    const std::string name = nameIn(source);
    if (!isPackageName(name) || !wanted.match(qs(source.substr(name.size()))).hasMatch())
        return std::nullopt;
    return source;
}

Task<> download(Subprocess *subprocess, PackageFetch fetch, Stop stop)
{
    const Path downloads = fetch.scratch / "downloads";
    create_directory(downloads);
    // Or npm would take a folder around this one for its project.
    writeNewFile(fetch.scratch / "package.json", "{}");
    co_await runNpm(subprocess, {"pack", "--", fetch.source}, downloads, fetch.scratch, stop);
    const std::vector<Path> archives = entriesIn(downloads);
    if (archives.size() != 1)
        throw Error(Tr::tr("npm fetched nothing for %1"), fetch.source);
    co_await unpackPackage(subprocess, archives.front(), fetch, stop);

    const std::string name = nameIn(fetch.source);
    const Json manifest =
        parseJson(readTextFile(fetch.folder / "package.json", maxManifestBytes).value_or("{}"));
    if (!manifest.contains("name") || manifest["name"] != name)
        throw Error(Tr::tr("what the registry has for %1 is a package of another name"), name);
}

void apply(Context ctx, Packages &packages, Subprocess &subprocess)
{
    packages.addSource(ctx, "npm", {40, recognise, std::bind_front(download, &subprocess)});
}

GRAFT_PLUGIN("package-source-npm", apply)

} // namespace
} // namespace graft
