#pragma once

#include "api/approvals.h"
#include "api/questions.h"
#include "host/mcpendpoint.h"

// Puts to the caller's user, as a form, what the window would ask its own.
namespace graft {

inline constexpr std::string_view elicitMethod = "elicitation/create";

/// It allows once at most: a caller can save no rule.
Task<api::ApprovalAnswer> askForApproval(McpRequestPtr request, api::ApprovalAsked asked, Stop stop);

Task<std::optional<api::QuestionAnswers>> askQuestions(McpRequestPtr request, api::QuestionsAsked asked,
                                                       Stop stop);

} // namespace graft
