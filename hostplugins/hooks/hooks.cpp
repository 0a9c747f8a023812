#include "bridge/parts.h"
#include "host/paths.h"
#include "host/shell.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "runner.h"

// Runs hooks that were written for Claude Code or Codex.
namespace graft::hooks {
namespace {

struct Config
{
    Dialect dialect = Dialect::Claude;
    /// One of these two. A relative file is in `root`.
    std::string file;
    Json hooks;
    /// These may begin with ~, or be relative to the profile. A package gives both.
    std::string root;
    std::string data;
    std::optional<PackagePlace> package;
    std::string folder;
    Rights rights = Rights::Sandbox;
    int maxContinuations = 8;
};

HookSet setOf(const Config &config, const Path &profile, const PackageOptions &options)
{
    const auto resolve = [&](const std::string &path) {
        return path.empty() ? Path() : resolvePath(expandPath(path, profile));
    };
    if (config.file.empty() == config.hooks.is_null())
        throw Error(Tr::tr("give either file or hooks"));
    const Setting setting{
        config.rights, resolve(config.package ? config.package->root(profile).string() : config.root),
        resolve(config.package ? config.package->data(profile).string() : config.data), options.plain};
    HookFile file =
        config.file.empty()
            ? HookFile::parse(config.dialect, config.hooks)
            : HookFile::read(config.dialect,
                             expandPath(config.file, setting.root.empty() ? profile : setting.root));
    // A package's page lists them.
    if (!config.package)
        std::ranges::for_each(file.notCarried, logWarning);
    return {config.dialect, std::move(file.hooks), setting, resolve(config.folder), config.maxContinuations};
}

void apply(Context ctx, const Config &config, Launch &launch, Agents &, SandboxPolicy &, Sandbox &, Shell &,
           Subprocess &)
{
    const auto *options = ctx.find<PackageOptions>();
    auto &runner =
        ctx.make<Runner>(ctx, setOf(config, launch.profileFolder(), options ? *options : PackageOptions()));
    followTurns(ctx, runner);
    followCalls(ctx, runner);
}

GRAFT_PLUGIN("hooks", apply)

} // namespace
} // namespace graft::hooks
