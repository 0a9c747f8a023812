#include "flows.h"

namespace graft::oauth {
namespace {

// A client that was registered by hand belongs to one issuer, and no server may lead it to another.
Task<Authority> findAuthority(Web web, Account account, Stop stop)
{
    const api::McpOAuth options = account.options();
    const Grant grant = account.grant();
    Authority authority = co_await discover(web, grant.challenge.metadataUrl,
                                            options.issuer.empty() ? grant.issuer : options.issuer, stop);
    const bool isKnownClient = !options.clientId.empty() && options.clientId == grant.clientId;
    const std::string required = options.issuer.empty() && isKnownClient ? grant.issuer : options.issuer;
    if (!required.empty() && required != authority.issuer)
        throw Error(Tr::tr("The server names the issuer %1 in place of %2. If that is right, give it as the "
                           "server's oauth.issuer."),
                    authority.issuer, required);
    co_return authority;
}

Scopes scopesFor(const Account &account, const Authority &authority)
{
    const Grant grant = account.grant();
    Scopes scopes = account.options().scopes;
    if (scopes.empty() || grant.challenge.wantsMore)
        scopes = unite(scopes, grant.challenge.scopes);
    if (grant.issuer == authority.issuer)
        scopes = unite(grant.scopes, scopes);
    return scopes.empty() ? authority.resourceScopes : scopes;
}

struct Attempt
{
    Authority authority;
    Scopes scopes;
    Client client;
    uint16_t registeredPort = 0;
};

// The caller holds the account's lock.
Task<> finish(Web web, Account account, Attempt attempt, Form form, Stop stop)
{
    const Authority &authority = attempt.authority;
    form["resource"] = authority.resource;
    const Tokens tokens = co_await requestTokens(web, authority.tokenUrl, attempt.client, form, stop);
    const auto record = [&](Grant &grant) {
        grant = {{grant.challenge.metadataUrl},
                 authority.issuer,
                 authority.tokenUrl,
                 authority.resource,
                 attempt.client.id,
                 attempt.client.authMethod,
                 attempt.registeredPort,
                 attempt.scopes};
    };
    co_await account.update(record, {});
    co_await account.saveClientSecret(attempt.client.secret, {});
    co_await account.saveTokens(tokens, {});
}

// An issuer may have forgotten a client, and tells only the browser. So one that fails is not used again.
Task<std::optional<Client>> takeRegistered(Account account, Authority authority,
                                           std::optional<Consent> *consent, Stop stop)
{
    const Grant grant = account.grant();
    const uint16_t wanted = account.options().callbackPort;
    if (grant.registeredPort == 0 || grant.issuer != authority.issuer || grant.tokenUrl != authority.tokenUrl
        || (wanted != 0 && wanted != grant.registeredPort))
        co_return std::nullopt;
    try {
        consent->emplace(grant.registeredPort);
    } catch (const Error &) {
        co_return std::nullopt;
    }
    co_await account.update([](Grant &known) { known.registeredPort = 0; }, stop);
    co_return co_await account.client(stop);
}

Task<> obtainAsClient(Web web, Account account, Stop stop)
{
    if (account.options().clientId.empty() || account.options().clientSecret.empty())
        throw Error(Tr::tr("oauth.clientCredentials needs a clientId and a clientSecret."));
    Attempt attempt{co_await findAuthority(web, account, stop)};
    attempt.scopes = scopesFor(account, attempt.authority);
    attempt.client = configuredClient(account.options(), attempt.authority).value_or(Client());
    const Form form{{"grant_type", "client_credentials"}, {"scope", join(attempt.scopes, " ")}};
    co_await finish(web, account, attempt, form, stop);
}

Task<> refresh(Web web, Account account, Stop stop)
{
    const Grant grant = account.grant();
    const std::string token = co_await account.refreshToken(stop);
    if (token.empty())
        co_return;
    const Client client = co_await account.client(stop);
    const Form form{{"grant_type", "refresh_token"}, {"refresh_token", token}, {"resource", grant.resource}};
    Tokens tokens;
    try {
        tokens = co_await requestTokens(web, grant.tokenUrl, client, form, stop);
        if (tokens.refresh.empty())
            tokens.refresh = token;
    } catch (const Refusal &) {
        tokens = {};
    }
    co_await account.saveTokens(tokens, {});
}

} // namespace

Task<> signInAsUser(Web web, Account account, Consent::Open open, Stop stop)
{
    Attempt attempt{co_await findAuthority(web, account, stop)};
    const Authority &authority = attempt.authority;
    web.check(authority.authorizationUrl);
    if (!authority.takesS256)
        throw Error(Tr::tr("%1 does not offer PKCE, without which a sign-in is not safe."), authority.issuer);
    attempt.scopes = scopesFor(account, authority);
    // Alone, it would stand in the place of the issuer's default scopes.
    if (authority.offersOfflineAccess && !attempt.scopes.empty())
        attempt.scopes = unite(attempt.scopes, {"offline_access"});

    std::optional<Consent> consent;
    std::optional<Client> client = configuredClient(account.options(), authority);
    const bool isConfigured = client.has_value();
    if (!isConfigured)
        client = co_await takeRegistered(account, authority, &consent, stop);
    if (!consent)
        consent.emplace(account.options().callbackPort);
    if (!client)
        client = co_await registerClient(web, authority, consent->redirectUrl(), stop);
    attempt.client = *client;
    attempt.registeredPort = isConfigured ? 0 : consent->port();

    const Form form = co_await consent->obtain(authority, client->id, attempt.scopes, std::move(open), stop);
    const Descriptor lock = co_await account.lock(stop);
    co_await finish(web, account, attempt, form, stop);
}

Task<> signInAsClient(Web web, Account account, Stop stop)
{
    const Descriptor lock = co_await account.lock(stop);
    co_await obtainAsClient(web, account, stop);
}

Task<> renew(Web web, Account account, std::string stale, Stop stop)
{
    const Descriptor lock = co_await account.lock(stop);
    if (co_await account.accessToken(stop) != stale)
        co_return;
    if (account.options().clientCredentials)
        co_await obtainAsClient(web, account, stop);
    else
        co_await refresh(web, account, stop);
}

} // namespace graft::oauth
