#include "builder.h"

#include "contents.h"
#include "host/npm.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "host/sandbox.h"
#include "host/scripts.h"
#include "host/systempolicy.h"
#include "imports.h"
#include "kernel/installation.h"
#include "kernel/jsonfile.h"

namespace graft {
namespace {

constexpr std::string_view hostScope = "@deepseek-ai/";
constexpr size_t maxLockBytes = 64 << 20;
constexpr std::chrono::minutes buildPatience(10);

// Builds call on the author's package manager to run their other scripts, which npm does as well.
constexpr std::string_view standInForManager = R"(#!/bin/sh
case $1 in run | exec) verb=$1 && shift ;; *) verb=run ;; esac
name=$1 && shift
exec npm "$verb" -- "$name" "$@"
)";

Path suppliedFolder(const std::string &name)
{
    return privateFile("scripts") / "node_modules" / name;
}

bool isSupplied(const std::string &name)
{
    return name.starts_with(hostScope) && exists(suppliedFolder(name));
}

Json manifestIn(const Path &folder)
{
    return Json::parse(readTextFile(folder / "package.json", maxLockBytes).value_or(""), nullptr, false);
}

// DSH has these itself, so a plugin names them only as peers, if at all. Its own are taken from the release
// of those that Graft supplies, since they import from each other.
PackageFile::Ranges peersImportedBy(const Path &folder, const Stop &stop)
{
    const Json manifest = manifestIn(folder);
    const Json release = valueAt(manifestIn(suppliedFolder(fill("%1dsh-tools", hostScope))), {"version"});
    PackageFile::Ranges peers;
    for (const std::string &name : packagesImportedBy(folder, stop)) {
        Json range = valueAt(manifest, {"peerDependencies", name});
        if (name.starts_with(hostScope))
            range = name.starts_with(fill("%1dsh-", hostScope)) ? release
                    : range.is_null()                           ? Json("*")
                                                                : range;
        if (range.is_string() && !isSupplied(name) && valueAt(manifest, {"name"}) != name)
            peers[name] = range.get<std::string>();
    }
    return peers;
}

// What the package came with stays.
void moveInto(const Path &from, const Path &to)
{
    if (!statusOf(to))
        return std::filesystem::rename(from, to);
    const std::string name = to.filename();
    if ((name == "node_modules" || name.starts_with('@')) && is_directory(symlink_status(to))) {
        for (const Path &entry : entriesIn(from))
            moveInto(entry, to / entry.filename());
    }
}

class Builder
{
public:
    Builder(Context ctx, StoredVersion staged, PackageFile file, InstallListener listener)
        : m_ctx(std::move(ctx))
        , m_staged(std::move(staged))
        , m_file(std::move(file))
        , m_listener(std::move(listener))
    {}

    Task<BuildOutcome> run(Stop stop)
    {
        const std::string build = m_file.neededBuild(m_staged.files());
        std::string fault;
        if (!build.empty()) {
            co_await fetchForBuild(stop);
            co_await runConfined({"rebuild"}, stop);
            try {
                co_await runConfined({"run", build}, stop);
            } catch (const Error &error) {
                // The rest of a build is mostly for the browser half. The trial judges what was made.
                if (!m_file.neededBuild(m_staged.files()).empty())
                    throw;
                fault = error.what();
            }
            co_await offThread([&] {
                removeTree(m_staged.files() / "node_modules");
                checkContents(m_staged.files(), stop);
            });
        }
        const bool hasScripts =
            co_await fetchForRunning(stop)
            || std::ranges::any_of(std::array{"preinstall", "install", "postinstall"},
                                   [this](const char *name) { return m_file.scripts.contains(name); });
        if (hasScripts)
            co_await runConfined({"rebuild"}, stop);
        co_return {hasScripts || !build.empty(), fault};
    }

private:
    // Its tools, and the types of what the host supplies with those of their peers, are needed only for this.
    Task<> fetchForBuild(Stop stop)
    {
        PackageFile::Ranges all = m_file.dependencies;
        all.insert(m_file.devDependencies.begin(), m_file.devDependencies.end());
        PackageFile::Ranges optional = m_file.optionalDependencies;
        if (const Json peers = valueAt(manifestIn(m_staged.files()), {"peerDependencies"}); !peers.is_null())
            optional.merge(fromJson<PackageFile::Ranges>(peers));
        // DSH's packages give only types, and a registry may lack the release that the author used.
        for (const auto &[name, range] : auto(all)) {
            if (name.starts_with(hostScope)) {
                optional[name] = range;
                all.erase(name);
            }
        }
        const Path project = m_staged.scratch() / "building";
        co_await fetchInto(project, all, optional, "--force", stop);
        co_await offThread([&] { takeFrom(project, stop); });
    }

