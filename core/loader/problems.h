#pragma once

#include "loader/loader.h"

namespace graft {

/// Each listener adds what the user should know, a sentence each. LoaderChange has it asked again.
using CollectProblems = Emit<"loader/collect-problems", std::vector<std::string> *>;

/// What this tree has for the banner: the loader's problems, and its plugins' own.
inline std::vector<std::string> allProblems(const Context &ctx, const Loader &loader)
{
    std::vector<std::string> problems = loader.problems();
    ctx.emit<CollectProblems>(&problems);
    return problems;
}

} // namespace graft
