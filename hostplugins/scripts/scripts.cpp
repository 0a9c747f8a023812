#include "host/scripts.h"

#include "api/dynamic.h"
#include "guardlist.h"
#include "host/lineage.h"
#include "host/paths.h"
#include "host/scriptwork.h"
#include "host/systemprompt.h"
#include "host/tools.h"
#include "host/windowscripts.h"
#include "kernel/digest.h"
#include "kernel/jsonfile.h"
#include "loader/accepted.h"
#include "loader/loader.h"
#include "loader/scriptrows.h"
#include "package.h"
#include "sourcewatch.h"
#include "trial.h"

// Runs the rows that name scripts, each package in a sandboxed Node process.
namespace graft {
namespace {

using RowsByPackage = std::map<std::string, std::vector<const Row *>>;

void collectScripts(const std::vector<Row> &rows, RowsByPackage &found)
{
    for (const Row &row : rows) {
        if (row.disabled)
            continue;
        if (row.module && !row.module->isNative())
            found[row.module->package].push_back(&row);
        collectScripts(row.children, found);
    }
}

ToolDecision denialFor(const std::string &package, const std::string &reason)
{
    return {
        ToolDecision::Kind::Deny,
        fill(
            "the plugin %1 guards tool calls, and is not running: %2. The user can restart or disable it on the Plugins page.",
            package, reason)};
}

/// Where an agent has worked.
struct SeenFolder
{
    static SeenFolder of(const AgentPtr &agent)
    {
        return {agent->cwd(),
                rootOf(agent)->session().latest<ScriptSession>().value_or(ScriptSession()).package};
    }

    bool operator==(const SeenFolder &) const = default;
    bool isFor(const std::string &package) const
    {
        return chosenBy.empty() || api::withoutVersion(chosenBy) == api::withoutVersion(package);
    }

    Path path;
    /// A package, or empty for the user.
    std::string chosenBy;
};

class ScriptService final : public Scripts, public ScriptRows, public WindowScripts
{
public:
    ScriptService(const Context &ctx, ScriptsConfig config)
        : runtime(ctx, std::move(config), [this] { restartAll(); })
        , m_ctx(ctx)
        , m_profile(ctx.get<Launch>().profileFolder())
        , m_grants(m_profile / "grants.json")
        , m_guards(ctx, m_profile)
        , m_isServed(ctx.get<Launch>().surface == "host")
        , m_isWanted(m_isServed)
    {}

    void run(const Context &ctx, const Row &row) override
    {
        packageNamed(row.module.value_or(Module()).package).run(ctx, row, false);
    }

    void runForWindow(const Context &ctx, const Row &row) override
    {
        packageNamed(row.module.value_or(Module()).package).run(ctx, row, true);
    }

    bool isUp(const Fiber &fiber) const override
    {
        return std::ranges::any_of(m_packages, [&](const auto &entry) { return entry.second.isUp(fiber); });
    }

    Task<Row> evaluate(Context ctx, Row row) override
    {
        return packageNamed("!!js " + row.id).evaluate(std::move(ctx), row);
    }

    std::vector<api::ScriptStatus> list() override
    {
        std::vector<api::ScriptStatus> all;
        for (const auto &[name, package] : m_packages) {
            if (package.hasRows())
                all.push_back(package.status());
        }
        return all;
    }

