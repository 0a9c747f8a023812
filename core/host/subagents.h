#pragma once

#include "api/subagents.h"
#include "host/agents.h"
#include "kernel/registry.h"

namespace graft {

/// The config of the row `subagents`.
struct SubagentLimits
{
    /// 1 lets only the user's own sessions start sub-agents.
    int maxDepth = 2;
    /// At each depth of one tree.
    int maxConcurrent = 8;
};

struct SubagentRequest
{
    /// A few words that name it for the user.
    std::string description;
    std::string prompt;
    /// The parent's call under which the window shows it.
    std::string callId;
    /// "fresh" knows only the prompt, and "fork" also the parent's conversation.
    std::string provider = "fresh";
    /// Whether it works in a new git worktree, which is kept.
    bool isIsolated = false;
    /// If the provider hands it to another agent.
    std::optional<api::Delegate> delegate;
};

struct SubagentResult
{
    bool isFinished() const { return info.state == api::SubagentState::Finished; }

    api::SubagentInfo info;
    /// Its last words, which are all that there is if it did not finish.
    std::string text;
    /// For a model: the text, with whose it is, how it ended and where its work is.
    std::string report;
};

/// Runs sub-agents. Those beyond the bound on concurrency wait in line. They end with Agent::cancel on any
/// ancestor. What these throw is an Error for the model, and means that nothing was started.
class SubagentRunner
{
public:
    static constexpr std::string_view serviceName = "subagentRunner";
    virtual ~SubagentRunner() = default;

    /// Runs one to its end, and its own sub-agents too. `stop` stops it, and waits for that before it throws.
    virtual Task<SubagentResult> run(AgentPtr parent, SubagentRequest request, Stop stop) = 0;
    /// Returns at once. The parent gets its report as a message, exactly once.
    virtual Task<api::SubagentInfo> start(AgentPtr parent, SubagentRequest request, Stop stop) = 0;

    /// These take the id of a descendant of `ancestor`, or its shortId. One that is at work gets
    /// the message at its next step. Otherwise it must be a child, and runs again as if by `start`.
    virtual Task<> send(AgentPtr ancestor, std::string id, api::FollowUp message, Stop stop) = 0;
    /// Stops it with its own sub-agents, and waits for that. One that is over is left as it is.
    virtual Task<> interrupt(AgentPtr ancestor, std::string id, Stop stop) = 0;

    /// These two take the taskId of a delegate's task, or the delegate's id for its latest. This waits for
    /// the end for as long as `patience`, and an end that it sees is not also sent as a message.
    virtual Task<SubagentResult> result(AgentPtr parent, std::string id, Milliseconds patience,
                                        Stop stop) = 0;
    /// As `interrupt`, but it also drops the follow-ups, and no message tells of the end.
    virtual Task<> cancel(AgentPtr parent, std::string id, Stop stop) = 0;

    /// Comes before each turn of a sub-agent, and of a parent whose log has any unfinished. It holds the
    /// first to its parent, whoever started the turn, and tells the second of those that a dead host left.
    virtual Task<> prepare(AgentPtr agent, Stop stop) = 0;

    /// A session's own, oldest first.
    virtual Task<std::vector<api::SubagentInfo>> list(std::string sessionId, Stop stop) = 0;
    /// As Agent::whenIdle, but also waits for its sub-agents and the turns that their reports start.
    virtual Task<api::TurnEndReason> whenSettled(AgentPtr agent, Stop stop) = 0;
};

/// Readies a new child, which has its parent's preset and model, for its first message. It may fill the
/// history, or give the child a loop of its own. What it throws fails the sub-agent.
using SubagentProvider = std::function<Task<>(AgentPtr child, SubagentRequest request, Stop stop)>;

/// The service to inject. It loads the runner on first use.
class Subagents : public SubagentRunner
{
public:
    static constexpr std::string_view serviceName = "subagents";

    Registry<SubagentProvider> providers{"provider of sub-agents"};
};

/// Subagents::whenSettled, or Agent::whenIdle where that service is absent.
inline Task<api::TurnEndReason> whenTreeSettled(const Context &ctx, const AgentPtr &agent, const Stop &stop)
{
    auto *subagents = ctx.find<Subagents>();
    return subagents ? subagents->whenSettled(agent, stop) : agent->whenIdle(stop);
}

/// Awaited in an idle delegate's scope before the end of its task is recorded.
using DelegateReleasing = Parallel<"subagent/releasing", AgentPtr>;

/// Sent in the parent's scope whenever anything of a sub-agent changes, such as what it is doing.
using SubagentProgress = Emit<"subagent/progress", api::SubagentInfo>;

} // namespace graft
