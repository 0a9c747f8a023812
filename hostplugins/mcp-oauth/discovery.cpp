#include "discovery.h"

#include "mcp/protocol.h"

#include <QUrl>

namespace graft::oauth {
namespace {

struct Place
{
    explicit Place(const std::string &text)
    {
        QUrl url(qs(text));
        if (url.port() == (url.scheme() == "https" ? 443 : 80))
            url.setPort(-1);
        origin = fill("%1://%2", url.scheme(), url.authority(QUrl::FullyEncoded));
        path = url.path(QUrl::FullyEncoded).toStdString();
        if (path.ends_with('/'))
            path.pop_back();
    }

    bool holds(const Place &other) const
    {
        return origin == other.origin && (other.path + "/").starts_with(path + "/");
    }
    std::string wellKnown(std::string_view name) const
    {
        return fill("%1/.well-known/%2%3", origin, name, path);
    }

    std::string origin;
    std::string path;
};

std::vector<std::string> wordsAt(const Json &document, std::string_view key)
{
    std::vector<std::string> words;
    for (const Json &word : mcp::at(document, {key})) {
        if (word.is_string())
            words.push_back(word.get<std::string>());
    }
    return words;
}

std::vector<std::string> withoutRepeats(const std::vector<std::string> &urls)
{
    return unite({}, urls);
}

Task<Authority> askServer(Web web, std::string metadataUrl, std::string preferredIssuer, Stop stop)
{
    const Place server(web.serverUrl());
    const std::string_view name = "oauth-protected-resource";
    std::vector<std::string> urls{server.wellKnown(name), Place(server.origin).wellKnown(name)};
    if (!metadataUrl.empty())
        urls.insert(urls.begin(), metadataUrl);
    const Json document = co_await web.firstDocument(withoutRepeats(urls), stop);
    // Before the revision 2025-06-18, a server was its own issuer.
    if (document.is_null())
        co_return {.resource = server.origin + server.path, .issuer = server.origin};

    const std::string resource = mcp::textAt(document, {"resource"});
    if (!Place(resource).holds(server))
        throw Error(Tr::tr("The server asks for a sign-in to another server, \"%1\"."),
                    firstBytes(resource, 200));
    const std::vector<std::string> issuers = wordsAt(document, "authorization_servers");
    if (issuers.empty())
        throw Error(Tr::tr("The server does not say where to sign in."));
    co_return {resource, wordsAt(document, "scopes_supported"),
               std::ranges::count(issuers, preferredIssuer) > 0 ? preferredIssuer : issuers.front()};
}

} // namespace

Task<Authority> discover(Web web, std::string metadataUrl, std::string preferredIssuer, Stop stop)
{
    Authority authority = co_await askServer(web, std::move(metadataUrl), std::move(preferredIssuer), stop);
    web.check(authority.issuer);
    const Place place(authority.issuer);
    const auto urls = withoutRepeats(
        {place.wellKnown("oauth-authorization-server"), place.wellKnown("openid-configuration"),
         fill("%1%2/.well-known/openid-configuration", place.origin, place.path)});
    const Json document = co_await web.firstDocument(urls, stop);
    if (document.is_null())
        throw Error(Tr::tr("%1 does not say how to sign in. If the server takes a key, give it as an "
                           "Authorization header."),
                    authority.issuer);
    // With no path, the two spellings lead to the same document.
    const std::string named = mcp::textAt(document, {"issuer"});
    if (named != authority.issuer
        && !(place.path.empty() && (named == place.origin || named == place.origin + "/")))
        throw Error(Tr::tr("The issuer %1 claims to be another, \"%2\"."), authority.issuer,
                    firstBytes(named, 200));

    authority.issuer = named;
    authority.authorizationUrl = mcp::textAt(document, {"authorization_endpoint"});
    authority.tokenUrl = mcp::textAt(document, {"token_endpoint"});
    authority.registrationUrl = mcp::textAt(document, {"registration_endpoint"});
    authority.authMethods = wordsAt(document, "token_endpoint_auth_methods_supported");
    authority.takesS256 =
        std::ranges::count(wordsAt(document, "code_challenge_methods_supported"), "S256") > 0;
    authority.takesClientMetadataUrl = mcp::at(document, {"client_id_metadata_document_supported"}) == true;
    authority.namesItselfInRedirects =
        mcp::at(document, {"authorization_response_iss_parameter_supported"}) == true;
    authority.offersOfflineAccess =
        std::ranges::count(wordsAt(document, "scopes_supported"), "offline_access") > 0;
    web.check(authority.tokenUrl);
    co_return authority;
}

} // namespace graft::oauth
