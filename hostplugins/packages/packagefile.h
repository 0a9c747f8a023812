#pragma once

#include "api/grants.h"
#include "kernel/files.h"

namespace graft {

/// A package's package.json, as far as an install reads it.
struct PackageFile
{
    using Ranges = std::map<std::string, std::string>;

    /// Throws unless the folder holds a package with a valid name, patch and grants. Blocks.
    static PackageFile read(const Path &folder);

    /// Throws if it is for another DSH, Graft or Node. An empty `nodeVersion` meets any range.
    void checkEngines(const std::string &nodeVersion) const;
    /// The script that makes its entry file and programs; empty if it has them, or no such script. Blocks.
    std::string neededBuild(const Path &folder) const;

    std::string name;
    std::string version;
    std::string description;
    std::string main = "index.js";
    Json exports;
    /// Old packages have a list here.
    Json engines;
    Ranges dependencies;
    Ranges optionalDependencies;
    Ranges devDependencies;
    std::map<std::string, std::string> scripts;
    struct
    {
        struct
        {
            Path patch;
        } bundle;
        Json client;
    } dsh;
    struct
    {
        api::Grants grants;
    } graft;
};

} // namespace graft
