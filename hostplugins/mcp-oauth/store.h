#pragma once

#include "client.h"
#include "host/credentials.h"
#include "kernel/jsonfile.h"

namespace graft::oauth {

/// What is known about the sign-in to one server, apart from the secrets.
struct Grant
{
    /// The last one, for the next sign-in.
    Challenge challenge;

    std::string issuer;
    std::string tokenUrl;
    std::string resource;
    std::string clientId;
    std::string authMethod;
    /// Of a client that Graft registered and may use again.
    uint16_t registeredPort = 0;
    /// Those that were asked for.
    Scopes scopes;
    int64_t dueAt = 0;
    /// New with each sign-in, which is how other processes learn of it.
    std::string signInId;
};

/// One server's grant and secrets. Each secret is stored for the one address that it may be sent to, so no
/// change to the server's config or to the grant sends it elsewhere.
class Account
{
public:
    Account(JsonFile &file, Credentials &credentials, api::McpServerConfig config);

    api::McpOAuth options() const { return m_config.options.oauth.value_or(api::McpOAuth()); }
    const std::string &url() const { return m_config.url; }

    Grant grant() const;
    Task<> update(std::function<void(Grant &)> edit, Stop stop) const;

    bool hasToken() const;
    /// These two are empty if there is none.
    Task<std::string> accessToken(Stop stop) const;
    Task<std::string> refreshToken(Stop stop) const;
    Task<Client> client(Stop stop) const;

    Task<> saveClientSecret(std::string secret, Stop stop) const;
    /// An empty one is removed.
    Task<> saveTokens(Tokens tokens, Stop stop) const;
    Task<> forget(Stop stop) const;

    /// Keeps out every other process and task: a refresh token may be good for one use only.
    Task<Descriptor> lock(Stop stop) const;

private:
    std::string nameOf(std::string_view secret) const;
    Task<std::string> read(std::string secret, std::string audience, Stop stop) const;
    Task<> write(std::string secret, std::string audience, std::string value, Stop stop) const;

    JsonFile *m_file;
    Credentials *m_credentials;
    api::McpServerConfig m_config;
    std::string m_key;
};

} // namespace graft::oauth
