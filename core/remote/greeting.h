#pragma once

#include "remote/declare.h"
#include "remote/peer.h"

namespace graft {

/// Makes the first call of a link. Throws if the host speaks another version.
Task<Greeting> greetHost(Peer *host, Stop stop);

/// Greets the host at the socket, makes one call unless `method` is empty, and hangs up. Throws as
/// Peer::request does.
Task<Json> callOnce(Descriptor socket, std::string method, Json params, Stop stop);

} // namespace graft
