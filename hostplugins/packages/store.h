#pragma once

#include "api/packages.h"
#include "kernel/files.h"
#include "kernel/task.h"

namespace graft {

/// What is kept beside the files of one version.
struct InstallRecord
{
    api::PackageReview review;
    /// What its manifest asks for, whatever the user has given or taken since.
    api::Grants askedGrants;
    /// Of the files as they were fetched.
    std::string digest;
    /// The id of the version that it replaced.
    std::string previous;
    /// The kind of source that an update asks, whichever others would take the same words by then.
    std::string sourceKind;
};

/// One version of a package, in .packages/ID of the profile.
struct StoredVersion
{
    std::string id() const { return folder.filename(); }
    Path files() const { return folder / "package"; }
    Path scratch() const { return folder / "scratch"; }

    Path folder;
    InstallRecord record;
};

/// The packages in a profile's folder. The list in package.json says which are installed, and the link
/// node_modules/NAME which version; each change is the atomic replacement of one of the two. What neither
/// leads to is garbage, unless a process holds it.
class PackageStore
{
public:
    explicit PackageStore(const Path &profile);

    /// These block. `current` is nothing for a package that is absent, or was put there by hand.
    api::PackageList list() const;
    bool has(const std::string &name) const;
    bool hasPart(const std::string &row) const;
    std::optional<StoredVersion> current(const std::string &name) const;
    std::optional<StoredVersion> previousOf(const StoredVersion &version) const;

    /// Keeps other processes from changing the store. The four after it need it held.
    Task<Descriptor> lock(Stop stop) const;
    /// A new version with an empty scratch folder, which is not garbage while `hold` is open.
    StoredVersion stage(Descriptor &hold) const;
    /// Makes it the current version, and that one the previous.
    Task<> commit(StoredVersion version) const;
    Task<> unlist(std::string name) const;
    /// Of a package, or of the row of a part.
    Task<> setEnabled(std::string name, bool isEnabled) const;

    /// Deletes the garbage, and logs a failure.
    Task<> collect() const;

private:
    std::optional<StoredVersion> read(const std::string &id) const;
    /// Empty unless the entry is a link into the store.
    std::string idBehind(const Path &entry) const;
    void link(const StoredVersion &version) const;
    std::vector<std::pair<Path, Descriptor>> seizeGarbage() const;

    Path m_profile;
    Path m_versions;
};

} // namespace graft
