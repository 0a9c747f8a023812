#include "code/coderunner.h"

#include <QScopeGuard>
#include <poll.h>

namespace graft {
namespace {

// A spare says nothing, so anything to read is the end of its output.
bool hasDied(const Process &spare)
{
    pollfd output{spare.output.number(), POLLIN};
    return ::poll(&output, 1, 0) != 0;
}

} // namespace

CodeRunner::CodeRunner(Context ctx, CodeLimits limits)
    : m_ctx(std::move(ctx))
    , m_limits(limits)
{
    if (std::min({limits.timeoutMs, limits.maxOutputKiB, limits.maxCalls, limits.maxParallelCalls}) < 1
        || limits.memoryMiB < 50 || limits.maxParallelCalls > 1000)
        throw Error(Tr::tr(
            "each limit must be at least 1, memoryMiB at least 50, and maxParallelCalls at most 1000"));
}

void CodeRunner::setWarm(bool isWarm)
{
    m_isWarm = isWarm;
    if (isWarm)
        refill();
    else
        m_spare.reset();
}

Task<ToolResult> CodeRunner::run(ToolCallPtr call, CodeJob job, Stop stop)
{
    CodeRun run(co_await take(stop), std::move(call), std::move(job), m_limits);
    ToolResult result = co_await run.result(stop);
    refill();
    co_return result;
}

// The clock stands still while a call is open, so it takes the processor's limit to end a loop that spins
// meanwhile. That one also counts the start of Node.
Task<ProcessPtr> CodeRunner::start(Stop stop) const
{
    return m_ctx.get<NodeRunner>().startBare({.module = "code.js",
                                              .options = {"--disallow-code-generation-from-strings"},
                                              .memoryMiB = m_limits.memoryMiB,
                                              .processorSeconds = m_limits.timeoutMs / 1000 + 2},
                                             std::move(stop));
}

Task<ProcessPtr> CodeRunner::take(Stop stop)
{
    while (m_isRefilling)
        co_await m_refilled.wait(stop);
    if (ProcessPtr spare = std::exchange(m_spare, nullptr); spare && !hasDied(*spare))
        co_return spare;
    co_return co_await start(stop);
}

void CodeRunner::refill()
{
    if (!m_isWarm || m_spare || m_isRefilling)
        return;
    m_ctx.spawn("starting Node", [this](Stop stop) -> Task<> {
        m_isRefilling = true;
        const auto done = qScopeGuard([this] {
            m_isRefilling = false;
            m_refilled.notifyAll();
        });
        try {
            if (ProcessPtr started = co_await start(stop); m_isWarm)
                m_spare = std::move(started);
        } catch (const Error &) {
            // A run meets the same failure, and has someone to tell.
        }
    });
}

} // namespace graft
