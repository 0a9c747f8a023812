#include "code/coderun.h"

#include "api/code.h"
#include "api/turns.h"
#include "host/commandoutput.h"
#include "host/secrets.h"

#include <QScopeGuard>
#include <csignal>

namespace graft {
namespace {

constexpr Milliseconds draftInterval(200);
constexpr size_t draftBytes = 4 << 10;
constexpr size_t errorBytes = 10 << 10;
constexpr Milliseconds timeToReportExit(2000);

struct Answer
{
    std::string value;
    std::string error;
    int unawaited = 0;
};

} // namespace

CodeRun::CodeRun(ProcessPtr process, ToolCallPtr call, CodeJob job, CodeLimits limits)
    : m_process(std::move(process))
    , m_call(std::move(call))
    , m_job(std::move(job))
    , m_limits(limits)
    , m_peer(std::move(m_process->output), std::move(m_process->input),
             {[this](const std::string &, Json request, const Peer::SendItem &, Stop stop) {
                  return serve(std::move(request), std::move(stop));
              },
              [this](const std::string &, const Json &text) { print(fromJson<std::string>(text)); }})
    , m_gate(limits.maxParallelCalls)
    , m_timeLeft(Milliseconds(limits.timeoutMs))
{
    m_draftDue.setSingleShot(true);
    m_draftDue.callOnTimeout([this] { draftOutput(); });
    m_timeIsUp.setSingleShot(true);
    m_timeIsUp.callOnTimeout([this] { fail(timeFault()); });
}

Task<ToolResult> CodeRun::result(Stop stop)
{
    QElapsedTimer duration;
    duration.start();
    const std::stop_callback onStop(stop, [this] { m_ending.request_stop(); });
    Task<> link = converse(m_ending.get_token());
    const Json params{{"code", m_job.code},
                      {"globals", m_job.globals},
                      {"data", m_job.data},
                      {"room", 2 * m_limits.maxParallelCalls}};
    std::optional<Answer> answer;
    startClock();
    try {
        answer = fromJson<Answer>(co_await m_peer.request("run", params, m_ending.get_token()));
        if (!answer->value.empty())
            print(answer->value);
    } catch (const Unavailable &) {
        // The reason comes with the end of the process.
    } catch (const Error &error) {
        fail(fill("The code was ended: %1.", error.what()));
    } catch (const Cancelled &) {
    }
    m_ending.request_stop();
    m_process->terminate();
    co_await link;
    if (stop.stop_requested())
        draftOutput();
    throwIfStopped(stop);
    if (m_fault.empty())
        m_fault = answer ? firstBytes(answer->error, errorBytes) : co_await causeOfDeath(stop);

    std::string text = m_output + m_fault + (m_fault.empty() ? "" : "\n");
    if (!m_fault.empty() && m_callCount > 0)
        text += fill("[Calls made before that: %1. What they did stands.]\n", m_callCount);
    if (answer && answer->unawaited > 0)
        text += fill("[Calls still open at the end: %1. They were stopped, done or not. Await every call.]\n",
                     answer->unawaited);
    if (text.empty())
        text = "[The code returned nothing and printed nothing.]\n";
    text.pop_back();
    co_return {
        {api::TextBlock{std::move(text)}}, !m_fault.empty(), toJson(api::CodeReport{duration.elapsed()})};
}

Task<> CodeRun::converse(Stop stop)
{
    try {
        co_await m_peer.run(std::move(stop));
    } catch (const Error &error) {
        fail(fill("The code was ended: %1.", error.what()));
    } catch (const Cancelled &) {
    }
}

Task<Json> CodeRun::serve(Json request, Stop stop)
{
    if (m_callCount == m_limits.maxCalls)
        fail(fill("The code was ended at the limit of %1 calls.", m_limits.maxCalls));
    throwIfStopped(m_ending.get_token());
    std::string callId = api::codeCallId(m_call->id, ++m_callCount);
    if (m_openCalls++ == 0)
        stopClock();
    const auto closed = qScopeGuard([this] {
        if (--m_openCalls == 0)
            startClock();
    });
    const bool isAlone = m_job.mustRunAlone(request);
    const LinkedStop either(stop, m_ending.get_token());
    co_await m_gate.enter(isAlone, either.stop());
    const auto left = qScopeGuard([&] { m_gate.leave(isAlone); });
    throwIfStopped(either.stop());
    co_return co_await m_job.serve(std::move(request), std::move(callId), either.stop());
}

void CodeRun::print(const std::string &text)
{
    if (m_ending.stop_requested())
        return;
    const size_t limit = size_t(m_limits.maxOutputKiB) << 10;
    m_output.append(firstBytes(text, limit - m_output.size())).push_back('\n');
    if (m_output.size() >= limit)
        fail(fill("The code was ended at the limit of %1 KiB of output. Return and print less.",
                  m_limits.maxOutputKiB));
    else if (!m_draftDue.isActive())
        m_draftDue.start(draftInterval);
}

void CodeRun::draftOutput()
{
    if (m_output.empty())
        return;
    Session &session = m_call->agent->session();
    session.dropDrafts();
    session.draft(withoutSecrets(m_call->agent->context(),
                                 api::ToolOutput{m_call->id, std::string(lastBytes(m_output, draftBytes))}));
}

void CodeRun::startClock()
{
    m_clock.start();
    m_timeIsUp.start(std::max(std::chrono::ceil<Milliseconds>(m_timeLeft), Milliseconds(0)));
}

void CodeRun::stopClock()
{
    m_timeIsUp.stop();
    m_timeLeft -= std::chrono::nanoseconds(m_clock.nsecsElapsed());
}

void CodeRun::fail(const std::string &fault)
{
    if (m_ending.request_stop())
        m_fault = fault;
}

Task<std::string> CodeRun::causeOfDeath(Stop stop)
{
    const Timeout limit(timeToReportExit, stop);
    try {
        const ProcessExit exit = co_await m_process->exited(limit.stop());
        if (exit.signal == SIGXCPU)
            co_return timeFault();
        std::string log;
        co_await readPipe(
            m_process->errors.number(),
            [&](std::string_view more) { return log.append(more).size() < errorBytes; }, limit.stop());
        // Node 18 may first meet the limit as it makes its code pages writable.
        if (log.contains("out of memory") || log.contains("invalid size") || log.contains("bad_alloc")
            || log.contains("SetPermissions"))
            co_return fill("The code was ended at the limit of %1 MiB of memory.", m_limits.memoryMiB);
        co_return std::string(
            trimmed(fill("Node ended early (%1). %2", describe(exit), firstBytes(log, 2000))));
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    co_return "Node ended early.";
}

std::string CodeRun::timeFault() const
{
    return fill("The code was ended at its time limit of %1 ms, which does not count waits for calls.",
                m_limits.timeoutMs);
}

} // namespace graft
