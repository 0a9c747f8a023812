#include "loader/accepted.h"

#include "kernel/digest.h"
#include "kernel/plugin.h"
#include "kernel/yaml.h"
#include "loader/catalog.h"
#include "loader/clientgroup.h"
#include "loader/manifest.h"

namespace graft {
namespace {

// A patch grows when it is quoted in JSON.
constexpr size_t maxAcceptedBytes = 8 * maxYamlBytes;

PackagePatch patchIn(const Path &entry)
{
    // Resolved, so that the rows of one version never read the files of the next.
    std::error_code ignored;
    const Path root = is_directory(entry, ignored) ? canonical(entry, ignored) : entry;
    const auto name = Manifest::read(root).dsh.bundle.patch;
    const Path file = (root / name.value_or("")).lexically_normal();
    const auto text = name ? readTextFile(file, maxYamlBytes) : std::nullopt;
    if (!text)
        throw Error(Tr::tr("its files are missing from %1"), root);
    return {root, file, *text};
}

// By its spelling alone, since the folder's files and links can change at any time.
bool isOwnScript(const Json &row, const std::string &package)
{
    if (!row.contains("name") || !row["name"].is_string() || row.contains("group"))
        return false;
    const auto name = row["name"].get<std::string>();
    const auto module = findModule(name, "/", {package, "/"}, {});
    return module && !module->isNative() && !isShippedPlugin(name);
}

Json withoutScriptSettings(const PackagePatch &patch, const std::string &package)
{
    Json items = parseYaml(patch.text, patch.file, Expressions::Allow).value;
    for (Json &item : items) {
        if (!item.contains("insert") || (item.contains("id") && item["id"] != clientGroup))
            continue;
        for (Json &row : item["insert"]) {
            if (!isOwnScript(row, package))
                continue;
            if (row.contains("disabled") && row["disabled"].is_boolean())
                row.erase("disabled");
            row.erase("config");
        }
    }
    return items;
}

} // namespace

Path besideVersion(const Path &entry, std::string_view name)
{
    std::error_code notALink;
    const Path version =
        (entry.parent_path() / read_symlink(entry, notALink)).lexically_normal().parent_path();
    return !notALink && version.parent_path().filename() == ".packages" ? version / name : Path();
}

Path acceptedModule(const Path &version, const Path &module)
{
    return version / fill("%1-%2", digestName(module.native()), module.filename());
}

Accepted Accepted::read(const Path &entry)
{
    const Path file = besideVersion(entry, fileName);
    const auto text = file.empty() ? std::nullopt : readTextFile(file, maxAcceptedBytes);
    try {
        return text ? fromJson<Accepted>(parseJson(*text)) : Accepted();
    } catch (const Error &error) {
        throw Error("%1: %2", file, error.what());
    }
}

UsablePatch UsablePatch::read(const std::string &package, const Path &entry)
{
    const Path parts = besideVersion(entry, partsPatchName);
    if (const auto text = parts.empty() ? std::nullopt : readTextFile(parts, maxYamlBytes))
        return {{parts.parent_path(), parts, *text}};
    const std::optional<PackagePatch> accepted = Accepted::read(entry).linkedPatch;
    if (!accepted)
        return {patchIn(entry)};
    if (std::error_code ignored; weakly_canonical(accepted->root, ignored) != accepted->root)
        throw Error(Tr::tr("%1 now leads to another folder; update the plugin to review that"),
                    accepted->root);
    const Path version = besideVersion(entry, Accepted::fileName).parent_path();
    try {
        const PackagePatch present = patchIn(accepted->root);
        if (present.root == accepted->root && present.file == accepted->file
            && withoutScriptSettings(present, package) == withoutScriptSettings(*accepted, package))
            return {present, {}, version};
        return {*accepted,
                fill(Tr::tr("the change to %1 is held back; update the plugin to review it"), present.file),
                version};
    } catch (const std::runtime_error &error) {
        return {*accepted, error.what(), version};
    }
}

} // namespace graft
