#pragma once

#include "host/approval.h"
#include "host/fs.h"
#include "store.h"
#include "survey.h"

namespace graft::checkpoints {

/// What is recorded for this session may have changed.
using RecordsChange = Emit<"checkpoints/change", std::string>;

/// Follows the running turns. A sub-agent that shares its parent's workspace adds to the parent's latest
/// turn. A turn has a record from its first call that may change a file. A failure to record never fails the
/// call.
class Recorder
{
public:
    /// `ctx` has injected SandboxPolicy.
    Recorder(Context ctx, Config config, Store &store);

    Coverage coverageOf(const AgentPtr &agent) const;

    /// Looks at the workspace before the first such call of a turn, and before any that follows a pause.
    Task<ToolResult> aroundCall(ToolCallPtr call, Next<ToolResult> next, Stop stop);
    /// What changes while a call waits for the user is not its work.
    Task<api::ApprovalAnswer> aroundApproval(AgentPtr agent, api::ApprovalAsked asked,
                                             Next<api::ApprovalAnswer> next, Stop stop);
    Task<Nothing> aroundWrite(AgentPtr agent, Path path, Next<Nothing> next, Stop stop);
    /// Closes the session's record, in the background, once its calls have ended.
    void end(const std::string &sessionId);
    /// Closes the record that a sub-agent has opened since its parent's turn ended.
    void endFor(const AgentPtr &subagent);
    Task<> endAll();

    /// Waits until the records of the session show all that its calls have done.
    Task<> catchUp(std::string sessionId, Stop stop);
    /// Why the session's latest turn could not be recorded, in a sentence.
    std::optional<std::string> problemOf(const std::string &sessionId) const;

private:
    /// Only the holder of its ledger touches `record` and `lock`.
    struct Recording
    {
        std::string sessionId;
        Path workspace;
        Coverage coverage;
        Record record;
        Descriptor lock;
        /// A sub-agent's call can outlast a turn. This then takes the place of `record` at the next job,
        /// since two open records would each doubt what the other's calls change.
        std::optional<Record> successor;
        std::vector<Suspect::Span> calls;
        /// The span of each running call, by callIdAtRoot.
        std::map<std::string, size_t> running;
        int users = 0;
        bool isEnded = false;
        bool hasLooked = false;
        bool isBehind = false;
    };
    using RecordingPtr = std::shared_ptr<Recording>;
    using Job = std::function<void(Ledger &)>;

    /// It is not closed while a copy of the pointer lives.
    RecordingPtr recordingFor(const AgentPtr &agent);
    void closeIfDone(const RecordingPtr &recording);
    Task<std::optional<Store::Hold>> holdFor(RecordingPtr recording, Stop stop);
    Task<bool> attempt(const std::optional<Store::Hold> *hold, RecordingPtr recording, Job job, Stop stop,
                       Shelf::OnDamage onDamage = Shelf::OnDamage::Repeat);
    void noteFailure(Recording &recording, const std::exception &error);
    Task<> beginSpan(RecordingPtr recording, std::string callId, Stop stop);
    static void endSpan(Recording &recording, const std::string &callId);
    Task<> untilClosed(std::string sessionId, Stop stop);
    Task<> close(RecordingPtr recording);

    Context m_ctx;
    Config m_config;
    Store &m_store;
    std::map<std::string, RecordingPtr> m_recordings;
    std::multiset<std::string> m_closing;
    Condition m_closed;
    std::map<std::string, std::string> m_problems;
};

} // namespace graft::checkpoints
