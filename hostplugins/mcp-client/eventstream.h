#pragma once

#include "host/http.h"

namespace graft::mcp {

/// Where a stream of server-sent events has got to, which outlasts a broken response.
struct StreamPosition
{
    std::string lastEventId;
    /// How long the server wants a client to wait before it comes back.
    Milliseconds retry{1000};
};

/// Hands over each message until the response ends or `onMessage` returns false. Throws NetworkError if it
/// breaks off, and Error for an event that is too large.
Task<> readMessages(HttpResponse *response, StreamPosition *position,
                    std::function<bool(std::string_view)> onMessage, Stop stop);

} // namespace graft::mcp
