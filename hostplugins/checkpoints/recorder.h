#pragma once

#include "host/approval.h"
#include "host/fs.h"
#include "store.h"
#include "survey.h"

namespace graft::checkpoints {

/// What is recorded for this session may have changed.
using RecordsChange = Emit<"checkpoints/change", std::string>;

/// Follows the running turns. A turn has a record from its first call that may change a file. A failure to
/// record never fails the call.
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
    /// Closes the session's record, in the background.
    void end(const std::string &sessionId);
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
        std::vector<Suspect::Span> calls;
        /// The id of the call that the last span belongs to, while it runs.
        std::optional<std::string> runningCall;
        bool hasLooked = false;
        bool isBehind = false;
    };
    using RecordingPtr = std::shared_ptr<Recording>;
    using Job = std::function<void(Ledger &)>;

    RecordingPtr recordingFor(const AgentPtr &agent);
    Task<std::optional<Store::Hold>> holdFor(RecordingPtr recording, Stop stop);
    Task<bool> attempt(const std::optional<Store::Hold> *hold, RecordingPtr recording, Job job, Stop stop);
    void noteFailure(Recording &recording, const std::exception &error);
    Task<> beginSpan(RecordingPtr recording, Stop stop);
    static void endSpan(Recording &recording);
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
