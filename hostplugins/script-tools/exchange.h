#pragma once

#include "host/scriptbridge.h"
#include "host/tools.h"

// Calls and results, as they go to a script and come back.
namespace graft {

/// A tool's call or an around-listener that names no limit of its own.
inline constexpr Milliseconds longestScriptCall(600'000);

Json describeCall(const ToolCall &call);
/// Without the keys that Graft knows.
Json describeResult(const Context &ctx, const ToolResult &result);

/// Queues the answer's additional context for the agent, and gives `original` with what the answer changes.
ToolResult resultFrom(const Json &answer, ToolResult original, const ScriptObject &source, Agent &agent);

/// Forwards the tools/* events.
void acceptListeners(const Context &ctx, ScriptBridges &bridges);

} // namespace graft
