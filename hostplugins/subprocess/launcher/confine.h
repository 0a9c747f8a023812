#pragma once

#include <span>

namespace graft::launcher {

/// Confines this process and its descendants for good, or exits with a message. Without options it does
/// nothing; with any, it drops capabilities and forbids the kernel's keyrings, io_uring and unusual sockets.
///
///     --no-network       no internet sockets
///     --no-sockets       no Unix sockets but connected pairs
///     --own-sockets      no connecting to a Unix socket that was made outside (Landlock 9)
///     --landlock         no file access but what follows, and no signals to the outside (Landlock 3 and 6)
///     --read=PATH, --write=PATH
///     --list=PATH        only such folders can be listed; with none, all can
///     --no-programs      is for the caller: see forbidProcesses
void confine(std::span<char *> options);

/// After confine: lets this process make threads, but no other process. Exits with a message if it cannot.
void forbidProcesses();

} // namespace graft::launcher
