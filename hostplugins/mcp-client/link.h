#pragma once

#include "host/mcp.h"
#include "remote/peer.h"
#include "serverlog.h"

namespace graft::mcp {

/// The server has forgotten the session, so the request did not run and may be made in a new one.
struct SessionLost : Error
{
    using Error::Error;
};

/// The response to a request ended without its answer.
struct StreamBroken : Error
{
    using Error::Error;
};

/// The server's program has ended by itself.
struct ServerExited : Error
{
    using Error::Error;
};

/// What the parts of a connection share.
struct Surroundings
{
    Context ctx;
    McpServerPtr server;
    ServerLog *log = nullptr;
};

/// Carries a Peer's messages to one server, and back.
class Link
{
public:
    virtual ~Link() = default;

    /// Only while run() is under way; after it, the message is dropped.
    virtual void send(const Json &message) = 0;
    /// Always ends by throwing why, when nothing of the link is left.
    virtual Task<> run(Stop stop) = 0;
    /// Returns when a server that knows "server/discover" would have answered it.
    virtual Task<> untilProbeIsOverdue(Stop stop) = 0;

    /// What `initialize` has agreed on.
    std::string legacyVersion;
    /// While a message is being delivered: the progress token of the request that it belongs to, if known.
    Json deliveringFor;
};
using LinkPtr = std::unique_ptr<Link>;

/// Starts the program. The peer must outlive the link.
Task<LinkPtr> openStdioLink(Surroundings around, Peer *peer, Stop stop);
LinkPtr openHttpLink(Surroundings around, Peer *peer);

} // namespace graft::mcp
