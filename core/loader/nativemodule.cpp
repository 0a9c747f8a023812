#include "loader/nativemodule.h"

#include "kernel/digest.h"
#include "loader/catalog.h"
#include "loader/crashguard.h"

#include <QFile>
#include <QFileInfo>

/// From cmake/WriteAbi.cmake, in Graft and in each module: a label, a space, and the version.
extern "C" const char *const graftAbi;

namespace graft {
namespace {

struct LoadedModule
{
    std::unique_ptr<CrashGuard> guard;
    std::optional<Plugin> plugin;
};

Plugin openModule(const Path &file, CrashGuard &guard)
{
    auto [handle, plugin] = openPluginLibrary(file);
    guard.watch(handle);
    return std::move(plugin);
}

Plugin guarded(Plugin plugin, const CrashGuard &guard)
{
    plugin.apply = [apply = plugin.apply, &guard](const Context &ctx, const Json &config) {
        std::optional<Task<>> task;
        guard.run([&] { task.emplace(apply(ctx, config)); });
        return std::move(*task);
    };
    return plugin;
}

} // namespace

void checkModule(const Path &file)
{
    QFile module(qs(file.native()));
    if (!QFileInfo(module).isFile() || !module.open(QIODevice::ReadOnly))
        throw Error(Tr::tr("the module %1 cannot be read; has it been built?"), file);
    const auto *start = reinterpret_cast<const char *>(module.map(0, module.size()));
    const std::string_view bytes(start, start ? size_t(module.size()) : 0);
    const std::string_view own = graftAbi;
    const size_t labelSize = own.find(' ') + 1;
    const size_t place = bytes.find(own.substr(0, labelSize));
    if (place == std::string_view::npos)
        throw Error(Tr::tr("%1 is not a Graft module; build it with graft_add_module"), file);
    const std::string_view theirs = bytes.substr(place, 2 * own.size());
    if (const std::string_view abi = theirs.substr(0, theirs.find('\0')); abi != own)
        throw Error(Tr::tr("%1 was built for Graft %2, and this is %3; rebuild it"), file,
                    abi.substr(labelSize), own.substr(labelSize));
}

Plugin loadModule(const Path &file, const Path &home)
{
    // Never freed, since the signal handler reads the guards until the very end.
    static auto &modules = *new std::map<std::string, LoadedModule>;
    checkModule(file);
    const Path real = canonical(file);
    const std::string build =
        fill("%1 %2 %3\n", last_write_time(real).time_since_epoch().count(), file_size(real), real);
    LoadedModule &module = modules[build];
    if (!module.guard) {
        create_directory(home / "crashes");
        module.guard = std::make_unique<CrashGuard>(home / "crashes" / digestName(real.native()), build);
    }
    if (!module.plugin)
        module.guard->run([&] { module.plugin = guarded(openModule(real, *module.guard), *module.guard); });
    return *module.plugin;
}

} // namespace graft