    Task<> ready(Stop stop) override
    {
        if (m_packages.empty())
            co_return;
        if (!std::exchange(m_isWanted, true))
            m_changed.notifyAll();
        const Work work(m_ctx, "waiting for scripts", stop);
        // A little longer than a start, so that one which hangs has been reported.
        const Timeout limit(Milliseconds(runtime.config.startLimitMs + 1000), work.stop());
        try {
            // An update takes a package's rows away before it brings the new ones.
            co_await m_ctx.get<Loader>().ready(limit.stop());
            while (
                std::ranges::any_of(m_packages, [](const auto &entry) { return entry.second.isAwaited(); }))
                co_await m_changed.wait(limit.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
    }

    std::string log(const std::string &package) const override
    {
        return m_packages.contains(package) ? m_packages.at(package).journal.log() : "";
    }

    void restart(const std::string &package) override
    {
        if (!m_packages.contains(package) || !m_packages.at(package).hasRows())
            throw Error(Tr::tr("No enabled row runs the script plugin %1."), package);
        m_packages.at(package).restart();
    }

    api::Grants grants(const std::string &package) override
    {
        try {
            auto saved = fromJson<api::Grants>(valueAt(m_grants.value(), {package}), UnknownKeys::Refuse);
            if (const Path due = besideVersion(entryOf(package), dueGrantsName); statusOf(due))
                saved = saved.with(fromJson<api::Grants>(JsonFile(due).value()));
            saved.check();
            return saved;
        } catch (const Error &error) {
            const std::string warning =
                fill(Tr::tr("%1: %2 runs with no grants: %3"), m_grants.path(), package, error.what());
            if (m_warnings.insert(warning).second)
                logWarning(warning);
            return {};
        }
    }

    Task<> setGrants(std::string package, api::Grants grants, Stop stop) override
    {
        const Work work(m_ctx, "saving grants", stop);
        grants.check();
        const Json saved = grants == api::Grants() ? Json() : toJson(grants);
        if (valueAt(m_grants.value(), {package}) != saved)
            co_await m_grants.update([&](Json &all) { setValueAt(all, {package}, saved); }, work.stop());
        std::error_code absent;
        std::filesystem::remove(besideVersion(entryOf(package), dueGrantsName), absent);
        reviewAll();
    }

    Task<> forget(std::string package, Stop stop) override
    {
        const Work work(m_ctx, "forgetting a package", stop);
        co_await setGrants(package, {}, work.stop());
        co_await m_guards.forget(package, work.stop());
        co_await removeFolder(homeOf(package));
    }

    Task<api::TrialReport> tryPackage(Path folder, Stop stop) override
    {
        const Work work(m_ctx, "trying a package", stop);
        co_return co_await tryScripts(&runtime, std::move(folder), m_profile, work.stop());
    }

    Task<api::NodeInfo> node(Stop stop) override
    {
        const Work work(m_ctx, "looking for Node", stop);
        co_return co_await runtime.node(work.stop());
    }

    void noteWorkspace(const AgentPtr &agent)
    {
        const SeenFolder folder = SeenFolder::of(agent);
        std::erase(m_workspaces, folder);
        m_workspaces.push_back(folder);
        offerWorkspace(folder);
        reviewAll();
    }

    void offerWorkspace(const SeenFolder &folder)
    {
        for (auto &[name, package] : m_packages) {
            if (folder.isFor(name))
                package.offerWorkspace(folder.path);
        }
    }

    void noteRows()
    {
        if (m_packages.empty())
            return;
        for (auto &[name, package] : m_packages)
            package.prune();
        if (m_isServed && !m_watch)
            m_watch.emplace(m_ctx, std::bind_front(&ScriptService::watched, this),
                            std::bind_front(&ScriptService::noteFiles, this));
        if (m_watch)
            m_watch->refresh();
        announce();
    }

    Task<ToolDecision> standInForGuards(ToolCallPtr call, Next<ToolDecision> next, Stop)
    {
        for (const auto &[name, package] : m_packages) {
            if (const auto reason = package.absentGuard(call->agent->scope()))
                co_return denialFor(name, *reason);
        }
        const Loader &loader = m_ctx.get<Loader>();
        RowsByPackage scripts;
        collectScripts(loader.rows(), scripts);
        for (const auto &[name, rows] : scripts) {
            const Package *package = m_packages.contains(name) ? &m_packages.at(name) : nullptr;
            if (const Row *row = m_guards.absentAmong(rows, package)) {
                const FiberPtr fiber = loader.fiberOf(row->id);
                const bool hasFailed = fiber && fiber->state() == FiberState::Failed;
                co_return denialFor(name, hasFailed ? messageOf(fiber->error()) : "it has not loaded");
            }
        }
        co_return co_await next();
    }

    Runtime runtime;

private:
    Package &packageNamed(const std::string &name)
    {
        const auto enclosure = [this, name] {
            return Enclosure{name, {}, homeOf(name), grants(name), workspacesOf(name)};
        };
        const Package::Host host{enclosure, std::bind_front(&ScriptService::untilDue, this), [this, name] {
                                     m_guards.note(name, m_packages.at(name));
                                     announce();
                                 }};
        return m_packages.try_emplace(name, runtime, host).first->second;
    }

    std::vector<Path> workspacesOf(const std::string &package) const
    {
        std::vector<Path> paths;
        for (const SeenFolder &folder : m_workspaces) {
            if (folder.isFor(package)) {
                std::erase(paths, folder.path);
                paths.push_back(folder.path);
            }
        }
        return paths;
    }

    // A dynamic plugin's data outlasts its versions.
    Path homeOf(const std::string &package) const
    {
        const std::string owner = api::withoutVersion(package);
        return m_profile / "plugin-homes"
               / fill("%1-%2", firstBytes(Path(owner).filename().native(), 100), digestName(owner, 12));
    }

    // Once the tree is up, every bridge has made its offer. A command that runs no turn starts no script.
    Task<> untilDue(Stop stop) const
    {
        co_await m_ctx.get<Loader>().ready(stop);
        while (!m_isWanted)
            co_await m_changed.wait(stop);
    }

    void announce() const
    {
        m_changed.notifyAll();
        if (m_ctx.isLive())
            m_ctx.emit<ScriptsChange>();
    }

    void restartAll()
    {
        for (auto &[name, package] : m_packages) {
            if (!package.root().empty())
                package.restart();
        }
    }

    void reviewAll()
    {
        for (auto &[name, package] : m_packages)
            package.review();
        announce();
    }

    Path entryOf(const std::string &package) const { return m_profile / "node_modules" / package; }

    SourceWatch::Wanted watched()
    {
        SourceWatch::Wanted wanted{.folders = {m_profile}};
        for (const auto &[name, package] : m_packages) {
            if (!package.hasRows() || package.root().empty())
                continue;
            wanted.folders.insert(entryOf(name).parent_path());
            const api::Grants given = grants(name);
            // An installed copy never changes.
            if (name.starts_with('/') || !isWithin(package.root(), resolvePath(runtime.graftHome)))
                wanted.sources[name] = {package.root(), given.workspace == api::Grants::Workspace::Write
                                                            || !given.writePaths.empty()};
        }
        return wanted;
    }

    void noteFiles(const std::vector<std::string> &changed)
    {
        for (auto &[name, package] : m_packages) {
            const Path target =
                package.hasRows() && !package.root().empty() ? resolvePath(entryOf(name)) : Path();
            // Once for each target, since the loader may refuse the change.
            if (std::exchange(m_targets[name], target) != target && target != package.root()
                && !target.empty())
                m_ctx.get<Loader>().reload();
            else if (std::ranges::count(changed, name) > 0)
                package.restart();
        }
        reviewAll();
    }

    Context m_ctx;
    Path m_profile;
    JsonFile m_grants;
    GuardList m_guards;
    bool m_isServed;
    bool m_isWanted;
    std::map<std::string, Package> m_packages;
    std::map<std::string, Path> m_targets;
    std::vector<SeenFolder> m_workspaces;
    std::set<std::string> m_warnings;
    std::optional<SourceWatch> m_watch;
    Condition m_changed;
};

void apply(Context ctx, ScriptsConfig config, Launch &, Loader &, Agents &agents, Sandbox &, SandboxPolicy &,
           Subprocess &, Credentials &)
{
    if (std::min({config.startLimitMs, config.answerLimitMs, config.memoryMiB}) < 50)
        throw Error(Tr::tr("startLimitMs, answerLimitMs and memoryMiB must be at least 50"));
    auto &scripts = ctx.make<ScriptService>(ctx, std::move(config));
    ctx.provide<Scripts>(scripts);
    ctx.provide<ScriptRows>(scripts);
    ctx.provide<WindowScripts>(scripts);
    ctx.provide<ScriptBridges>(scripts.runtime);
    ctx.provide<NodeRunner>(scripts.runtime);

    const auto noteWorkspace = std::bind_front(&ScriptService::noteWorkspace, &scripts);
    std::ranges::for_each(agents.list(), noteWorkspace);
    ctx.on<AgentCreated>(noteWorkspace, {.global = true});
    ctx.on<LoaderChange>([&scripts] { scripts.noteRows(); });
    ctx.on<ToolsPreExecute>(std::bind_front(&ScriptService::standInForGuards, &scripts), {.prepend = true});

    // A request lists the tools of the moment, so these wait before a turn's first and after each call.
    ctx.on<SystemPromptAssemble>(
        [&scripts, ctx](AgentPtr agent, Next<PromptSections> next, Stop stop) -> Task<PromptSections> {
            // For those that were working with agents when this one was opened.
            scripts.offerWorkspace(SeenFolder::of(agent));
            co_await scripts.ready(stop);
            co_await ctx.parallel<ScriptsReady>(agent, stop);
            co_return co_await next();
        },
        {.prepend = true});
    ctx.on<ToolsPostExecute>(
        [&scripts](ToolCallPtr, Next<ToolResult> next, Stop stop) -> Task<ToolResult> {
            ToolResult result = co_await next();
            // A stop must not lose the result of a call that has run.
            std::vector<Task<>> waits;
            waits.push_back(scripts.ready(stop));
            co_await allSettled(std::move(waits));
            co_return result;
        },
        {.prepend = true});
}

} // namespace

GRAFT_PLUGIN("scripts", apply)

} // namespace graft
