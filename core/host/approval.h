#pragma once

#include "api/approvals.h"
#include "host/agents.h"

namespace graft {

/// Whoever can answer listens here, in the agent's scope. When nobody does, the outcome is Unavailable.
using ApprovalRequest = Waterfall<"approval/request", api::ApprovalAnswer, AgentPtr, api::ApprovalAsked>;

/// Asks the user before a call does more than its policy allows.
class Approval
{
public:
    static constexpr std::string_view serviceName = "approval";
    virtual ~Approval() = default;

    /// Gives the request its id, logs it and its outcome, and returns only if it is allowed. Otherwise it
    /// throws an Error for the model that says who refused, with the user's message. Nobody is asked, and
    /// nothing logged, if remembered rules cover each line of the request's `rule` (see approvalrule.h).
    /// Otherwise a truncated diff is refused, so that nobody approves what they cannot read.
    virtual Task<> require(AgentPtr agent, api::ApprovalAsked request, Stop stop) = 0;
    /// The same, but no rule answers it, and no answer is remembered.
    virtual Task<> requireAnswer(AgentPtr agent, api::ApprovalAsked request, Stop stop) = 0;

    /// Adds rules for the agents in `ctx`'s scope. Throws if the text is not rules.
    virtual Effect allow(const Context &ctx, const std::string &rules) = 0;
};

} // namespace graft
