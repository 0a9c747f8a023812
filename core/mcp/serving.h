#pragma once

#include "kernel/json.h"

// What the server's protocol and its transports share.
namespace graft::mcp {

/// Whether the params name a version, and not one that begins with `initialize`.
bool isModernRequest(const Json &params);

/// Throws an RpcError unless the params have the modern version and the client's capabilities.
void checkModernRequest(const Json &params);

/// Newest first.
Json supportedVersions();

Json notification(std::string_view method, Json params);

} // namespace graft::mcp
