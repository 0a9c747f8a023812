#pragma once

#include "host/subagents.h"

// What parents and children are told of each other.
namespace graft::subagents {

/// A new child's first message: the task, and then where the child stands.
api::Message briefingFor(const std::string &prompt, const api::SubagentInfo &info, bool isReadOnly);

/// For SubagentResult::report.
std::string reportOf(const api::SubagentInfo &info, std::string_view text);

/// The report as a message to the parent, with only the start of a very long text.
api::Message noticeOf(const api::SubagentInfo &info, std::string_view text);
/// For a fork of its parent that was made while it worked.
api::Message forkNoticeOf(const api::SubagentInfo &info);
/// Of the sub-agent that either of those is about.
std::string shortIdIn(const api::Message &notice);

api::Message mailOf(const std::vector<api::FollowUp> &followUps);

/// What the child said last in its latest turn, whose place this notes in `info`.
std::string takeLastWords(api::SubagentInfo &info, const Session &child);

/// Sets the state and the detail that a turn's end amounts to.
void conclude(api::SubagentInfo &info, const api::TurnEndReason &end);

} // namespace graft::subagents
