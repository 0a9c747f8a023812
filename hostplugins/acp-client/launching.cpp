#include "launching.h"

#include "host/acpentry.h"
#include "host/paths.h"
#include "host/sandbox.h"
#include "kernel/installation.h"
#include "loader/launch.h"

namespace graft::external {
namespace {

// A sandbox has no way to the user's browser. This one prints the address among the agent's errors, where a
// sign-in finds it and has the window offer it.
constexpr const char *withPrintingBrowser = R"sh(export BROWSER="$TMPDIR/browser-$$"
printf '#!/bin/sh\nprintf "%%s\\n" "$1" >>/proc/%s/fd/2\n' $$ >"$BROWSER" && chmod +x "$BROWSER"
unset DISPLAY WAYLAND_DISPLAY XDG_CURRENT_DESKTOP DESKTOP_SESSION KDE_FULL_SESSION GNOME_DESKTOP_SESSION_ID
exec "$@")sh";

bool holdsUserHome(const Path &folder)
{
    return isWithin(resolvePath(expandPath("~", "/")), resolvePath(folder));
}

// Such a variable would lead the agent out of its profile. Those of toolchains are needed for its work.
bool namesProfile(const std::string &name)
{
    static const std::set<std::string> toolchains{"ANDROID_HOME", "CUDA_HOME", "GRADLE_HOME", "JAVA_HOME",
                                                  "MAVEN_HOME",   "PNPM_HOME", "RUSTUP_HOME", "VOLTA_HOME"};
    return (name.ends_with("_HOME") || name.ends_with("_CONFIG_DIR")) && !toolchains.contains(name);
}

std::map<Path, Access> rulesOf(const Policy &policy)
{
    std::map<Path, Access> rules;
    for (const auto &[path, access] : policy.rules)
        rules[path] = access;
    return rules;
}

// Sessions see nothing of Graft's home or of /tmp, yet the agent's program may be installed in either.
void revealProgram(Policy &policy, const Path &file, const Path &graftHome)
{
    // Where the agent can write, it can also leave a link to anything.
    if (!file.is_absolute() || !statusOf(file) || policy.accessTo(file.lexically_normal()) == Access::Write)
        return;
    const Path resolved = resolvePath(file);
    for (const Path &root : {graftHome, Path("/tmp")}) {
        if (resolved != root && isWithin(resolved, root) && policy.accessTo(resolved) == Access::None)
            policy.rules.insert(policy.rules.begin(),
                                {root / *resolved.lexically_relative(root).begin(), Access::Read});
    }
}

} // namespace

std::optional<std::string> whyUnconfined(const api::AcpAgentConfig &config)
{
    if (!config.confined)
        return fill(Tr::tr("%1 is set to run outside the sandbox."), config.name);
    if (holdsUserHome(config.profileDir))
        return fill(Tr::tr("%1 runs outside the sandbox, because its profile is your home folder."),
                    config.name);
    return std::nullopt;
}

Placement Placement::of(api::AcpAgentConfig config, const Policy *policy)
{
    Placement placement{config, policy->workspace};
    if (!whyUnconfined(config)) {
        placement.walls = *policy;
        placement.walls->permissions.mode =
            std::min(policy->permissions.mode, api::SandboxMode::WorkspaceWrite);
    }
    return placement;
}

Task<Placement> Placement::alone(Context ctx, api::AcpAgentConfig config)
{
    const SandboxPolicy &policies = ctx.get<SandboxPolicy>();
    const Path scratch = acpScratchOf(config.id, ctx.get<Launch>().home);
    co_return co_await offThread([&] {
        Placement placement{.config = config, .folder = config.profileDir, .isAlone = true};
        if (!whyUnconfined(config)) {
            Policy &walls = placement.walls.emplace(policies.readingPolicy(resolvePath(config.profileDir)));
            walls.scratch = resolvePath(scratch);
            walls.rules.push_back({walls.scratch, Access::Write});
            makeResolvedFolder(walls.scratch);
            permissions(walls.scratch, std::filesystem::perms::owner_all);
        }
        return placement;
    });
}

bool Placement::operator==(const Placement &other) const
{
    api::AcpAgentConfig theirs = other.config;
    theirs.hiddenModels = config.hiddenModels;
    return config == theirs && folder == other.folder && walls.has_value() == other.walls.has_value()
           && (!walls || rulesOf(*walls) == rulesOf(*other.walls));
}

