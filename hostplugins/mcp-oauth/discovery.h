#pragma once

#include "challenge.h"
#include "web.h"

namespace graft::oauth {

/// Who gives out tokens for a server.
struct Authority
{
    /// The server's own name for itself.
    std::string resource;
    Scopes resourceScopes;

    std::string issuer;
    std::string authorizationUrl;
    std::string tokenUrl;
    std::string registrationUrl;
    /// How a client may prove itself when it asks for a token.
    std::vector<std::string> authMethods;
    bool takesS256 = false;
    bool takesClientMetadataUrl = false;
    bool namesItselfInRedirects = false;
    bool offersOfflineAccess = false;
};

/// `metadataUrl` may be empty. Of several issuers it takes `preferredIssuer`, or else the first. Throws if a
/// document is missing, or is about another server or issuer.
Task<Authority> discover(Web web, std::string metadataUrl, std::string preferredIssuer, Stop stop);

} // namespace graft::oauth
