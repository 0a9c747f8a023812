#pragma once

#include "acp/model.h"
#include "api/messages.h"
#include "api/tools.h"
#include "kernel/files.h"

// Graft's tool calls as an editor shows them. `cwd` is the session's.
namespace graft::acp {

/// Editors read text as Markdown, so what must stay as it is goes in a code block.
ToolOutput verbatim(std::string_view text);

ToolCall describeCall(const std::string &name, const std::string &arguments, const Path &cwd);

std::vector<ToolContent> describeDiff(const api::FileDiff &diff, const Path &cwd, Version version);

/// The content, and the locations if the result tells more of them than the call did.
ToolCall describeResult(const std::vector<api::ResultBlock> &blocks, const Json &meta, const Path &cwd,
                        Version version);

} // namespace graft::acp
