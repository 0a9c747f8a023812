#include "foreign.h"

#include "bridge/parts.h"
#include "kernel/jsonfile.h"
#include "kernel/yaml.h"
#include "loader/manifest.h"

#include <QRegularExpression>

namespace graft {
namespace {

// Null where it is absent or broken, which matters only to a package of Graft's own.
Json npmManifestIn(const Path &folder)
{
    try {
        return parseJson(readTextFile(folder / Manifest::fileName, maxYamlBytes).value_or("null"));
    } catch (const Error &) {
        return {};
    }
}

// The last word of a path, an address or NAME@MARKET, for a package with no name of its own.
std::string nameInSource(const std::string &source)
{
    static const QRegularExpression name(R"(([\w.-]+?)(\.git|\.tgz|\.tar\.gz|\.tar|\.zip)?(@[^/:]*)?/*\z)");
    const QString text = qs(source);
    const QString folder = text.section("path:", 1).section('&', 0, 0);
    return name.match(folder.isEmpty() ? text.section('#', 0, 0) : folder).captured(1).toStdString();
}

} // namespace

Task<std::optional<ForeignPackage>> readForeign(Context ctx, Path folder, std::string source, Stop stop)
{
    auto *bridge = ctx.find<Bridge>();
    if (bridge && valueAt(npmManifestIn(folder), {"dsh", "bundle"}).is_null()) {
        const Work work(ctx.providerOf<Bridge>(), "reading a package", stop);
        if (auto package = co_await bridge->read(folder, nameInSource(source), work.stop()))
            co_return package;
        if (co_await bridge->readMarketplace(folder, work.stop()))
            throw Error(Tr::tr("%1 is a marketplace. Add it under Marketplaces, or with: graft plugin "
                               "marketplace add %1"),
                        source);
    }
    if (!exists(folder / Manifest::fileName))
        throw Error(
            Tr::tr("this is not a package: it has no package.json, and no plugin.json of a known format"));
    co_return std::nullopt;
}

PackageFile packageFileOf(const ForeignPackage &package, const Path &folder)
{
    PackageFile file{package.name, package.version, package.description};
    const Json manifest = npmManifestIn(folder);
    if (std::ranges::all_of(package.parts, [](const auto &part) { return part.info.programs.empty(); }))
        return file;
    for (const auto &[name, range] : valueAt(manifest, {"dependencies"}).items()) {
        if (range.is_string())
            file.dependencies[name] = range.get<std::string>();
    }
    return file;
}

api::ForeignContents contentsOf(const ForeignPackage &package)
{
    api::ForeignContents contents{package.format, {}, package.leftOut, package.options};
    std::ranges::transform(package.parts, std::back_inserter(contents.parts), &ForeignPart::info);
    return contents;
}

std::string patchOf(const ForeignPackage &package, const Path &files)
{
    const std::string service(PackageOptions::serviceName);
    std::vector<std::string> rows;
    const auto insert = [&](const std::string &id, const std::string &plugin, Json config,
                            bool needsOptions) {
        config["package"] = toJson(PackagePlace{package.name, files});
        Json row{{"id", id}, {"name", plugin}, {"config", std::move(config)}};
        if (!package.options.empty())
            row["isolate"][service] = package.name;
        if (needsOptions)
            row["inject"].push_back(service);
        rows.push_back(dumpJson(row));
    };
    if (!package.options.empty())
        insert(prefixOf(package.name) + "/options", "part-options", toJson(OptionsPart{{}, package.options}),
               false);
    for (const ForeignPart &part : package.parts)
        insert(part.info.row, part.plugin, part.config, !package.options.empty());
    std::string patch = rows.empty() ? "[]\n" : fill("- insert:\n    - %1\n", join(rows, "\n    - "));
    if (patch.size() > maxYamlBytes)
        throw Error(Tr::tr("the parts of %1 take more than %2 bytes to describe"), package.name,
                    maxYamlBytes);
    return patch;
}

} // namespace graft
