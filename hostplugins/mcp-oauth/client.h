#pragma once

#include "api/mcp.h"
#include "discovery.h"

namespace graft::oauth {

/// Graft, as one issuer knows it.
struct Client
{
    std::string id;
    std::string secret;
    std::string authMethod = "none";
};

struct Tokens
{
    std::string access;
    /// May be empty.
    std::string refresh;
    /// When to renew the access token, in milliseconds since 1970; zero if that is not known.
    int64_t dueAt = 0;
};

/// The one that the config names by its id or its metadata, if the issuer takes that.
std::optional<Client> configuredClient(const api::McpOAuth &config, const Authority &authority);

Task<Client> registerClient(Web web, Authority authority, std::string redirectUrl, Stop stop);

Task<Tokens> requestTokens(Web web, std::string tokenUrl, Client client, Form form, Stop stop);

} // namespace graft::oauth
