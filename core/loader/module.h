#pragma once

#include "kernel/files.h"

namespace graft {

/// Where the code of a row is, if it does not ship with Graft.
struct Module
{
    bool operator==(const Module &) const = default;
    /// Otherwise it is a script.
    bool isNative() const { return entry.starts_with('/') && entry.ends_with(".so"); }

    /// The name of an installed package, or the absolute path of a file or folder outside any.
    std::string package;
    /// That package's folder, or that file or folder, with links resolved. So a row whose link is pointed at
    /// another version is another row.
    Path root;
    /// What to load: an absolute path, or the row's name, such as "@you/pack/extra".
    std::string entry;
    /// Of a native module, so that a rebuilt one is another row.
    std::filesystem::file_time_type builtAt;
};

/// Finds a name that begins with "/", "./" or "../", whether or not it exists; or that of a package in
/// `packages`. `bundle` is the package that the layer belongs to, if any: its own name, its files and its
/// dependencies are all modules of that package.
std::optional<Module> findModule(const std::string &name, const Path &layerFolder, const Module &bundle,
                                 const Path &packages);

} // namespace graft
