#pragma once

#include "code/coderun.h"
#include "host/noderunner.h"

namespace graft {

/// Runs code that the model wrote, each time in a new process, so that nothing is left from an earlier run.
class CodeRunner
{
public:
    /// `ctx` must have injected NodeRunner. Throws if a limit makes no sense.
    CodeRunner(Context ctx, CodeLimits limits);

    /// While this is set, a process is kept started for the next run.
    void setWarm(bool isWarm);

    /// As CodeRun::result. Throws an Error that says what to install, if Node or a sandbox is missing.
    Task<ToolResult> run(ToolCallPtr call, CodeJob job, Stop stop);

private:
    Task<ProcessPtr> start(Stop stop) const;
    Task<ProcessPtr> take(Stop stop);
    void refill();

    Context m_ctx;
    CodeLimits m_limits;
    ProcessPtr m_spare;
    bool m_isWarm = false;
    bool m_isRefilling = false;
    Condition m_refilled;
};

} // namespace graft
