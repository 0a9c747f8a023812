#include "builder.h"

#include "contents.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "host/sandbox.h"
#include "host/scripts.h"
#include "host/systempolicy.h"

namespace graft {
namespace {

constexpr std::string_view hostScope = "@deepseek-ai/";
constexpr size_t maxLockBytes = 64 << 20;
constexpr std::chrono::minutes buildPatience(10);

bool hasInstallScript(const PackageFile &file, const Path &folder)
{
    const std::string installed =
        readTextFile(folder / "node_modules/.package-lock.json", maxLockBytes).value_or("");
    return installed.contains("\"hasInstallScript\": true")
           || std::ranges::any_of(std::array{"preinstall", "install", "postinstall"},
                                  [&](const char *name) { return file.scripts.contains(name); });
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

    Task<bool> run(Stop stop)
    {
        const std::string build = m_file.neededBuild(m_staged.files());
        if (!build.empty()) {
            // Its tools, and the types of what the host supplies, are needed only for this.
            PackageFile::Ranges all = m_file.dependencies;
            all.insert(m_file.devDependencies.begin(), m_file.devDependencies.end());
            co_await fetchDependencies(all, stop);
            co_await runConfined({"rebuild"}, stop);
            co_await runConfined({"run", build}, stop);
            co_await offThread([this] { removeTree(m_staged.files() / "node_modules"); });
        }
        PackageFile::Ranges needed = m_file.dependencies;
        std::erase_if(needed, [this](const auto &dependency) {
            return dependency.first.starts_with(hostScope)
                   || exists(m_staged.files() / "node_modules" / dependency.first);
        });
        co_await fetchDependencies(needed, stop);
        const bool hasScripts =
            co_await offThread([this] { return hasInstallScript(m_file, m_staged.files()); });
        if (hasScripts)
            co_await runConfined({"rebuild"}, stop);
        co_return hasScripts || !build.empty();
    }

private:
    // In a folder of its own, so that npm reads no .npmrc, lock file or override of the package's.
    Task<> fetchDependencies(PackageFile::Ranges ranges, Stop stop)
    {
        PackageFile::Ranges optional = m_file.optionalDependencies;
        std::erase_if(optional,
                      [](const auto &dependency) { return dependency.first.starts_with(hostScope); });
        if (ranges.empty() && optional.empty())
            co_return;
        co_await m_listener({api::InstallStep::Dependencies}, stop);
        const Path project = m_staged.scratch() / fill("project-%1", ++m_projects);
        create_directory(project);
        writeNewFile(project / "package.json", dumpJson({{"dependencies", toJson(ranges)},
                                                         {"optionalDependencies", toJson(optional)}}));
        co_await runNpm(&m_ctx.get<Subprocess>(),
                        {"install", "--legacy-peer-deps", "--no-bin-links", "--install-links=false"}, project,
                        m_staged.scratch(), stop);
        co_await offThread([&] {
            create_directory(project / "node_modules");
            checkContents(project / "node_modules", stop);
            moveInto(project / "node_modules", m_staged.files() / "node_modules");
        });
    }

    Task<> runConfined(std::vector<std::string> words, Stop stop)
    {
        co_await m_listener({api::InstallStep::Building}, stop);
        const api::NodeInfo node = co_await m_ctx.get<Scripts>().node(stop);
        if (node.path.empty())
            throw Error("%1", node.problem);
        const Policy policy = policyFor(node.path);
        create_directory(policy.scratch);
        const Path programs = Path(node.path).parent_path();
        const Environment environment{{"HOME", policy.scratch},
                                      {"TMPDIR", policy.scratch},
                                      {"PATH", fill("%1:/usr/local/bin:/usr/bin:/bin", programs)},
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
                                                 {m_staged.files(), Access::Write},
                                                 {policy.scratch, Access::Write}});
        return policy;
    }

    Context m_ctx;
    StoredVersion m_staged;
    PackageFile m_file;
    InstallListener m_listener;
    int m_projects = 0;
};

} // namespace

Task<bool> buildPackage(Context ctx, StoredVersion staged, PackageFile file, InstallListener listener,
                        Stop stop)
{
    Builder builder(std::move(ctx), std::move(staged), std::move(file), std::move(listener));
    co_return co_await builder.run(std::move(stop));
}

} // namespace graft
