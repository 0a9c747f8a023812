#include "loader/catalog.h"

#include "kernel/installation.h"

#include <QScopeGuard>
#include <dlfcn.h>

namespace graft {
namespace {

const std::map<std::string, Path> &libraries()
{
    static const auto files = [] {
        std::map<std::string, Path> found;
        std::error_code missing;
        for (const auto &entry : std::filesystem::directory_iterator(privateFile("plugins"), missing))
            found.emplace(entry.path().stem(), entry.path());
        return found;
    }();
    return files;
}

} // namespace

bool isShippedPlugin(const std::string &name)
{
    return pluginCatalog().contains(name) || libraries().contains(name);
}

const Plugin &shippedPlugin(const std::string &name)
{
    if (!isShippedPlugin(name))
        throw Error(Tr::tr("there is no plugin named \"%1\""), name);
    if (pluginCatalog().contains(name))
        return pluginCatalog().at(name);
    // A library of another build would crash this program, with every turn that it runs.
    if (std::filesystem::read_symlink("/proc/self/exe").native().ends_with(" (deleted)"))
        throw Error(Tr::tr("Graft was updated while it ran, and cannot load %1. Quit it and start it again."),
                    name);
    addToCatalog(openPluginLibrary(libraries().at(name)).second);
    return pluginCatalog().at(name);
}

// A library lists its plugin as a linked one does, so it is given an empty catalog to do that in.
std::pair<const void *, Plugin> openPluginLibrary(const Path &file)
{
    // dlopen knows a library by the spelling of its path first, so each load spells it anew.
    static std::string prefix;
    prefix += "/.";
    auto shipped = std::exchange(pluginCatalog(), {});
    const auto restore = qScopeGuard([&] { pluginCatalog() = std::move(shipped); });
    const void *handle = ::dlopen((prefix + file.native()).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        throw Error(
            Tr::tr("%1 cannot be loaded; a client module belongs in the group \"client\", and a host "
                   "module outside it: %2"),
            file, qs(::dlerror()).remove(qs(prefix + file.native() + ": "))); // NOLINT(concurrency-mt-unsafe)
    if (pluginCatalog().size() != 1)
        throw Error(Tr::tr("%1 must have exactly one GRAFT_PLUGIN"), file);
    return {handle, pluginCatalog().begin()->second};
}

} // namespace graft
