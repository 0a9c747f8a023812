#pragma once

#include "host/subagents.h"
#include "places.h"

namespace graft::subagents {

/// A sub-agent from when it is asked for, or sent a message, until it and its own sub-agents are idle.
struct Run
{
    api::SubagentInfo info;
    AgentPtr parent;
    /// Of a sub-agent that has no session yet.
    std::optional<SubagentRequest> request;
    /// What it is sent when it starts.
    std::vector<api::Message> mail;
    /// Null until then, unless the user started its turn.
    AgentPtr child;
    std::stop_source stopper;
    int openAsides = 0;
    /// Its present call, which is its detail unless it waits for the user.
    std::string activity;
    /// Its last words, once it is over.
    std::string text;
    Condition ended;
    /// Of those who wait for its result.
    std::list<Stop> waiters;
};
using RunPtr = std::shared_ptr<Run>;

Task<> untilOver(RunPtr run, Stop stop);

/// The sub-agents that are not over, whose beginnings and ends it logs in their parents' sessions.
class Runs
{
public:
    /// `ctx` has injected Agents, Sessions, Tools, SandboxPolicy and Subagents.
    Runs(Context ctx, int maxConcurrent);

    /// Records the run, and carries it on in the background.
    void launch(const RunPtr &run);

    /// Runs a sub-agent again whose record is over, or, with `child`, follows the turn that it has begun.
    void relaunch(const AgentPtr &parent, api::SubagentInfo info, std::vector<api::Message> mail,
                  AgentPtr child = {});
    void record(const Agent &parent, const api::SubagentInfo &info) const;

    const std::map<std::string, RunPtr> &all() const { return m_runs; }
    /// Null if it is over.
    RunPtr find(const std::string &id) const;
    int countUnder(const Agent &parent) const;

    Task<api::TurnEndReason> whenSettled(AgentPtr agent, Stop stop);

private:
    Task<> carryOn(RunPtr run, Stop unloading);
    Task<api::TurnEndReason> perform(RunPtr run, Stop stop);
    Task<AgentPtr> makeChild(RunPtr run, Stop stop);
    void end(Run &run);

    Context m_ctx;
    Places m_places;
    std::map<std::string, RunPtr> m_runs;
    Condition m_oneEnded;
};

/// 0 for an agent that has no parent.
int depthOf(const Agent &agent);

/// Gives a child its parent's model, if it has another and is no delegate.
void followModel(const Run &run);

} // namespace graft::subagents
