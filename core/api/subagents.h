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

/// A git worktree of a sub-agent's own.
struct SubagentCheckout
{
    bool operator==(const SubagentCheckout &) const = default;

    std::string folder;
    std::string branch;
};

struct FollowUp
{
    bool operator==(const FollowUp &) const = default;

    std::string text;
    /// The call that sent it.
    std::string callId;
};

/// Of a sub-agent that another agent than Graft runs. It keeps a model of its own and cannot be steered. Each
/// of its runs is a task with a record of its own.
struct Delegate
{
    bool operator==(const Delegate &) const = default;

    /// As the user knows them.
    std::string agent;
    std::string model;
    /// For whoever asked for the task to know it by.
    Json receipt;
    int task = 1;
    /// The messages that wait for its next task.
    std::vector<FollowUp> followUps;
    /// The seq of its last words in its own log; 0 for none.
    int64_t answer = 0;
};

struct SubagentInfo
{
    bool operator==(const SubagentInfo &) const = default;
    bool isOver() const { return state > SubagentState::Waiting; }
    /// As models are given it.
    std::string shortId() const { return id.substr(0, 8); }
    std::string taskId() const { return fill("%1-%2", shortId(), delegate ? delegate->task : 1); }
    /// What tells its records apart from others.
    std::string key() const { return delegate ? fill("%1-%2", id, delegate->task) : id; }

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
    std::optional<SubagentCheckout> checkout;
    std::optional<Delegate> delegate;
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
