#pragma once

#include "code/callgate.h"
#include "host/subprocess.h"
#include "host/tools.h"
#include "remote/peer.h"

#include <QElapsedTimer>

namespace graft {

struct CodeLimits
{
    /// The time for which a call is open does not count.
    int timeoutMs = 60'000;
    /// Of JavaScript's heap.
    int memoryMiB = 256;
    /// What it prints and returns.
    int maxOutputKiB = 1024;
    int maxCalls = 10'000;
    int maxParallelCalls = 10;
};

struct CodeJob
{
    /// The body of an async function.
    std::string code;
    /// A key of `globals` in codeglobals.js, and what that function is given.
    std::string globals;
    Json data;
    /// Answers a request of the code; what it throws is thrown there. `callId` is for its NestedCall.
    std::function<Task<Json>(Json request, std::string callId, Stop stop)> serve;
    /// Whether a request waits for those before it, and holds up those after it.
    std::function<bool(const Json &request)> mustRunAlone = [](const Json &) { return false; };
};

/// One run of code, in a process of code.js that has run none.
class CodeRun
{
public:
    /// What the code prints is drafted as the output of `call`.
    CodeRun(ProcessPtr process, ToolCallPtr call, CodeJob job, CodeLimits limits);

    /// Runs it to its end, and then ends the process and the calls that are still open. Only `stop` makes
    /// this throw.
    Task<ToolResult> result(Stop stop);

private:
    Task<> converse(Stop stop);
    Task<Json> serve(Json request, Stop stop);
    void print(const std::string &text);
    void draftOutput();
    void startClock();
    void stopClock();
    void fail(const std::string &fault);
    Task<std::string> causeOfDeath(Stop stop);
    std::string timeFault() const;

    ProcessPtr m_process;
    ToolCallPtr m_call;
    CodeJob m_job;
    CodeLimits m_limits;
    Peer m_peer;
    CallGate m_gate;
    std::stop_source m_ending;
    std::string m_fault;
    std::string m_output;
    QTimer m_draftDue;
    QTimer m_timeIsUp;
    QElapsedTimer m_clock;
    std::chrono::nanoseconds m_timeLeft;
    int m_callCount = 0;
    int m_openCalls = 0;
};

} // namespace graft
