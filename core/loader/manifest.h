#pragma once

#include "kernel/files.h"

namespace graft {

/// The part of package.json that makes a folder a profile or a bundle.
struct Manifest
{
    static constexpr std::string_view fileName = "package.json";

    /// The defaults if the folder has no such file. Throws, naming the file, if it is not valid.
    static Manifest read(const Path &folder);

    struct Dsh
    {
        struct
        {
            std::vector<std::string> bundles{"base", "desktop"};
        } profile;
        struct
        {
            std::optional<Path> patch;
        } bundle;
    } dsh;
    struct
    {
        /// Those of a profile's bundles that are switched off.
        std::vector<std::string> disabled;
    } graft;
};

/// Where a profile has the package of this name, which is usually a link.
inline Path packageEntry(const Path &profileFolder, const std::string &name)
{
    return profileFolder / "node_modules" / name;
}

} // namespace graft
