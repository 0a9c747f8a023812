#pragma once

#include "runs.h"

// What a parent's log says of its sub-agents, and what to make of it after the death of a host.
namespace graft::subagents {

/// The latest record of each, or of each task of a delegate, oldest first. A fork of a session also has those
/// of its original.
Task<std::vector<api::SubagentInfo>> recordsOf(Sessions *sessions, std::string id, Stop stop);

/// For a delegate's record that is over.
Task<SubagentResult> resultOf(Sessions *sessions, api::SubagentInfo info, Stop stop);

/// Logs an end for each that the log calls unfinished and that is not running, with its notice. Nothing is
/// run again, and the parent is not woken. Calls for one parent must not overlap.
Task<> recover(Sessions *sessions, const Runs *runs, AgentPtr parent, Stop stop);

/// For the first turn after a rewind. Queues again each notice that it hid without the call that asked for
/// it.
Task<> retell(Sessions *sessions, AgentPtr parent, Stop stop);

} // namespace graft::subagents
