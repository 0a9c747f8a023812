#pragma once

#include <string_view>

// What the model is told of a call that did not finish. Clients know such a result by these words, also in
// stored sessions, so they must not change.
namespace graft::api::unfinished {

inline constexpr std::string_view notRun = "Not run: the turn ended first.";
/// The result begins with one of these two.
inline constexpr std::string_view stopped = "Stopped before it finished.";
inline constexpr std::string_view interrupted = "Interrupted before it finished.";
/// Comes before what the call had printed.
inline constexpr std::string_view lastOutput = "\nLast output:\n";
/// Comes before what the user said in refusing it.
inline constexpr std::string_view userSays = "They say: ";

} // namespace graft::api::unfinished
