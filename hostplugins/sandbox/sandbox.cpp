#include "gitwatch.h"
#include "host/paths.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "plan.h"
#include "toolsettings.h"

namespace graft {
namespace {

struct Config
{
    /// Not looked up in the PATH, which may lead through folders that commands can write.
    Path bubblewrap = "/usr/bin/bwrap";
    bool landlock = true;
    /// Whether commands may use Unix sockets among themselves, where the kernel can keep them from all
    /// others.
    bool ownSockets = true;
};

constexpr size_t maxIdleSandboxes = 8;

using Watches = std::vector<std::shared_ptr<GitWatch>>;

// Adds what the repositories need to the policy, and plans a sandbox for it.
SandboxPlan planFor(SandboxKind kind, Policy policy, const Watches &watches)
{
    std::vector<GitLayout> repositories;
    for (const auto &watch : watches)
        repositories.push_back(watch->review(Review::Programs));
    if (policy.accessTo(policy.workspace) == Access::Write && !repositories.empty()) {
        if (const auto &outer = repositories.front().outerFolder;
            outer && !policy.isProtected(*outer, Access::Read))
            policy.rules.push_back({*outer, Access::Write});
    }
    return SandboxPlan::make(kind, policy, repositories);
}

std::vector<std::string> undoAll(const Watches &watches, Review scope, const std::vector<Path> &unguarded)
{
    std::vector<std::string> undone;
    for (const auto &watch : watches) {
        watch->review(scope, unguarded);
        std::ranges::copy(watch->takeUndone(), std::back_inserter(undone));
    }
    return undone;
}

std::string reviewAll(const Watches &watches, Review scope, const std::vector<Path> &unguarded)
{
    const std::vector<std::string> undone = undoAll(watches, scope, unguarded);
    if (undone.empty())
        return {};
    return fill(
        "The sandbox undid changes to git's hooks or settings, which need approval through write_paths: %1",
        firstBytes(join(undone, ", "), 2000));
}

void attachReview(Process &process, const Watches &watches, const std::vector<Path> &unguarded)
{
    if (watches.empty())
        return;
    process.review = [watches, unguarded](Review scope) {
        return offThread([=] { return reviewAll(watches, scope, unguarded); });
    };
}

class LocalSandbox final : public Sandbox
{
public:
    LocalSandbox(Context ctx, Config config, Subprocess &subprocess)
        : m_ctx(std::move(ctx))
        , m_config(std::move(config))
        , m_subprocess(subprocess)
        , m_records(m_ctx.get<Launch>().home / "git-watches")
    {
        if (!entriesIn(m_records).empty())
            m_ctx.spawn("git's files", [this](Stop) -> Task<> {
                co_await offThread([this] { GitWatch::finishAbandoned(m_records); });
            });
        m_ctx.on<AgentDisposed>(
            [this](const AgentPtr &agent) {
                m_running.remove_if([&](const Running &running) { return running.sessionId == agent->id(); });
            },
            {.global = true});
    }

    Task<ProcessPtr> spawn(ProcessSpec spec, PolicyPtr policy, Stop stop) override
    {
        const Work work(m_ctx, "sandbox", stop);
        if (!policy->isConfined()) {
            const ProcessPtr process = co_await m_subprocess.spawn(std::move(spec), work.stop());
            attachReview(*process, watchesOf(*policy), {"/"});
            co_return process;
        }
        co_return co_await inBestKind(
            [&](SandboxKind kind) { return spawnIn(kind, spec, policy, work.stop()); }, work.stop());
    }

    Task<ProcessPtr> enclose(ProcessSpec spec, Policy policy, Programs programs, Stop stop) override
    {
        const Work work(m_ctx, "sandbox", stop);
        co_return co_await inBestKind(
            [&](SandboxKind kind) -> Task<ProcessPtr> {
                auto setup = co_await offThread([&] {
                    return enclosureFor(kind, policy, programs, m_config.bubblewrap, hasOwnSockets());
                });
                const auto launcher = co_await Launcher::start(m_ctx, std::move(setup), work.stop());
                co_return co_await launcher->spawn(spec, work.stop());
            },
            work.stop());
    }

