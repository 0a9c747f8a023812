#include "loader/module.h"

namespace graft {
namespace {

// "@you/pack" of "@you/pack/extra".
std::string packageIn(const std::string &name)
{
    return name.substr(0, name.find('/', name.starts_with('@') ? name.find('/') + 1 : 0));
}

Path withoutLinks(const Path &path)
{
    std::error_code error;
    const Path resolved = canonical(path, error);
    return error ? path : resolved;
}

bool isPackage(const Path &folder)
{
    std::error_code error;
    return exists(folder / "package.json", error);
}

} // namespace

std::optional<Module> findModule(const std::string &name, const Path &layerFolder, const Module &bundle,
                                 const Path &packages)
{
    const bool isInBundle = !bundle.package.empty();
    if (name.starts_with('/') || name.starts_with("./") || name.starts_with("../")) {
        Path path = (layerFolder / name).lexically_normal();
        if (!path.has_filename())
            path = path.parent_path();
        // The name says whether it is native, so that no link can turn a script into a module.
        const Path target = withoutLinks(path);
        const Path resolved =
            target.native().ends_with(".so") == path.native().ends_with(".so") ? target : path;
        // A bundle that names a path outside itself is not shown that path.
        Module module =
            isInBundle ? Module{bundle.package, bundle.root, resolved} : Module{path, resolved, resolved};
        if (std::error_code missing; module.isNative())
            module.builtAt = last_write_time(resolved, missing);
        return module;
    }
    if (name.starts_with('.') || name.contains("/."))
        return {};
    const std::string package = packageIn(name);
    if (isInBundle && (package == bundle.package || isPackage(bundle.root / "node_modules" / package)))
        return Module{bundle.package, bundle.root, name};
    if (!packages.empty() && isPackage(packages / package))
        return Module{package, withoutLinks(packages / package), name};
    return {};
}

} // namespace graft
