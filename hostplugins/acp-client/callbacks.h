#pragma once

#include "link.h"
#include "scribe.h"

namespace graft::external {

/// The commands that a v1 agent has Graft run. They end with this, or when the agent releases them.
class AgentTerminals
{
public:
    /// `ctx` has injected Shell. `show` takes their output as it comes.
    AgentTerminals(Context ctx, std::function<void(const acp::TerminalOutput &)> show);
    ~AgentTerminals();
    Q_DISABLE_COPY_MOVE(AgentTerminals)

    /// Serves "terminal/…".
    Task<Json> serve(PolicyPtr policy, std::string method, Json params, Stop stop);
    void killAll();

private:
    struct Running;

    Task<Json> create(PolicyPtr policy, Json params, Stop stop);

    Context m_ctx;
    std::function<void(const acp::TerminalOutput &)> m_show;
    std::map<std::string, std::shared_ptr<Running>> m_running;
};

/// Serve "fs/read_text_file" and "fs/write_text_file". `ctx` has injected Fs and SandboxPolicy. `limit`,
/// unless null, is narrower than the session's policy, and what it does not allow is refused.
Task<Json> readFileFor(Context ctx, AgentPtr agent, PolicyPtr limit, Json params, Stop stop);
Task<Json> writeFileFor(Context ctx, AgentPtr agent, PolicyPtr limit, Json params, Stop stop);

} // namespace graft::external
