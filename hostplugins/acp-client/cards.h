#pragma once

#include "acp/model.h"
#include "api/messages.h"
#include "api/tools.h"

// An agent's call as a call of the Graft tool that is most like it, so that the same card shows it.
namespace graft::external {

/// Empty unless it runs one.
std::string commandOf(const acp::ToolCall &call);
/// All that it names, each once.
std::vector<std::string> pathsOf(const acp::ToolCall &call);
/// With `isWhole`, as for an approval; otherwise of a size for a card.
std::vector<api::FileDiff> diffsOf(const acp::ToolCall &call, const std::filesystem::path &workspace,
                                   bool isWhole = false);

/// Without an id.
api::ToolCallBlock blockOf(const acp::ToolCall &call, const std::filesystem::path &workspace);
/// Its text, of bounded length.
std::string outputOf(const acp::ToolCall &call);
std::string bounded(std::string_view text);

/// Content that is not text becomes a line that names it.
std::string textOf(const acp::Content &content);

} // namespace graft::external
