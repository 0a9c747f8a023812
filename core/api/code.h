#pragma once

#include "remote/declare.h"

// Code that the model writes, and workflows.
namespace graft::api {

/// The id of a NestedCall that code or a command makes. An app's are different: its parent may be long over,
/// and some servers give that id to a later call.
inline std::string codeCallId(const std::string &parentId, int number)
{
    return fill("%1:code:%2", parentId, number);
}

inline bool isCodeCall(std::string_view callId, const std::string &parentId)
{
    return callId.starts_with(parentId + ":code:");
}

/// The meta of run_code and workflow.
struct CodeReport
{
    int64_t durationMs = 0;
};

struct Workflow
{
    /// That of its command.
    std::string name;
    std::string description;
    std::string script;
    /// An object, or null. A saved workflow has these unless its command gives others.
    Json args;
};

struct SaveWorkflowParams
{
    Workflow workflow;
    bool mayReplace = false;
};
/// Saves it among the user's. Answers false, and saves nothing, if it would replace another but may not.
using SaveWorkflow = Method<"workflow/save", SaveWorkflowParams, bool>;

} // namespace graft::api
