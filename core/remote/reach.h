#pragma once

#include <string>
#include <sys/socket.h>

namespace graft {

/// Name is a host that only a resolver could place.
enum class Reach { Name, Loopback, Private, Public };

Reach reachOf(const sockaddr &address);
Reach reachOf(const std::string &host);
int portOf(const sockaddr &address);

} // namespace graft
