#pragma once

#include "acp/codec.h"
#include "remote/connection.h"

namespace graft::acp {

/// The client at the other end, and the way to the host on its behalf. It outlives the client's sessions.
struct Editor
{
    Version version() const { return hello.value().version; }
    bool can(ClientAbility ability) const { return hello.value().abilities.contains(ability); }

    void tell(const std::string &sessionId, const Update &update)
    {
        for (Json &wire : encodeUpdate(update, version()))
            peer.notify("session/update", {{"sessionId", sessionId}, {"update", std::move(wire)}});
    }

    /// Carries the peer's messages. It is apart from that so that a replay can wait for room.
    Channel channel;
    Peer peer;
    /// Sessions are driven through the same calls as a window's, so the same checks apply.
    Connection host;
    std::optional<ClientHello> hello;
};

template<class... Values>
RpcError invalidParams(const Text &pattern, const Values &...values)
{
    return {RpcError::InvalidParams, Error(pattern, values...)};
}

} // namespace graft::acp
