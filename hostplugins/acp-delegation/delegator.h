#pragma once

#include "api/approvals.h"
#include "api/permissions.h"
#include "host/acpagents.h"
#include "host/subagents.h"
#include "host/tools.h"
#include "host/turnstile.h"

namespace graft::delegation {

/// Hands tasks to external agents, as the provider "acp" of sub-agents.
class Delegator
{
public:
    /// `ctx` has injected AcpAgents, Subagents, SandboxPolicy and Approval.
    explicit Delegator(Context ctx);

    /// Starts the task of a call of acp_delegate, or finds the one that an earlier try of it started. If this
    /// throws, there is no new task.
    Task<api::SubagentInfo> start(ToolCallPtr call, Stop stop);

private:
    struct Order
    {
        AcpRequest request;
        std::optional<api::SandboxMode> mode;
        bool isPlanning = false;
        AcpPreparedPtr prepared;
    };
    /// The parent's session and its call.
    using OrderKey = std::pair<std::string, std::string>;

    Order orderOf(const ToolCall &call) const;
    Task<std::optional<api::SubagentInfo>> earlierTask(AgentPtr parent, Json receipt, Stop stop) const;
    Task<api::Delegate> delegateFor(api::ModelSelection model, Json receipt, Stop stop) const;
    /// An agent that runs outside the sandbox would give a confined session more than it has.
    Task<> authorize(AgentPtr agent, std::string instance, bool isNarrowed, api::ApprovalAsked asked,
                     Stop stop) const;
    Task<> authorizeFollowUp(AgentPtr child, Stop stop) const;
    Task<> provide(AgentPtr child, SubagentRequest request, Stop stop);

    Context m_ctx;
    AcpAgents &m_agents;
    Subagents &m_subagents;
    /// Of the tasks that have no child yet.
    std::map<OrderKey, Order> m_orders;
    Turnstile m_retries;
};

} // namespace graft::delegation
