#pragma once

#include "loader/module.h"

namespace graft {

/// A package's patch as it was at one moment.
struct PackagePatch
{
    /// The package's folder, with links resolved.
    Path root;
    Path file;
    std::string text;
};

/// What the user accepted with one version of a package. It is kept beside the version, so it takes effect in
/// the same step, and what can edit a linked folder cannot edit it.
struct Accepted
{
    static constexpr std::string_view fileName = "accepted.json";

    /// Of the version that a profile's entry links to; the defaults for a package that was put there by hand.
    /// Throws if the file is damaged.
    static Accepted read(const Path &entry);

    std::optional<PackagePatch> linkedPatch;
    /// Whether it guarded tool calls in its trial.
    bool guards = false;
};

/// Beside a version: the grants that came with it, until the profile's own list has them.
inline constexpr std::string_view dueGrantsName = "due-grants.json";

/// Beside a version of another agent's package, which has no patch of its own: a row for each of its parts.
inline constexpr std::string_view partsPatchName = "parts.patch.yml";

/// A file beside the version that a profile's entry links to; empty if the entry is no link to one.
Path besideVersion(const Path &entry, std::string_view name);

/// Where a linked package's version keeps its copy of a native module. Only the copy is loaded, since what
/// can write to the folder must not gain the user's rights.
Path acceptedModule(const Path &version, const Path &module);

/// The patch to apply for an installed package.
struct UsablePatch
{
    /// A linked folder's own patch counts only if it differs from the accepted one in nothing but the
    /// `config` and `disabled` of its scripts. Throws if there is no patch to apply.
    static UsablePatch read(const std::string &package, const Path &entry);

    PackagePatch patch;
    /// Why this is the accepted patch and not the folder's; empty if it is the folder's.
    std::string heldBack;
    /// For acceptedModule; empty unless the package is linked.
    Path linkedVersion;
};

} // namespace graft
