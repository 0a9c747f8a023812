#pragma once

#include "api/approvals.h"
#include "api/questions.h"
#include "narrator.h"

// Puts to the editor's user what the window would ask its own. An editor that fails to ask counts as nobody
// being there.
namespace graft::acp {

Task<api::ApprovalAnswer> askForApproval(Narrator *narrator, api::ApprovalAsked asked, Stop stop);

/// As forms where the editor has them. Otherwise the options are those of a permission request, and a
/// question that has none cannot be asked.
Task<std::optional<api::QuestionAnswers>> askQuestions(Narrator *narrator, api::QuestionsAsked asked,
                                                       Stop stop);

/// Passes on an MCP server's elicitation. Nothing if the editor lacks its mode.
Task<std::optional<Json>> askForServer(Narrator *narrator, std::string server, Json params, Stop stop);

} // namespace graft::acp
