#pragma once

#include "client.h"
#include "loopback/server.h"

namespace graft::oauth {

/// The user's part of one sign-in: a page in their browser, which comes back to a port on loopback.
class Consent
{
public:
    using Open = std::function<void(const std::string &url)>;

    /// Throws if the port is taken.
    explicit Consent(uint16_t port);

    uint16_t port() const { return m_server.port(); }
    std::string redirectUrl() const;

    /// Has the page opened and waits for the browser. Gives the form that trades its code for tokens.
    Task<Form> obtain(Authority authority, std::string clientId, Scopes scopes, Open open, Stop stop);

private:
    Task<> receive(LoopbackRequest request, LoopbackReplyPtr reply, Stop);
    std::string codeFrom(const Authority &authority);

    std::string m_state;
    std::optional<Form> m_outcome;
    std::stop_source m_returned;
    LoopbackServer m_server;
};

} // namespace graft::oauth
