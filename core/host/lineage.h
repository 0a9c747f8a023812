#pragma once

#include "host/agents.h"

// How a sub-agent reaches the user, who is in the conversation at the top of its tree.
namespace graft {

/// The agent itself if it has no parent.
AgentPtr rootOf(AgentPtr agent);

/// Names a sub-agent for the user.
std::string nameOfSubagent(const Agent &agent);

/// The id of a call as its root's log has it. Models choose ids that are unique only in their own session.
std::string callIdAtRoot(const Agent &agent, const std::string &callId);

/// An agent began or ceased to wait for the answer to an Aside.
using AgentWaiting = Emit<"agent/waiting", AgentPtr, bool>;

/// A request to the user that outlasts the turns of the root's conversation. Readers begin at the last turn's
/// start and skip what is rewound, so while this lives the request is logged again after those.
class Aside
{
public:
    Aside(const Context &ctx, AgentPtr asker, std::string_view type, Json request);
    ~Aside();
    Q_DISABLE_COPY_MOVE(Aside)

private:
    Context m_ctx;
    AgentPtr m_asker;
    Effect m_repeating;
};

} // namespace graft
