#pragma once

#include "host/http.h"
#include "link.h"

namespace graft::mcp {

/// A server's URL, with its configured headers and its sign-in.
class Endpoint
{
public:
    explicit Endpoint(Surroundings around);

    /// Follows redirects within the origin, and tries again when a challenge has brought a better token.
    /// Throws McpSignInNeeded, or as Http::send does.
    Task<HttpResponsePtr> send(HttpRequest request, Stop stop);

private:
    Task<std::string> token(Stop stop) const;
    Task<bool> recover(McpChallenge challenge, Stop stop) const;
    void moveTo(const std::string &url);

    Surroundings m_around;
    std::string m_url;
    std::map<std::string, std::string> m_headers;
    bool m_hasOwnAuthorization = false;
};

} // namespace graft::mcp
