#pragma once

namespace graft {

/// Leaves the process only its memory, threads and open descriptors, for good: no file, socket, program or
/// signal. So a parser that its input has taken over can do nothing but print. Ends the process if it cannot.
void sealProcess();

} // namespace graft
