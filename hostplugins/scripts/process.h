#pragma once

#include "journal.h"
#include "loader/patch.h"

namespace graft {

/// One Node process, from its start to its end. What its rows register goes when it does.
class ScriptProcess final : public Script, public std::enable_shared_from_this<ScriptProcess>
{
public:
    struct Loading
    {
        /// Owns what the row registers.
        Context ctx;
        Row row;
        bool isClient = false;
    };
    /// By a number that is new for each activation of a row.
    using Rows = std::map<int, Loading>;

    struct Outcome
    {
        int key = 0;
        /// Empty if it is active.
        std::string problem;
        std::vector<std::string> missingServices;
    };

    /// The runtime and the journal must last until run() ends. `changed` tells of refusals and contributions.
    ScriptProcess(
        Runtime &runtime, Enclosure enclosure, Journal &journal, std::function<void()> changed = [] {});

    /// Starts it, runs `job` and ends it. If it dies or misbehaves first, the job is stopped and this throws
    /// what happened, as a phrase.
    Task<> run(std::function<Task<>(Stop)> job, Stop stop);

    /// For the job: makes these the loaded rows. One that does not become active is unloaded again.
    Task<std::vector<Outcome>> load(Rows rows, Stop stop);
    /// For the job.
    Task<Row> evaluate(Row row, Stop stop);
    Task<> untilIdle(Stop stop) const;
    /// Whether it holds an agent that is in a turn, or may be opening one.
    bool worksWithAgents() const;

    /// Of one row or of all, as they are or as they were at the end.
    std::vector<api::Contribution> contributions(std::optional<int> key = {}) const;
    const api::Grants &implied() const { return m_implied; }
    const Enclosure &enclosure() const { return m_enclosure; }
    /// Lets a refusal be traced to a session that has opened since the start.
    void setWorkspaces(std::vector<Path> workspaces) { m_seen.workspaces = std::move(workspaces); }

    const std::string &package() const override { return m_enclosure.package; }
    const api::Grants &grants() const override { return m_enclosure.grants; }
    bool isTrial() const override { return m_enclosure.isTrial; }
    Milliseconds patience() const override { return Milliseconds(m_config.answerLimitMs); }
    void note(const std::string &line) override;
    void refuse(api::Refusal refusal) override;
    void imply(const api::Grants &needs) override { m_implied = m_implied.with(needs); }
    Task<Json> request(std::string method, Json params, Stop stop, Peer::OnItem onItem = {}) override;
    void notify(std::string_view method, Json params) override;

private:
    struct Registered
    {
        int key = 0;
        ScriptRegistration registration;
    };

    /// Runs a part of the process's life. The first that ends, ends the others.
    Task<> part(Task<> task);
    void hangUp();
    Task<> converse(Stop stop);
    Task<> readLog(Stop stop);
    Task<> checkHealth(Stop stop);
    Task<> finish();
    Task<Json> startingRequest(std::string method, Json params, Stop stop);

    Task<Json> serve(std::string method, Json params, Stop stop);
    void hear(const std::string &method, const Json &params);
    void noteUse(const std::string &name);
    bool withholds(const ScriptDeclaration &service) const;
    void accept(const Json &params);
    void withdraw(int64_t handle);
    std::string withRefusalsSince(int count, std::string_view problem) const;

    Runtime &m_runtime;
    const ScriptsConfig m_config;
    const Enclosure m_enclosure;
    Enclosure m_seen;
    Journal &m_journal;
    std::function<void()> m_changed;
    Policy m_policy;
    ProcessPtr m_process;
    std::optional<Peer> m_peer;
    Rows m_rows;
    api::Grants m_implied;
    std::map<int64_t, Registered> m_registered;
    std::set<std::string> m_missing;

    std::stop_source m_ending;
    std::exception_ptr m_fault;
    bool m_hasHungUp = false;
    bool m_hasEnded = false;
    Condition m_progress;
    int m_calls = 0;
    /// It waits for the host or for a program, so its silence is not its own.
    int m_excuses = 0;
    /// Of the requests that the host is serving for it.
    size_t m_askedBytes = 0;
    bool m_waitsForProgram = false;
    /// None of its code has run since its health was checked, and it will say so before any does.
    bool m_isAsleep = false;
    int m_attemptsHeard = 0;
    int m_refusalCount = 0;
    std::string m_lastRefusal;
};

} // namespace graft
