#include "store.h"

#include "api/messages.h"
#include "bridge/parts.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "kernel/jsonfile.h"
#include "loader/accepted.h"
#include "loader/manifest.h"
#include "loader/profile.h"

#include <fcntl.h>
#include <sys/file.h>

namespace graft {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view recordName = "install.json";
constexpr Milliseconds storeRetryDelay(10);

// Empty if another holds it. The lock ends with the process, however that ends.
Descriptor tryLockFolder(const Path &folder)
{
    Descriptor held(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (held && ::flock(held.number(), LOCK_EX | LOCK_NB) == 0)
        return held;
    if (errno != EWOULDBLOCK && errno != ENOENT)
        throw systemError(fill(Tr::tr("cannot lock %1"), folder));
    return Descriptor();
}

using Names = std::vector<std::string>;

void setListed(Names &names, const std::string &name, bool isListed)
{
    if (!isListed)
        std::erase(names, name);
    else if (std::ranges::count(names, name) == 0)
        names.push_back(name);
}

Task<> editProfile(Path profile, std::function<void(Names &bundles, Names &disabled)> change)
{
    const JsonFile file(profile / Manifest::fileName);
    const auto edit = [&](Json &json) {
        auto manifest = fromJson<Manifest>(json);
        const bool hadDisabled = !manifest.graft.disabled.empty();
        change(manifest.dsh.profile.bundles, manifest.graft.disabled);
        json["dsh"]["profile"]["bundles"] = toJson(manifest.dsh.profile.bundles);
        if (hadDisabled || !manifest.graft.disabled.empty())
            json["graft"]["disabled"] = toJson(manifest.graft.disabled);
    };
    co_await file.update(edit, {});
}

// Either way, nothing of it stays switched off.
void setInstalled(const std::string &name, bool isInstalled, Names &bundles, Names &disabled)
{
    setListed(bundles, name, isInstalled);
    std::erase_if(disabled, [&](const std::string &one) {
        return one == name || one.starts_with(prefixOf(name) + '/');
    });
}

std::string problemOfPackage(const std::string &name, const Path &entry)
{
    try {
        return UsablePatch::read(name, entry).heldBack;
    } catch (const std::runtime_error &error) {
        return error.what();
    }
}

} // namespace

PackageStore::PackageStore(const Path &profile)
    : m_profile(resolvePath(profile))
    , m_versions(m_profile / ".packages")
{}

api::PackageList PackageStore::list() const
{
    Manifest manifest;
    try {
        manifest = Manifest::read(m_profile);
    } catch (const Error &error) {
        return {.problem = error.what()};
    }
    api::PackageList list;
    for (const std::string &name : manifest.dsh.profile.bundles) {
        if (isShippedBundle(name))
            continue;
        api::PackageInfo &info = list.packages.emplace_back();
        if (const auto version = current(name)) {
            info.review = version->record.review;
            if (const auto previous = previousOf(*version))
                info.previousVersion = previous->record.review.version;
        }
        info.review.name = name;
        info.isEnabled = std::ranges::count(manifest.graft.disabled, name) == 0;
        std::ranges::copy_if(manifest.graft.disabled, std::back_inserter(info.disabledParts),
                             [&](const std::string &row) { return row.starts_with(prefixOf(name) + '/'); });
        info.problem = problemOfPackage(name, packageEntry(m_profile, name));
    }
    return list;
}

bool PackageStore::has(const std::string &name) const
{
    return !isShippedBundle(name)
           && std::ranges::count(Manifest::read(m_profile).dsh.profile.bundles, name) > 0;
}

bool PackageStore::hasPart(const std::string &row) const
{
    return std::ranges::any_of(list().packages, [&](const api::PackageInfo &package) {
        const auto &contents = package.review.foreign;
        return contents && std::ranges::count(contents->parts, row, &api::PackagePart::row) > 0;
    });
}

std::optional<StoredVersion> PackageStore::current(const std::string &name) const
{
    return has(name) ? read(idBehind(packageEntry(m_profile, name))) : std::nullopt;
}

std::optional<StoredVersion> PackageStore::previousOf(const StoredVersion &version) const
{
    return read(version.record.previous);
}

std::optional<StoredVersion> PackageStore::read(const std::string &id) const
{
    if (id.empty() || !exists(m_versions / id / recordName))
        return std::nullopt;
    try {
        return StoredVersion{m_versions / id,
                             fromJson<InstallRecord>(JsonFile(m_versions / id / recordName).value())};
    } catch (const Error &) {
        // A damaged record must not keep a package from being replaced or removed.
        return std::nullopt;
    }
}

std::string PackageStore::idBehind(const Path &entry) const
{
    std::error_code notALink;
    const Path folder =
        (entry.parent_path() / read_symlink(entry, notALink)).lexically_normal().parent_path();
    return !notALink && folder.parent_path() == m_versions ? folder.filename() : "";
}

Task<Descriptor> PackageStore::lock(Stop stop) const
{
    Descriptor held;
    for (create_directory(m_versions); !(held = tryLockFolder(m_versions)); create_directory(m_versions))
        co_await sleep(storeRetryDelay, stop);
    co_return std::move(held);
}

StoredVersion PackageStore::stage(Descriptor &hold) const
{
    const StoredVersion version{m_versions / api::newId()};
    create_directories(version.scratch());
    hold = tryLockFolder(version.folder);
    return version;
}

void PackageStore::link(const StoredVersion &version) const
{
    const Path entry = packageEntry(m_profile, version.record.review.name);
    if (statusOf(entry) && idBehind(entry).empty())
        throw Error(Tr::tr("%1 was not put there by Graft; move it away first"), entry);
    create_directories(entry.parent_path());
    const Path next = version.folder / "link";
    fs::remove(next);
    create_symlink(version.files().lexically_relative(entry.parent_path()), next);
    fs::rename(next, entry);
}

Task<> PackageStore::commit(StoredVersion version) const
{
    const std::string name = version.record.review.name;
    const bool isListed = has(name);
    version.record.previous = isListed ? idBehind(packageEntry(m_profile, name)) : "";
    const JsonFile record(version.folder / recordName);
    co_await record.update([&](Json &json) { json = toJson(version.record); }, {});
    link(version);
    // Running trees watch package.json.
    if (isListed)
        ::utimensat(AT_FDCWD, (m_profile / Manifest::fileName).c_str(), nullptr, 0);
    else
        co_await editProfile(m_profile, std::bind_front(setInstalled, name, true));
}

Task<> PackageStore::unlist(std::string name) const
{
    return editProfile(m_profile, std::bind_front(setInstalled, std::move(name), false));
}

Task<> PackageStore::setEnabled(std::string name, bool isEnabled) const
{
    return editProfile(m_profile, [name = std::move(name), isEnabled](Names &, Names &disabled) {
        setListed(disabled, name, !isEnabled);
    });
}

std::vector<std::pair<Path, Descriptor>> PackageStore::seizeGarbage() const
{
    const Path modules = packageEntry(m_profile, "").parent_path();
    std::vector<Path> entries;
    for (const Path &entry : entriesIn(modules)) {
        const bool isScope = entry.filename().native().starts_with('@');
        std::ranges::copy(isScope ? entriesIn(entry) : std::vector{entry}, std::back_inserter(entries));
    }
    std::set<std::string> kept;
    for (const Path &entry : entries) {
        const std::string id = idBehind(entry);
        if (id.empty())
            continue;
        if (!has(entry.lexically_relative(modules))) {
            fs::remove(entry);
            continue;
        }
        kept.insert(id);
        if (const auto version = read(id))
            kept.insert(version->record.previous);
    }
    std::vector<std::pair<Path, Descriptor>> garbage;
    for (const Path &folder : entriesIn(m_versions)) {
        if (kept.contains(folder.filename()) || !is_directory(symlink_status(folder)))
            continue;
        if (Descriptor held = tryLockFolder(folder))
            garbage.emplace_back(folder, std::move(held));
    }
    return garbage;
}

Task<> PackageStore::collect() const
{
    try {
        if (!exists(m_versions))
            co_return;
        Descriptor held = co_await lock({});
        co_await offThread([&] {
            const auto garbage = seizeGarbage();
            held = Descriptor();
            for (const auto &[folder, hold] : garbage)
                removeTree(folder);
        });
    } catch (const std::runtime_error &error) {
        logWarning(fill(Tr::tr("unused packages were not deleted: %1"), error.what()));
    }
}

} // namespace graft
