#pragma once

#include "acp/model.h"
#include "host/sandboxpolicy.h"

namespace graft::external {

/// An agent's request for permission, which the session's policy and rules answer, or else the user.
struct Permission
{
    /// `ctx` has injected SandboxPolicy and Approval. Never "always": the agent would stop asking, whatever
    /// the session's permissions became.
    Task<acp::PermissionReply> decide(Stop stop);

    Context ctx;
    AgentPtr agent;
    std::string agentName;
    bool isConfined = false;
    /// Its call has the id that the log has.
    acp::PermissionRequest request;
    /// Afterwards: the rules that stand for the writes that were allowed beyond the policy.
    std::vector<std::string> grantedWrites;
};

} // namespace graft::external