    Task<GitReview> watchGit(Policy policy, Stop stop) override
    {
        const Work work(m_ctx, "sandbox", stop);
        const Watches watches = watchesOf(policy, (co_await status(work.stop())).kind);
        co_await offThread([&] {
            GitWatch::finishAbandoned(m_records);
            for (const auto &watch : watches) {
                watch->distrustMounts();
                watch->review(Review::Programs);
            }
        });
        co_return GitReview(
            [watches] { return offThread([=] { return undoAll(watches, Review::Programs, {}); }); });
    }

    Task<SandboxStatus> status(Stop stop) override
    {
        const Work work(m_ctx, "sandbox probe", stop);
        if (!m_status)
            m_status = co_await probe(work.stop());
        co_return auto(*m_status);
    }

private:
    struct Running
    {
        std::string sessionId;
        SandboxPlan plan;
        std::shared_ptr<Launcher> launcher;
    };

    bool hasOwnSockets() const { return m_config.ownSockets && landlockVersion() >= landlockForSockets; }

    // Trying bubblewrap before any probe saves the first program the cost of one.
    Task<ProcessPtr> inBestKind(std::function<Task<ProcessPtr>(SandboxKind)> attempt, Stop stop)
    {
        std::exception_ptr failure;
        if (!m_status) {
            try {
                co_return co_await attempt(SandboxKind::Bubblewrap);
            } catch (const Error &) {
                failure = std::current_exception();
            }
        }
        const SandboxStatus found = co_await status(std::move(stop));
        if (found.kind == SandboxKind::None)
            throw SandboxUnavailable("%1", join(found.shortcomings, " "));
        if (found.kind == SandboxKind::Bubblewrap && failure)
            std::rethrow_exception(failure);
        co_return co_await attempt(found.kind);
    }

    Task<std::shared_ptr<Launcher>> start(SandboxPlan plan, Stop stop)
    {
        auto setup = co_await offThread([&] { return plan.setup(m_config.bubblewrap, hasOwnSockets()); });
        co_return co_await Launcher::start(m_ctx, std::move(setup), std::move(stop));
    }

    Task<SandboxStatus> probe(Stop stop)
    {
        SandboxStatus found;
        const auto note = [&](const Text &sentence) { found.shortcomings.push_back(sentence.value); };
        for (const SandboxKind kind : {SandboxKind::Bubblewrap, SandboxKind::Landlock}) {
            if (kind == SandboxKind::Landlock
                && (!m_config.landlock || landlockVersion() < landlockForFiles)) {
                note(Tr::tr("Landlock is switched off, or older than that of Linux 6.2."));
                co_return found;
            }
            try {
                co_await start({kind, {{"/", Access::Read}, {"/usr", Access::Write}}}, stop);
                found.kind = kind;
                break;
            } catch (const Error &error) {
                note(fill(Tr::tr("%1 does not work here (%2)."), reflect::nameOf(kind), error.what()));
            }
        }
        if (found.kind == SandboxKind::Landlock) {
            note(Tr::tr(
                "Commands see the list of processes and the names of all files, can change the modes and "
                "times of your files, and have no loopback network. Changes to git hooks and settings are "
                "undone afterwards, not prevented."));
            note(Tr::tr(
                "Commands have no shared memory and no pseudo-terminals, which Python's multiprocessing "
                "and programs like expect need."));
            if (landlockVersion() < landlockForSignals)
                note(Tr::tr("Before Linux 6.12, commands can send signals to your other programs."));
        }
        if (found.kind != SandboxKind::None && !hasOwnSockets())
            note(Tr::tr("Commands cannot use Unix sockets, even among themselves."));
        co_return found;
    }

