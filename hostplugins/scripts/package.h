#pragma once

#include "process.h"

namespace graft {

/// The rows of one package, and the process that is kept running for them.
class Package
{
public:
    struct Host
    {
        /// All but the root, as things are now.
        std::function<Enclosure()> enclosure;
        /// Waits until scripts are wanted.
        std::function<Task<>(Stop)> due;
        std::function<void()> changed;
    };

    Package(Runtime &runtime, Host host);

    /// As ScriptRows::run, or WindowScripts::runForWindow.
    void run(const Context &ctx, const Row &row, bool isClient);
    /// As ScriptRows::evaluate, in a process that ends with it.
    Task<Row> evaluate(Context ctx, Row row);

    /// Forgets its faults, and starts every row afresh.
    void restart();
    /// Restarts it if its grants have changed.
    void review();
    /// Restarts it, once it is idle, if it lacks this workspace and is granted it. One that is working with
    /// agents goes on without.
    void offerWorkspace(const Path &workspace);
    /// Call this when a fiber has changed its state. It forgets the rows that have been removed.
    void prune();

    bool hasRows() const { return !m_members.empty(); }
    const Path &root() const { return m_root; }
    bool isUp(const Fiber &fiber) const;
    /// Whether it is about to be ready. One that has failed to start before is not waited for.
    bool isAwaited() const;
    /// Why a row that guards the tool calls of this scope cannot do so now; nothing if all can.
    std::optional<std::string> absentGuard(const ScopePtr &scope) const;
    /// The host rows by id, and whether each has a guard.
    std::map<std::string, bool> runningRows() const;
    api::ScriptStatus status() const;

    Journal journal;

private:
    struct Member
    {
        bool isGone() const;
        /// Empty unless it has failed.
        std::string problem() const;

        Row row;
        FiberPtr fiber;
        ScopePtr scope;
        /// Live unless the row has failed or is restarting.
        Context ctx;
        int key = 0;
        bool isClient = false;
        bool isUp = false;
        /// Whether it had a guard when it was last up.
        bool guards = false;
        std::string failure;
        bool isFailureThrown = false;
        /// Its fiber has been told to load again, and is Failed until it does.
        bool isReviving = false;
        bool lacksServices = false;
    };

    Member &memberFor(const Context &ctx, const Row &row, bool isClient);
    void chooseRoot();
    bool hasGuard(const Member &member) const;
    void takeDown(Member &member);
    void fail(Member &member, const std::string &problem);
    void revive(Member &member);
    bool hasLiveRows() const;
    bool isStale() const;

    Task<> supervise(Stop stop);
    Task<> runOnce(Stop stop);
    Task<> serveRows(Stop stop);
    Task<> recover(std::string fault, Stop stop);

    Runtime &m_runtime;
    Host m_host;
    Path m_root;
    /// Those that it was last started with.
    api::Grants m_grants;
    std::list<Member> m_members;
    int m_lastKey = 0;
    std::shared_ptr<ScriptProcess> m_process;
    /// Ends the current process, or the pause before the next.
    std::stop_source m_attempt;
    bool m_isSupervised = false;
    Condition m_changed;

    int m_faults = 0;
    std::string m_fault;
    bool m_wasUp = false;
    bool m_failedToStart = false;
    bool m_lacksNode = false;
    bool m_lacksWorkspace = false;
};

} // namespace graft