    // Returns whether any of them has an install script.
    Task<bool> fetchForRunning(Stop stop)
    {
        const auto isPresent = [this](const auto &dependency) {
            return exists(m_staged.files() / "node_modules" / dependency.first);
        };
        PackageFile::Ranges needed = m_file.dependencies;
        PackageFile::Ranges optional = m_file.optionalDependencies;
        for (PackageFile::Ranges *ranges : {&needed, &optional}) {
            std::erase_if(*ranges, [&](const auto &dependency) {
                return dependency.first.starts_with(hostScope) || isPresent(dependency);
            });
        }
        const Path project = m_staged.scratch() / "running";
        // A peer may have peers. One that the registry lacks is named by the trial, if it matters.
        std::vector<Path> unread;
        if (!m_file.dsh.bundle.patch.empty())
            unread.push_back(resolvePath(m_staged.files()));
        for (bool isFirst = true; isFirst || !unread.empty(); isFirst = false) {
            co_await offThread([&] {
                for (const Path &folder : std::exchange(unread, {})) {
                    for (const auto &peer : peersImportedBy(folder, stop)) {
                        if (!isPresent(peer) && !needed.contains(peer.first) && optional.insert(peer).second)
                            unread.push_back(resolvePath(project) / "node_modules" / peer.first);
                    }
                }
            });
            if (isFirst || !unread.empty())
                co_await fetchInto(project, needed, optional, "--legacy-peer-deps", stop);
        }
        co_return co_await offThread([&] {
            const auto installed = readTextFile(project / "node_modules/.package-lock.json", maxLockBytes);
            for (const Path &copy : entriesIn(project / "node_modules" / hostScope)) {
                if (isSupplied(fill("%1%2", hostScope, copy.filename())))
                    removeTree(copy);
            }
            takeFrom(project, stop);
            return installed.value_or("").contains("\"hasInstallScript\": true");
        });
    }

    // In a folder of its own, so that npm reads no .npmrc, lock file or override of the package's.
    Task<> fetchInto(Path project, PackageFile::Ranges needed, PackageFile::Ranges optional,
                     std::string peers, Stop stop)
    {
        std::erase_if(optional, [&](const auto &dependency) { return needed.contains(dependency.first); });
        if (needed.empty() && optional.empty())
            co_return;
        PackageFile::Ranges all = needed;
        all.insert(optional.begin(), optional.end());
        for (const auto &[name, range] : all) {
            if (range.starts_with("workspace:") || range.starts_with("catalog:"))
                throw Error(
                    Tr::tr("%1 can be built only inside its pnpm workspace, which sets the version of %2. "
                           "Install its npm release, or build it there and add the archive that "
                           "pnpm pack makes."),
                    m_file.name, name);
        }
        if (create_directory(project))
            co_await m_listener({api::InstallStep::Dependencies}, stop);
        std::filesystem::remove(project / "package.json");
        writeNewFile(project / "package.json", dumpJson({{"dependencies", toJson(needed)},
                                                         {"optionalDependencies", toJson(optional)}}));
        co_await runNpm(&m_ctx.get<Subprocess>(),
                        {"install", peers, "--no-bin-links", "--install-links=false"}, project,
                        m_staged.scratch(), stop);
    }

    void takeFrom(const Path &project, const Stop &stop) const
    {
        if (!exists(project / "node_modules"))
            return;
        checkContents(project / "node_modules", stop);
        moveInto(project / "node_modules", m_staged.files() / "node_modules");
    }

    Task<> runConfined(std::vector<std::string> words, Stop stop)
    {
        co_await m_listener({api::InstallStep::Building}, stop);
        const api::NodeInfo node = co_await m_ctx.get<Scripts>().node(stop);
        if (node.path.empty())
            throw Error("%1", node.problem);
        const Policy policy = policyFor(node.path);
        const Path standIns = m_staged.scratch() / "bin";
        if (create_directory(standIns)) {
            create_directory(policy.scratch);
            for (const char *manager : {"pnpm", "yarn"}) {
                writeNewFile(standIns / manager, standInForManager);
                permissions(standIns / manager, std::filesystem::perms::owner_all);
            }
        }
        const Path programs = Path(node.path).parent_path();
        const Environment environment{
            {"HOME", policy.scratch},
            {"TMPDIR", policy.scratch},
            {"PATH", fill("%1:%2:/usr/local/bin:/usr/bin:/bin", standIns, programs)},
            {"npm_config_nodedir", programs.parent_path()}};
        words.insert(words.begin(),
                     {"npm", "--offline", "--no-update-notifier", "--no-color", "--ignore-scripts=false"});
        const Timeout limit(buildPatience, stop);
        try {
            const ProcessPtr process = co_await m_ctx.get<Sandbox>().enclose(
                {words, m_staged.files(), environment}, policy, Programs::Allowed, stop);
            co_await finishProgram(
                process,
                Tr::tr("The package needs a build, which failed in the sandbox, where it has no network:"),
                limit.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
            throw Error(Tr::tr("the package's build took more than %1 minutes"), buildPatience.count());
        }
        co_await offThread([&] { checkContents(m_staged.files(), stop); });
    }

    Policy policyFor(const Path &node) const
    {
        Policy policy = systemPolicy(node);
        policy.scratch = m_staged.scratch() / "home";
        const Path prefix = node.parent_path().parent_path();
        std::ranges::copy_if(m_ctx.get<SandboxPolicy>().readingPolicy("/").rules,
                             std::back_inserter(policy.rules),
                             [](const PathRule &rule) { return rule.access == Access::None; });
        policy.rules.insert(policy.rules.end(), {{resolvePath("/etc/npmrc"), Access::None},
                                                 {resolvePath(prefix / "etc/npmrc"), Access::None},
                                                 {resolvePath(prefix / "include/node"), Access::Read},
                                                 {m_staged.scratch() / "bin", Access::Read},
                                                 {m_staged.files(), Access::Write},
                                                 {policy.scratch, Access::Write}});
        return policy;
    }

    Context m_ctx;
    StoredVersion m_staged;
    PackageFile m_file;
    InstallListener m_listener;
};

} // namespace

Task<BuildOutcome> buildPackage(Context ctx, StoredVersion staged, PackageFile file, InstallListener listener,
                                Stop stop)
{
    Builder builder(std::move(ctx), std::move(staged), std::move(file), std::move(listener));
    co_return co_await builder.run(std::move(stop));
}

} // namespace graft
