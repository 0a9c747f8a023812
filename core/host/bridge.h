#pragma once

#include "api/bridge.h"
#include "kernel/files.h"
#include "kernel/registry.h"

// Packages of other agents. To install one, give Packages::install its source, or NAME@MARKET.
namespace graft {

/// A capability, and the row that brings it to life.
struct ForeignPart
{
    api::PackagePart info;
    /// The row's plugin. Its config is `config`, with a PackagePlace under the key "package".
    std::string plugin;
    Json config;
};

/// Any format's package, in Graft's terms. Paths in it are relative to the package's folder.
struct ForeignPackage
{
    /// The title of its format. The bridge fills it in.
    std::string format;
    std::string name;
    std::string version;
    std::string description;
    std::vector<ForeignPart> parts;
    std::vector<api::LeftOut> leftOut;
    std::vector<api::PackageOption> options;
    /// Only its folders suggest the format. A format whose manifest it has comes first.
    bool isGuess = false;
};

struct PackageFolder
{
    /// With links resolved.
    Path root;
    /// For a package that does not name itself.
    std::string name;
    /// What a marketplace of this format says of the package; null if none does.
    Json listing;
};

struct MarketEntry
{
    api::MarketPlugin info;
    /// A path that begins with "./" and starts at the marketplace's folder, or else what Packages::install
    /// takes.
    std::string source;
    /// For PackageFolder::listing.
    Json listing;
};

struct MarketCatalog
{
    std::string name;
    std::string description;
    std::vector<MarketEntry> entries;
};

/// One agent's way to write packages. Its readers are called on another thread, and change and run nothing.
/// They return nothing for a folder that is not of this format, and throw for one that is and cannot be used.
struct PackageFormat
{
    std::string title;
    /// A package of several formats is read in the one that carries the most over, and then in this order.
    int order = 0;
    /// A bad part goes into `leftOut`.
    std::function<std::optional<ForeignPackage>(const PackageFolder &)> readPackage;
    /// Empty if the format has no marketplaces.
    std::function<std::optional<MarketCatalog>(const Path &root)> readMarketplace;
};

class Bridge
{
public:
    static constexpr std::string_view serviceName = "bridge";
    /// A file that a marketplace adds to a package that it fetched: an object with each format's listing.
    static constexpr std::string_view listingFile = ".graft-listing.json";
    virtual ~Bridge() = default;

    /// Only reads. Nothing if the folder is of no known format. `name` is as in PackageFolder. The package's
    /// name is one that Graft can install, and each part has a row id of its own.
    virtual Task<std::optional<ForeignPackage>> read(Path folder, std::string name, Stop stop) = 0;
    /// Only reads. Nothing if the folder is no marketplace. Each listing is in the form of `listingFile`.
    virtual Task<std::optional<MarketCatalog>> readMarketplace(Path folder, Stop stop) = 0;

    Registry<PackageFormat> formats{"format of packages"};
};

/// The profile's marketplaces. Each is a copy, which changes only in one atomic step.
class Marketplaces
{
public:
    static constexpr std::string_view serviceName = "marketplaces";
    virtual ~Marketplaces() = default;

    /// By name. It fetches nothing.
    virtual Task<std::vector<api::Marketplace>> list(Stop stop) = 0;
    /// Takes what Packages::install does, and OWNER/REPOSITORY of GitHub. Throws if one from another source
    /// has its name.
    virtual Task<api::Marketplace> add(std::string source, Stop stop) = 0;
    /// These throw if there is none of this name. What was installed from it stays.
    virtual Task<api::Marketplace> refresh(std::string name, Stop stop) = 0;
    virtual Task<> remove(std::string name, Stop stop) = 0;
};

/// Tells a part's row where its package is, in a way that holds in a copy of the profile too.
struct PackagePlace
{
    Path root(const Path &profile) const { return weakly_canonical(profile / files); }
    /// It outlasts updates, and goes when the package is removed.
    Path data(const Path &profile) const { return profile / "plugin-data" / name; }

    std::string name;
    /// Relative to the profile's folder.
    Path files;
};

} // namespace graft
