#pragma once

#include "host/turnstile.h"
#include "servedsession.h"

namespace graft::acp {

/// One client's connection: its handshake, and the sessions that it has open.
class Link
{
public:
    Link(Context ctx, Descriptor input, Descriptor output, std::optional<api::ModelSelection> model);

    /// As AcpServer::serve.
    Task<> run(Stop stop);

private:
    using SessionPtr = std::shared_ptr<ServedSession>;

    Task<> converse(Stop stop);
    Task<Json> answer(std::string method, Json params, Peer::SendItem, Stop stop);
    Task<Json> dispatch(std::string method, Json params, Stop stop);
    Task<Json> dispatchToSession(std::string method, Json params, Stop stop);
    void hear(const std::string &method, const Json &params) const;

    Json initialize(const Json &params);
    Task<> requireModel(Stop stop) const;
    Task<Json> list(Json params) const;
    Task<Json> create(SessionRequest request, Stop stop);
    Task<Json> reopen(SessionRequest request, bool forks, Stop stop);
    Task<Json> open(api::SessionInfo info, SessionRequest request, Stop stop);
    Task<api::SessionInfo> stored(std::string id) const;
    Task<> close(std::string id, bool stopsWork);

    Context m_ctx;
    std::optional<api::ModelSelection> m_model;
    Editor m_editor;
    bool m_isSignedOut = false;
    std::map<std::string, SessionPtr> m_sessions;
    /// Opening and closing one session never overlap.
    Turnstile m_turnstile;
};

} // namespace graft::acp
