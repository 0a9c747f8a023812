#pragma once

#include "call.h"
#include "remote/peer.h"

namespace graft {

/// Serves both eras: each request says by its `_meta` which it belongs to.
class CallerLink final : public McpLink
{
public:
    CallerLink(Offers &offers, Calls &calls, ScopePtr scope, McpSend send);

    Task<> run(Stop caller, Stop endpoint);
    Task<> receive(std::string frame, McpSend send) override;

private:
    struct Incoming
    {
        Json id;
        McpSend send;
        bool isRequest = false;
        Promise<> served;
    };
    using IncomingPtr = std::shared_ptr<Incoming>;

    /// What `initialize` and the requests after it have settled.
    struct Legacy
    {
        Json capabilities;
        std::string logLevel = "info";
        std::set<std::string> subscriptions;
        std::shared_ptr<void> listening;
    };

    Task<> receiveBatch(Json messages, McpSend send);
    Task<> receiveOne(std::string frame, Json id, McpSend send);
    void route(const Json &message) const;
    Task<Json> serve(std::string method, Json params, Stop stop);
    Task<Json> serveLegacy(IncomingPtr incoming, std::string method, Json params, Stop stop);
    Task<Json> serveModern(IncomingPtr incoming, std::string method, Json params, Stop stop);
    Task<Json> serveEither(std::string method, Json params, Leg leg, Stop stop);
    Json initialize(const Json &params);
    Task<> listen(IncomingPtr incoming, Json filter, Stop stop);

    Offers &m_offers;
    Calls &m_calls;
    ScopePtr m_scope;
    McpSend m_send;
    Peer m_peer;
    /// The message that the peer is taking in, or the request on whose behalf it is sending.
    IncomingPtr m_current;
    std::map<Json, IncomingPtr> m_open;
    std::optional<Legacy> m_legacy;
};

} // namespace graft
