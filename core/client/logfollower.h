#pragma once

#include "client/conversation.h"
#include "remote/connection.h"

namespace graft {

/// Keeps `conversation` in step with a session's log, across lost links, until `stop`. Both pointers outlive
/// the call. Throws if the host cannot read the log, or floods the client with it.
Task<> followLog(Connection *connection, std::string sessionId, Conversation *conversation, Stop stop);

} // namespace graft
