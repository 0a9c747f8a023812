#pragma once

#include "host/subprocess.h"

namespace graft {

/// Writes to a program's input and closes it. A program that has ended takes no more, and its exit says why.
Task<> feedPipe(Descriptor pipe, std::string bytes, Stop stop);

/// Runs one of the programs beside `graft` that parse what cannot be trusted, with bounded memory and time.
/// `words` are its name and arguments. It reads all of `input` before it prints, and a failing one prints
/// why. Returns what it printed, or throws an Error for the model with the cause.
Task<std::string> runConverter(Subprocess *subprocess, std::vector<std::string> words, std::string input,
                               Stop stop);

} // namespace graft
