#pragma once

#include "api/messages.h"
#include "api/sessions.h"

namespace graft::api {

/// The `plugin` of a message that tells a parent how its sub-agent ended, and of one from an ancestor.
inline constexpr std::string_view fromSubagent = "subagent";
inline constexpr std::string_view fromAncestor = "parent-agent";

/// Queued is for want of a place, and Waiting is for the user. Interrupted is by the death of the host.
enum class SubagentState { Queued, Running, Waiting, Finished, Failed, Stopped, Interrupted };

/// In a word or two, for the user.
std::string describe(SubagentState state);

struct SubagentInfo
{
    bool operator==(const SubagentInfo &) const = default;
    bool isOver() const { return state > SubagentState::Waiting; }
    /// As models are given it.
    std::string shortId() const { return id.substr(0, 8); }

    /// Of its session, which exists once it has started.
    std::string id;
    std::string parent;
    /// The parent's call that made it.
    std::string callId;
    std::string description;
    SubagentState state = SubagentState::Queued;
    /// Whether its parent is told of its end by a message.
    bool isBackground = false;
    /// What it is doing, or why it failed, in a line.
    std::string detail;
    /// Of its latest run; 0 for what has not happened.
    int64_t startedAt = 0;
    int64_t endedAt = 0;
    /// Of all its runs, and of its own sub-agents. In US dollars, where the price is known.
    std::optional<double> cost;
    /// Of the git worktree that it works in, if it has its own.
    std::optional<std::string> worktree;
    std::optional<std::string> branch;
};

/// In a parent's log, as a sub-agent is queued, starts and ends. An end is saved in one transaction with the
/// message that tells of it.
struct SubagentChanged
{
    static constexpr std::string_view type = "subagent/changed";
    SubagentInfo subagent;
    /// How many of this parent's are not over.
    int unfinished = 0;
};

/// In the log of each ancestor: a request that a sub-agent has made.
struct SubagentSpent
{
    static constexpr std::string_view type = "subagent/spent";
    TokenUsage usage;
};

/// A session's own sub-agents: all of them, oldest first, and then those that change.
using WatchSubagents = Stream<"subagent/watch", SessionRef, std::vector<SubagentInfo>>;

struct SubagentRef
{
    /// Of one of its ancestors.
    std::string sessionId;
    std::string subagentId;
};
using StopSubagent = Method<"subagent/stop", SubagentRef>;

} // namespace graft::api