bool Placement::isWiderThan(const Placement &other) const
{
    return other.walls && (!walls || walls->permissions.mode > other.walls->permissions.mode);
}

Policy readOnly(Policy policy)
{
    policy.permissions.mode = api::SandboxMode::ReadOnly;
    for (auto &[path, access] : policy.rules)
        access = path == policy.scratch ? access : std::min(access, Access::Read);
    return policy;
}

Task<ProcessSpec> processSpecOf(Context ctx, Placement placement, Stop stop)
{
    const api::AcpAgentConfig &config = placement.config;
    if (config.command.empty())
        throw Error(Tr::tr("%1 has no command. Give it one in Settings → Agents."), config.name);
    const Path profile = config.profileDir;
    const bool isUserHome = co_await offThread([&] {
        if (!statusOf(resolvePath(profile))) {
            makeResolvedFolder(resolvePath(profile));
            permissions(profile, std::filesystem::perms::owner_all);
        }
        return holdsUserHome(profile);
    });
    const bool isChosen = profile != ctx.get<Launch>().home / "acp-profiles" / config.id;

    ProcessSpec spec{config.args, placement.folder,
                     co_await ctx.get<AcpInstances>().environmentOf(config, stop), true, true};
    spec.arguments.insert(spec.arguments.begin(), config.command.starts_with("~/")
                                                      ? expandPath(config.command, "/").string()
                                                      : config.command);
    std::erase_if(spec.environment, [&](const auto &variable) {
        return isChosen && namesProfile(variable.first) && !isWithin(variable.second, profile);
    });
    spec.environment["HOME"] = profile;
    spec.environment["PWD"] = placement.folder;
    if (const Path git = expandPath("~/.gitconfig", "/"); !isUserHome && statusOf(git))
        spec.environment.emplace("GIT_CONFIG_GLOBAL", git);
    if (placement.walls)
        spec.environment["TMPDIR"] = placement.walls->scratch;

    std::vector<std::string> unsetting{"env"};
    for (const auto &[name, value] : co_await ctx.get<Subprocess>().environment(placement.folder, stop)) {
        if (isUserHome || !namesProfile(name))
            spec.environment.emplace(name, value);
        else if (!spec.environment.contains(name))
            unsetting.push_back("--unset=" + name);
    }
    if (unsetting.size() > 1)
        spec.arguments.insert(spec.arguments.begin(), unsetting.begin(), unsetting.end());
    if (placement.isAlone && placement.walls)
        spec.arguments.insert(spec.arguments.begin(), {"/bin/sh", "-c", withPrintingBrowser, "sh"});
    co_return spec;
}

Task<ProcessPtr> startProcess(Context ctx, Placement placement, Stop stop)
{
    ProcessSpec spec = co_await processSpecOf(ctx, placement, stop);
    co_return co_await startWithin(ctx, placement, std::move(spec), stop);
}

Task<ProcessPtr> startWithin(Context ctx, Placement placement, ProcessSpec spec, Stop stop)
{
    if (!placement.walls)
        co_return co_await ctx.get<Subprocess>().spawn(std::move(spec), stop);

    Policy policy = *placement.walls;
    policy.hasNetwork = true;
    const Path graftHome = ctx.get<Launch>().home;
    co_await offThread([&] {
        policy.rules.push_back({resolvePath(placement.config.profileDir), Access::Write});
        // Not all of the spec's words: those of a sign-in are the agent's own.
        std::vector<std::string> words = placement.config.args;
        words.insert(words.end(),
                     {placement.config.command, spec.arguments.front(), privateFile("graft-relay")});
        for (const std::string &word : words)
            revealProgram(policy, word.starts_with("~/") ? expandPath(word, "/") : Path(word),
                          resolvePath(graftHome));
    });
    try {
        co_return co_await ctx.get<Sandbox>().enclose(std::move(spec), policy, Programs::Nesting, stop);
    } catch (const SandboxUnavailable &error) {
        throw Error(
            Tr::tr(
                "%1 was not started, since there is no sandbox for it. Install bubblewrap, or set the agent to run outside the sandbox. %2"),
            placement.config.name, error.what());
    }
}

} // namespace graft::external
