#pragma once

#include "kernel/context.h"

// What an app may ask for but only the user can do. Each says whether it was done, throws an Error for the
// app if the request is not valid, and takes its question away on `stop`.
namespace graft {

Task<bool> offerLink(Context ctx, QString app, std::string address, Stop stop);

/// `content` is MCP's. If the user agrees, it is sent as theirs in the open session.
Task<bool> offerMessage(Context ctx, QString app, Json content, Stop stop);

/// `resource` is one of the contents of an MCP resource.
Task<bool> offerFile(Json resource, Stop stop);

} // namespace graft
