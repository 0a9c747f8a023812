#pragma once

#include "api/code.h"
#include "kernel/files.h"

// A saved workflow is its script, whose first lines are comments that give the description and the arguments.
namespace graft {

inline constexpr size_t maxWorkflowBytes = 1 << 20;

bool isWorkflowName(const std::string &name);
/// Throws an Error that says what a name may be.
void checkWorkflowName(const std::string &name);

/// Where the user's own are, as NAME.js.
Path workflowFolder(const Path &graftHome);

/// The script is the whole text, so that an error's line is the file's. Throws if the arguments are
/// malformed.
api::Workflow parseWorkflow(std::string name, std::string text);
/// The script's own header lines, if it has any, are replaced.
std::string fileTextOf(const api::Workflow &workflow);

} // namespace graft
