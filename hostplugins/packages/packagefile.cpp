#include "packagefile.h"

#include "host/packagetools.h"
#include "host/paths.h"
#include "host/semver.h"
#include "kernel/yaml.h"
#include "loader/manifest.h"
#include "loader/profile.h"

namespace graft {
namespace {

// The versions of DeepSeek Harness whose plugins Graft runs.
const Version firstDsh{{0, 1, 0}, {"rc", "6"}};
const Version endOfDsh{{0, 3, 0}, {"0"}};

std::string entryIn(const Json &exports)
{
    for (const char *key : {".", "node", "import", "default"}) {
        if (exports.contains(key))
            return entryIn(exports[key]);
    }
    return exports.is_string() ? exports.get<std::string>() : "";
}

} // namespace

PackageFile PackageFile::read(const Path &folder)
{
    const auto text = readTextFile(folder / Manifest::fileName, maxYamlBytes);
    if (!text)
        throw Error(Tr::tr("this is not a package: it has no package.json"));
    PackageFile file;
    try {
        const Json json = parseJson(*text);
        file = fromJson<PackageFile>(json);
        // A misspelt grant would otherwise be missed until the plugin is refused.
        if (const Json::json_pointer grants("/graft/grants"); json.contains(grants))
            fromJson<api::Grants>(json[grants], UnknownKeys::Refuse).check();
    } catch (const Error &error) {
        throw Error("%1: %2", Manifest::fileName, error.what());
    }
    if (!isPackageName(file.name) || isShippedBundle(file.name))
        throw Error(Tr::tr("\"%1\" cannot be the name of a package"), file.name);
    if (!file.version.empty() && !Version::parse(file.version))
        throw Error(Tr::tr("\"%1\" is not a version"), file.version);
    if (file.dsh.bundle.patch.empty())
        throw Error(Tr::tr("%1 is not a plugin: its package.json has no dsh.bundle.patch"), file.name);
    const Path patch = resolvePath((folder / file.dsh.bundle.patch).lexically_normal());
    if (!isWithin(patch, folder) || !is_regular_file(patch))
        throw Error(Tr::tr("the patch %1 is not a file of the package"), file.dsh.bundle.patch);
    return file;
}

void PackageFile::checkEngines(const std::string &nodeVersion) const
{
    const auto check = [&](const char *engine, const std::string &present, const auto &isMet) {
        if (!engines.contains(engine))
            return;
        const std::string wanted =
            engines[engine].is_string() ? engines[engine].get<std::string>() : dumpJson(engines[engine]);
        const auto range = VersionRange::parse(wanted);
        if (!range)
            throw Error(Tr::tr("engines.%1 of %2 is not a range of versions: %3"), engine, name, wanted);
        if (!isMet(*range))
            throw Error(Tr::tr("%1 needs %2 %3, and this machine has %4"), name, engine, wanted, present);
    };
    const auto admitting = [](const std::string &text) {
        return [version = Version::parse(text)](const VersionRange &range) {
            return !version || range.admits(*version);
        };
    };
    check("dsh", fill(Tr::tr("Graft, which stands for 0.1.0-rc.6 to 0.2.x")),
          [](const VersionRange &range) { return range.admitsAny(firstDsh, endOfDsh); });
    check("graft", GRAFT_VERSION, admitting(GRAFT_VERSION));
    check("node", nodeVersion, admitting(nodeVersion));
}

std::string PackageFile::neededBuild(const Path &folder) const
{
    const Path entry = folder / (exports.is_null() ? main : entryIn(exports));
    // A plugin may be a thin layer over a program of its own.
    const Json programs =
        parseJson(readTextFile(folder / Manifest::fileName, maxYamlBytes).value_or("")).value("bin", Json());
    const bool hasPrograms = std::all_of(programs.begin(), programs.end(), [&](const Json &program) {
        return !program.is_string() || exists(folder / program.get<std::string>());
    });
    if (hasPrograms && (exists(entry) || exists(Path(entry) += ".js")))
        return {};
    for (const char *script : {"build", "bundle", "prepare", "prepack"}) {
        if (scripts.contains(script))
            return script;
    }
    return {};
}

} // namespace graft
