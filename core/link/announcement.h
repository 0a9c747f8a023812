#pragma once

#include "remote/declare.h"

// What a client and the helper programs of its link to another machine say to each other.
namespace graft {

struct Announcement
{
    int version = remoteVersion;
    /// Graft's own version.
    std::string release;
    /// With nothing else to say for so long, it sends a blank line. Zero if it never does.
    int beatMs = 0;
};
/// The first message of `graft host --stdio`, on a line of its own. Whatever comes before it is a login
/// script's. Every release keeps its form, so that a mismatch can be named.
using RelayReady = Event<"remote/ready", Announcement>;

/// What it exits with if the host does not start.
inline constexpr int hostFailedCode = 70;

/// Names the socket at which graft-askpass finds the client.
inline constexpr char askpassVariable[] = "GRAFT_ASKPASS_SOCKET";

struct AskpassParams
{
    std::string prompt;
    /// As SSH_ASKPASS_PROMPT says: "confirm", "none" or empty.
    std::string kind;
};
using Askpass = Method<"askpass", AskpassParams, std::string>;

} // namespace graft
