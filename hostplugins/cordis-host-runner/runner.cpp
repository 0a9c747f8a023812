#include "host/scripts.h"
#include "host/turnstile.h"
#include "loader/launch.h"
#include "loader/mount.h"
#include "shelf.h"
#include "syntax.h"
#include "windows.h"

// Runs dynamic plugins as rows, which differ from a profile's only in when they are mounted.
namespace graft {
namespace {

class Runner final : public DynamicPlugins
{
public:
    explicit Runner(const Context &ctx)
        : m_ctx(ctx)
        , m_scripts(ctx.get<Scripts>())
        , m_shelf(ctx.get<Launch>().profileFolder() / api::dynamicFolder)
        , m_windows(ctx, ctx.get<Remote>())
    {}

    Task<api::DynamicRef> define(Draft draft, Stop stop) override
    {
        const Work work(m_ctx, "defining a plugin", stop);
        draft.version.grants.check();
        const api::NodeInfo node = co_await m_scripts.node(work.stop());
        if (!node.problem.empty())
            throw Error("%1", node.problem);
        for (const auto &[name, code] :
             {std::pair(Shelf::hostFile, draft.code.host), {Shelf::clientFile, draft.code.client}}) {
            if (!code.empty())
                co_await checkSyntax(&m_ctx.get<Subprocess>(), node.path, std::string(name), code,
                                     work.stop());
        }
        const api::DynamicRef ref = co_await offThread([&] { return m_shelf.add(draft); });
        announce();
        co_return ref;
    }

    Task<std::vector<api::DynamicPlugin>> list() override
    {
        const Work work(m_ctx, "listing plugins");
        auto plugins = co_await offThread([this] { return m_shelf.list(); });
        for (api::DynamicPlugin &plugin : plugins) {
            if (const auto run = m_runs.find(plugin.pluginId); run != m_runs.end()) {
                plugin.running = run->second.ref.packageId;
                plugin.problem = problemOf(run->second.ref);
            }
            if (plugin.problem.empty() && m_failures.contains(plugin.pluginId))
                plugin.problem = m_failures[plugin.pluginId];
        }
        co_return plugins;
    }

    Task<api::DynamicDefinition> read(api::DynamicRef ref) override
    {
        const Work work(m_ctx, "reading a plugin");
        co_return co_await offThread([&] { return m_shelf.read(ref); });
    }

    Task<api::TrialReport> tryOut(api::DynamicRef ref, Stop stop) override
    {
        const Work work(m_ctx, "trying a plugin", stop);
        co_return co_await m_scripts.tryPackage(co_await offThread([&] { return m_shelf.folderOf(ref); }),
                                                work.stop());
    }

    Task<bool> run(api::DynamicRef ref, Stop stop) override
    {
        const Work work(m_ctx, "starting a plugin", stop);
        const Turnstile::Pass pass = co_await m_turnstile.enter(ref.pluginId, work.stop());
        const api::DynamicDefinition definition = co_await read(ref);
        const auto before =
            m_runs.contains(ref.pluginId) ? std::optional(m_runs[ref.pluginId].ref) : std::nullopt;
        // The user may have taken some away since it started.
        const api::Grants grantsBefore = before ? m_scripts.grants(packageOf(*before)) : api::Grants();
        std::exception_ptr failure;
        try {
            co_return co_await replaceWith(ref, definition.version.grants, work.stop());
        } catch (...) {
            failure = std::current_exception();
        }
        if (before)
            co_await restore(*before, grantsBefore);
        if (!work.stop().stop_requested())
            m_failures[ref.pluginId] = fill("%1: %2", ref.packageId, messageOf(failure));
        announce();
        std::rethrow_exception(failure);
    }

    Task<> halt(std::string pluginId, Stop stop) override
    {
        const Work work(m_ctx, "stopping a plugin", stop);
        const Turnstile::Pass pass = co_await m_turnstile.enter(pluginId, work.stop());
        co_await clearAway(pluginId);
    }

    Task<> remove(std::string pluginId, Stop stop) override
    {
        const Work work(m_ctx, "removing a plugin", stop);
        const Turnstile::Pass pass = co_await m_turnstile.enter(pluginId, work.stop());
        co_await clearAway(pluginId);
        co_await offThread([&] { m_shelf.remove(pluginId); });
        announce();
    }

    Task<std::optional<std::string>> slotsOfWindow(Stop stop) override
    {
        const Work work(m_ctx, "asking the window", stop);
        co_return co_await m_windows.listSlots(work.stop());
    }

    Task<std::string> save(api::DynamicRef ref, Stop) const
    {
        const Path parent = m_ctx.get<Launch>().home / "packages";
        co_return co_await offThread([&] { return m_shelf.copy(ref, parent); });
    }

    Task<> watch(Nothing, Sink<std::vector<api::DynamicPlugin>> send, Stop stop)
    {
        for (int64_t sent = -1;;) {
            if (std::exchange(sent, m_changes) != m_changes)
                co_await send(co_await list());
            else
                co_await m_changed.wait(stop);
        }
    }

    void noteScripts()
    {
        m_changes += int(!m_runs.empty());
        m_changed.notifyAll();
    }

private:
    struct Run
    {
        api::DynamicRef ref;
        Mounts mounts;
    };

