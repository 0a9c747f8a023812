#pragma once

#include "link.h"

namespace graft::mcp {

class Exchange;

/// What a server says of itself at the start.
struct Introduction
{
    std::string version;
    Json capabilities = Json::object();
    std::string instructions;
};

/// One life of a server's program or session, in whichever revision of the protocol the two ends agree on.
class Connection
{
public:
    using OnNotification = std::function<void(const std::string &method, const Json &params)>;

    Connection(Surroundings around, OnNotification onNotification);

    Task<> open(Stop stop);
    /// After open. Always ends by throwing why, with which every open request fails too.
    Task<> run(Stop stop);
    /// Beside run, whose end is what cancels it. Without `probes`, it goes straight to `initialize`.
    Task<> greet(bool probes);

    const Surroundings &around() const { return m_around; }
    const Introduction &introduction() const { return m_introduction; }
    bool isModern() const;
    bool hasEnded() const { return bool(m_failure); }

    /// One request and its answer as they are. Exchange makes a whole call of these.
    Task<Json> send(std::string method, Json params, Stop stop);
    /// Answers one of the server's own requests, however it came.
    Task<Json> answer(std::string method, Json params, McpCaller caller, Stop stop) const;

private:
    friend Exchange;

    Task<bool> discover(Stop stop);
    Task<> initialize();
    void introduce(std::string version, const Json &result);
    Json ownCapabilities(bool isForModern) const;
    Json modernMeta() const;
    Task<Json> ask(std::string method, Json params, Stop stop);
    Task<Json> serve(std::string method, Json params, Peer::SendItem send, Stop stop);
    void receive(const std::string &method, const Json &params);
    Exchange *causeOf(const Json &params) const;

    Surroundings m_around;
    OnNotification m_onNotification;
    Peer m_peer;
    LinkPtr m_link;
    Introduction m_introduction;
    std::exception_ptr m_failure;
    /// By progress token.
    std::map<Json, Exchange *> m_exchanges;
    int64_t m_lastToken = 0;
    int m_openQuestions = 0;
};
using ConnectionPtr = std::shared_ptr<Connection>;

} // namespace graft::mcp
