#include "client.h"

#include "mcp/protocol.h"

#include <QDateTime>

namespace graft::oauth {
namespace {

constexpr const char *withoutSecret = "none";
constexpr const char *secretInHeader = "client_secret_basic";
constexpr const char *secretInForm = "client_secret_post";
constexpr double longestLifeSeconds = 1e9;

bool takes(const Authority &authority, const char *method)
{
    return std::ranges::count(authority.authMethods, method) > 0;
}

const char *methodFor(const Authority &authority, bool hasSecret)
{
    if (hasSecret && (authority.authMethods.empty() || takes(authority, secretInHeader)))
        return secretInHeader;
    return hasSecret && takes(authority, secretInForm) ? secretInForm : withoutSecret;
}

} // namespace

std::optional<Client> configuredClient(const api::McpOAuth &config, const Authority &authority)
{
    if (!config.clientId.empty())
        return Client{config.clientId, config.clientSecret,
                      methodFor(authority, !config.clientSecret.empty())};
    if (!config.clientMetadataUrl.empty() && authority.takesClientMetadataUrl)
        return Client{config.clientMetadataUrl};
    return std::nullopt;
}

Task<Client> registerClient(Web web, Authority authority, std::string redirectUrl, Stop stop)
{
    if (authority.registrationUrl.empty())
        throw Error(
            Tr::tr("%1 takes no new clients. Register Graft there, and give the server an oauth.clientId."),
            authority.issuer);
    const bool needsSecret = !authority.authMethods.empty() && !takes(authority, withoutSecret);
    const Json metadata{{"client_name", "Graft"},
                        {"application_type", "native"},
                        {"redirect_uris", {redirectUrl}},
                        {"grant_types", Json::array({"authorization_code", "refresh_token"})},
                        {"response_types", {"code"}},
                        {"token_endpoint_auth_method", methodFor(authority, needsSecret)}};
    const HttpRequest request{
        authority.registrationUrl, {{"Content-Type", "application/json"}}, dumpJson(metadata)};
    const Json given = co_await web.post(request, stop);
    Client client{mcp::textAt(given, {"client_id"}), mcp::textAt(given, {"client_secret"}),
                  mcp::textAt(given, {"token_endpoint_auth_method"})};
    if (client.id.empty())
        throw Error(Tr::tr("%1 gave Graft no client id."), authority.issuer);
    if (client.authMethod.empty())
        client.authMethod = methodFor(authority, !client.secret.empty());
    co_return client;
}

Task<Tokens> requestTokens(Web web, std::string tokenUrl, Client client, Form form, Stop stop)
{
    HttpRequest request{tokenUrl, {{"Content-Type", "application/x-www-form-urlencoded"}}};
    if (client.authMethod == secretInHeader) {
        const std::string pair = percentEncoded(client.id) + ":" + percentEncoded(client.secret);
        request.headers["Authorization"] =
            "Basic " + QByteArray::fromStdString(pair).toBase64().toStdString();
    } else {
        form["client_id"] = client.id;
        if (client.authMethod == secretInForm)
            form["client_secret"] = client.secret;
    }
    request.body = encodeForm(form);
    const Json given = co_await web.post(request, stop);
    Tokens tokens{mcp::textAt(given, {"access_token"}), mcp::textAt(given, {"refresh_token"})};
    if (tokens.access.empty() || qs(mcp::textAt(given, {"token_type"})).toLower() == "dpop")
        throw Error(Tr::tr("%1 gave no bearer token."), tokenUrl);
    if (const Json &life = mcp::at(given, {"expires_in"}); life.is_number()) {
        const double seconds = std::clamp(life.get<double>(), 0.0, longestLifeSeconds);
        tokens.dueAt =
            QDateTime::currentMSecsSinceEpoch() + int64_t(1000 * std::max(seconds / 2, seconds - 60));
    }
    co_return tokens;
}

} // namespace graft::oauth