    Task<> restore(api::DynamicRef ref, api::Grants grants)
    {
        try {
            co_await replaceWith(ref, std::move(grants), m_ctx.stop());
        } catch (const Error &error) {
            logWarning(fill("%1: %2", packageOf(ref), error.what()));
        }
    }

    Task<bool> replaceWith(api::DynamicRef ref, api::Grants grants, Stop stop)
    {
        co_await takeDown(ref.pluginId);
        std::exception_ptr failure;
        try {
            co_return co_await bringUp(ref, std::move(grants), std::move(stop));
        } catch (...) {
            failure = std::current_exception();
        }
        co_await takeDown(ref.pluginId);
        std::rethrow_exception(failure);
    }

    Task<bool> bringUp(api::DynamicRef ref, api::Grants grants, Stop stop)
    {
        const api::DynamicDefinition definition = co_await read(ref);
        const Path root = co_await offThread([&] { return m_shelf.folderOf(ref); });
        const std::string package = packageOf(ref);
        Run &run = m_runs[ref.pluginId] = {ref};
        co_await m_scripts.setGrants(package, std::move(grants), stop);
        if (!definition.code.host.empty()) {
            const Path entry = root / Shelf::hostFile;
            updateMounts(m_ctx, run.mounts,
                         {{.id = ref.pluginId + "-host",
                           .name = entry,
                           .module = Module{package, root, entry},
                           .origins = {package}}});
            // A script loads in the background, and its fiber fails only after that.
            co_await m_ctx.fiber().treeSettled(stop);
            co_await m_scripts.ready(stop);
            co_await m_ctx.fiber().treeSettled(stop);
            for (const std::string &problem : {run.mounts.front()->problem(), problemOf(ref)}) {
                if (!problem.empty())
                    throw Error("%1", problem);
            }
        }
        announce();
        if (definition.code.client.empty())
            co_return true;
        co_return co_await m_windows.mount(
            {{}, ref.pluginId + "-client", package, root, root / Shelf::clientFile}, stop);
    }

    // It cannot be cancelled, or grants would stay behind. The home stays, for the next version.
    Task<> takeDown(std::string pluginId)
    {
        m_failures.erase(pluginId);
        if (auto run = m_runs.extract(pluginId)) {
            const std::string package = packageOf(run.mapped().ref);
            const FiberPtr fiber = run.mapped().mounts.empty() ? nullptr : run.mapped().mounts.front()->fiber;
            m_windows.unmount(package);
            retireMounts(run.mapped().mounts, {});
            if (fiber)
                co_await fiber->settled({});
            co_await untilWindowsDrop(package);
            co_await m_scripts.setGrants(package, {}, {});
        }
        announce();
    }

    // While a window has its client half, a change of grants would start it again, and that makes a home.
    Task<> untilWindowsDrop(std::string package)
    {
        const Timeout patience(Milliseconds(3000), m_ctx.stop());
        try {
            while (std::ranges::count(m_scripts.list(), package, &api::ScriptStatus::package) > 0)
                co_await m_changed.wait(patience.stop());
        } catch (const Cancelled &) {
            // A window that hangs must not keep the grants alive.
        }
    }

    // Any version may have left something, also in a host that died.
    Task<> clearAway(std::string pluginId)
    {
        co_await takeDown(pluginId);
        for (const api::DynamicPlugin &plugin : co_await list()) {
            for (const api::DynamicVersion &version :
                 plugin.pluginId == pluginId ? plugin.versions : decltype(plugin.versions)())
                co_await m_scripts.forget(api::packageOf({pluginId, version.packageId}), {});
        }
    }

    std::string problemOf(const api::DynamicRef &ref) const
    {
        const std::vector<api::ScriptStatus> all = m_scripts.list();
        const auto status = std::ranges::find(all, packageOf(ref), &api::ScriptStatus::package);
        return status == all.end() ? "" : status->problem;
    }

    void announce()
    {
        ++m_changes;
        m_changed.notifyAll();
    }

    Context m_ctx;
    Scripts &m_scripts;
    Shelf m_shelf;
    Windows m_windows;
    Turnstile m_turnstile;
    std::map<std::string, Run> m_runs;
    std::map<std::string, std::string> m_failures;
    int64_t m_changes = 0;
    Condition m_changed;
};

void apply(Context ctx, Launch &, Scripts &, Subprocess &, Remote &remote)
{
    auto &runner = ctx.make<Runner>(ctx);
    ctx.provide<DynamicPlugins>(runner);
    ctx.on<ScriptsChange>([&runner] { runner.noteScripts(); });
    remote.serve<api::WatchDynamic>(ctx, std::bind_front(&Runner::watch, &runner));
    remote.handle<api::SaveDynamic>(ctx, std::bind_front(&Runner::save, &runner));
    remote.handle<api::ReadDynamic>(
        ctx, [&runner](api::DynamicRef ref, const Stop &) { return runner.read(std::move(ref)); });
    remote.handle<api::RunDynamic>(ctx, std::bind_front(&Runner::run, &runner));
    remote.handle<api::StopDynamic>(ctx, [&runner](const api::DynamicRef &ref, Stop stop) {
        return runner.halt(ref.pluginId, std::move(stop));
    });
    remote.handle<api::RemoveDynamic>(ctx, [&runner](const api::DynamicRef &ref, Stop stop) {
        return runner.remove(ref.pluginId, std::move(stop));
    });
}

GRAFT_PLUGIN("cordis-host-runner", apply)

} // namespace
} // namespace graft
