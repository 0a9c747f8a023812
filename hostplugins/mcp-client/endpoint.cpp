#include "endpoint.h"

#include <QUrl>

namespace graft::mcp {
namespace {

constexpr int maxRedirects = 3;
constexpr int maxChallenges = 3;

QUrl originOf(const std::string &url)
{
    return QUrl(qs(url)).adjusted(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery
                                  | QUrl::RemoveFragment);
}

// A variable that is not set leaves its header blank, which a server would take for a wrong key.
std::map<std::string, std::string> withoutBlanks(std::map<std::string, std::string> headers)
{
    std::erase_if(headers, [](const auto &header) { return trimmed(header.second).empty(); });
    return headers;
}

} // namespace

Endpoint::Endpoint(Surroundings around)
    : m_around(std::move(around))
    , m_url(m_around.server->config().url)
    , m_headers(withoutBlanks(m_around.server->config().headers))
    , m_hasOwnAuthorization(std::ranges::any_of(
          m_headers, [](const auto &header) { return qs(header.first).toLower() == u"authorization"; }))
{}

Task<HttpResponsePtr> Endpoint::send(HttpRequest request, Stop stop)
{
    request.headers.insert(m_headers.begin(), m_headers.end());
    // Each request has a limit of its own, and a stream of notifications may be silent for ever.
    request.idleLimit = Milliseconds::max();
    for (int redirects = 0, challenges = 0;;) {
        request.url = m_url;
        const std::string bearer = co_await token(stop);
        if (!bearer.empty())
            request.headers["Authorization"] = "Bearer " + bearer;
        HttpResponsePtr response = co_await m_around.ctx.get<Http>().send(request, stop);
        if (const auto next = response->redirect(); next && ++redirects <= maxRedirects) {
            moveTo(*next);
            continue;
        }
        const int status = response->status();
        const std::string authenticate = response->header("WWW-Authenticate").value_or("");
        if (m_hasOwnAuthorization || (status != 401 && (status != 403 || authenticate.empty())))
            co_return response;
        ++challenges;
        if (challenges > maxChallenges || !co_await recover({status, authenticate, bearer, challenges}, stop))
            throw McpSignInNeeded(status == 401 ? Tr::tr("It needs you to sign in.")
                                                : Tr::tr("It needs you to sign in again, for more rights."));
    }
}

void Endpoint::moveTo(const std::string &url)
{
    if (originOf(url) != originOf(m_url))
        throw Error(Tr::tr("It redirects to %1. If you trust that address, make it the server's URL."), url);
    m_url = url;
}

Task<std::string> Endpoint::token(Stop stop) const
{
    auto *auth = m_around.ctx.find<McpAuth>();
    if (!auth || m_hasOwnAuthorization)
        co_return {};
    const Work work(m_around.ctx.providerOf<McpAuth>(), "MCP token", stop);
    co_return co_await auth->token(m_around.server, work.stop());
}

Task<bool> Endpoint::recover(McpChallenge challenge, Stop stop) const
{
    auto *auth = m_around.ctx.find<McpAuth>();
    if (!auth)
        co_return false;
    const Work work(m_around.ctx.providerOf<McpAuth>(), "MCP challenge", stop);
    co_return co_await auth->recover(m_around.server, std::move(challenge), work.stop());
}

} // namespace graft::mcp
