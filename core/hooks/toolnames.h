#pragma once

#include "kernel/files.h"
#include "kernel/json.h"

// Graft's tools and their arguments, as Claude Code and Codex name them.
namespace graft::hooks {

enum class Dialect { Claude, Codex };

/// What a dialect calls one of Graft's tools, and then the other names that its matchers accept. A tool with
/// no counterpart, such as an MCP server's, keeps its name.
std::vector<std::string> foreignNames(Dialect dialect, const std::string &tool);

/// Graft's tools for a name of either dialect, such as "Read". An MCP tool keeps its name. Empty if Graft has
/// no such tool.
std::vector<std::string> toolsNamed(const std::string &foreignName);

/// A call's arguments in a dialect. Claude Code's paths are absolute.
Json foreignInput(Dialect dialect, const std::string &tool, Json arguments, const Path &workspace);

/// The reverse, for input that a hook has changed. Throws if Graft's tool cannot take it.
Json ownArguments(Dialect dialect, const std::string &tool, Json input, const Json &original);

} // namespace graft::hooks