    // Commands that overlap share a watch, so that none takes another's tampering for the user's work.
    Watches watchesOf(const Policy &policy, std::optional<SandboxKind> makeFor = {})
    {
        std::erase_if(m_watches, [](const auto &entry) { return entry.second.expired(); });
        Watches watches;
        for (const auto &[root, access] : policy.rules) {
            if (access != Access::Write || root == policy.scratch || enclosingGitFolder(root))
                continue;
            auto watch = m_watches[root].lock();
            if (!watch && makeFor) {
                const auto made = m_made.try_emplace(root, std::make_shared<GitWatch::Made>()).first->second;
                m_watches[root] = watch = std::make_shared<GitWatch>(root, makeFor == SandboxKind::Bubblewrap,
                                                                     m_finder, made, m_records);
            }
            if (watch)
                watches.push_back(std::move(watch));
        }
        if (!watches.empty() && !std::exchange(m_isKeepingRecords, true))
            m_ctx.spawn("git's files", std::bind_front(&LocalSandbox::keepRecordsFresh, this));
        return watches;
    }

    Task<> keepRecordsFresh(Stop stop)
    {
        const auto done = qScopeGuard([this] { m_isKeepingRecords = false; });
        while (true) {
            co_await sleep(GitWatch::aliveInterval, stop);
            Watches watches;
            for (const auto &[root, weak] : m_watches) {
                if (auto watch = weak.lock())
                    watches.push_back(std::move(watch));
            }
            if (watches.empty())
                co_return;
            co_await offThread([&] { std::ranges::for_each(watches, &GitWatch::noteAlive); });
        }
    }

    Task<std::shared_ptr<Launcher>> launcherFor(std::string sessionId, SandboxPlan plan, Stop stop)
    {
        // Or each of the programs that come together would start its own.
        while (std::ranges::count(m_starting, plan) > 0)
            co_await m_started.wait(stop);
        size_t idle = 0;
        m_running.remove_if([&](const Running &running) {
            return !running.launcher->isAlive()
                   || (running.launcher.use_count() == 1 && ++idle > maxIdleSandboxes);
        });
        // A plan names the session's temporary folder, so sessions never share one.
        if (const auto same = std::ranges::find(m_running, plan, &Running::plan); same != m_running.end()) {
            m_running.splice(m_running.begin(), m_running, same);
        } else {
            const auto done = qScopeGuard([this, own = m_starting.insert(m_starting.end(), plan)] {
                m_starting.erase(own);
                m_started.notifyAll();
            });
            const auto launcher = co_await start(plan, std::move(stop));
            m_running.push_front({std::move(sessionId), std::move(plan), launcher});
        }
        co_return auto(m_running.front().launcher);
    }

    Task<ProcessPtr> spawnIn(SandboxKind kind, ProcessSpec spec, PolicyPtr policy, Stop stop)
    {
        Environment inherited = co_await m_subprocess.environment(spec.cwd, stop);
        for (const char *name : {"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS",
                                 "SSH_AUTH_SOCK", "XDG_RUNTIME_DIR", "TMP", "TEMP"})
            inherited.erase(name);
        inherited["TMPDIR"] = policy->scratch;

        const Watches watches = watchesOf(*policy, kind);
        SandboxPlan plan = co_await offThread([&] {
            GitWatch::finishAbandoned(m_records);
            keepRegistries(inherited, *policy);
            Policy withCache = *policy;
            withCache.rules.push_back({redirectCaches(inherited, *policy), Access::Write});
            return planFor(kind, std::move(withCache), watches);
        });
        spec.environment.merge(inherited);
        const auto launcher = co_await launcherFor(policy->sessionId, std::move(plan), stop);
        const ProcessPtr process = co_await launcher->spawn(std::move(spec), stop);
        attachReview(*process, watches, policy->unguarded);
        co_return process;
    }

    Context m_ctx;
    Config m_config;
    Subprocess &m_subprocess;
    Path m_records;
    bool m_isKeepingRecords = false;
    std::optional<SandboxStatus> m_status;
    /// The most recently used first.
    std::list<Running> m_running;
    std::list<SandboxPlan> m_starting;
    Condition m_started;
    std::map<Path, std::weak_ptr<GitWatch>> m_watches;
    std::map<Path, std::shared_ptr<GitWatch::Made>> m_made;
    std::shared_ptr<GitFinder> m_finder = std::make_shared<GitFinder>();
};

void apply(Context ctx, Config config, Subprocess &subprocess, Launch &)
{
    ctx.provide<Sandbox>(ctx.make<LocalSandbox>(ctx, std::move(config), subprocess));
}

} // namespace

GRAFT_PLUGIN("sandbox", apply)

} // namespace graft
