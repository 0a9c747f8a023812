#pragma once

#include "kernel/installation.h"
#include "kernel/task.h"

// The bounds of the programs in lib/graft that parse what cannot be trusted, for host and window alike.
namespace graft {

inline constexpr size_t converterMemoryBytes = size_t(1) << 30;
inline constexpr Milliseconds converterPatience(15'000);

/// The command that runs one with bounded memory. `words` are its name and arguments.
inline std::vector<std::string> converterCommand(std::vector<std::string> words)
{
    words.front() = privateFile(words.front());
    words.insert(words.begin(), {"prlimit", fill("--as=%1", converterMemoryBytes), "--core=0", "--"});
    return words;
}

} // namespace graft
