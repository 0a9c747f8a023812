#pragma once

#include "remote/declare.h"

namespace graft::api {

/// Finishes a sign-in whose browser is on another machine than the host, given the address that the browser
/// was sent back to and could not load. Fails unless a sign-in is waiting at that address.
using ReturnFromSignIn = Method<"mcp/return-from-sign-in", std::string>;

} // namespace graft::api
