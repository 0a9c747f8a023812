#include "web.h"

#include "loader/commandline.h"
#include "loopback/server.h"
#include "mcp/protocol.h"

#include <QUrl>

namespace graft::oauth {
namespace {

constexpr size_t maxDocumentBytes = size_t(256) << 10;
constexpr Milliseconds requestLimit(30'000);
constexpr int maxRedirects = 3;

bool isOnLoopback(const std::string &url)
{
    return isLoopbackHost(QUrl(qs(url)).host().toStdString());
}

Json objectIn(const std::string &text)
{
    try {
        Json value = parseJson(text);
        return value.is_object() ? value : Json();
    } catch (const Error &) {
        return {};
    }
}

} // namespace

std::string percentEncoded(const std::string &text)
{
    return QByteArray::fromStdString(text).toPercentEncoding().toStdString();
}

std::string encodeForm(const Form &form)
{
    std::vector<std::string> fields;
    for (const auto &[name, value] : form) {
        if (!value.empty())
            fields.push_back(name + "=" + percentEncoded(value));
    }
    return join(fields, "&");
}

std::string describeRefusal(const std::string &code, const std::string &description)
{
    return withoutControls(firstBytes(fill(description.empty() ? "%1" : "%2 (%1)", code, description), 300));
}

Web::Web(Http &http, std::string serverUrl)
    : m_http(&http)
    , m_serverUrl(std::move(serverUrl))
{
    check(m_serverUrl);
}

void Web::check(const std::string &url) const
{
    const QUrl address(qs(url), QUrl::StrictMode);
    const bool isLocal = isOnLoopback(url);
    if (isLocal && !isOnLoopback(m_serverUrl))
        throw Error(
            Tr::tr("A server elsewhere may not have the sign-in go to this machine, as \"%1\" would."),
            firstBytes(url, 200));
    if (!address.isValid() || address.host().isEmpty() || !address.userInfo().isEmpty()
        || (address.scheme() != "https" && (!isLocal || address.scheme() != "http")))
        throw Error(Tr::tr("Signing in needs https addresses, and \"%1\" is not one."), firstBytes(url, 200));
}

Task<Web::Fetched> Web::fetch(HttpRequest request, Stop stop) const
{
    check(request.url);
    request.headers["Accept"] = "application/json";
    const Timeout timeout(requestLimit, stop);
    try {
        const HttpResponsePtr response = co_await m_http->send(request, timeout.stop());
        const std::string body = co_await response->readUpTo(maxDocumentBytes, timeout.stop());
        co_return {response->status(), objectIn(body), response->redirect()};
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    throw NetworkError(Tr::tr("%1 did not answer in time."), request.url);
}

Task<Json> Web::firstDocument(std::vector<std::string> urls, Stop stop) const
{
    for (const std::string &url : urls) {
        Fetched fetched = co_await fetch({url}, stop);
        for (int redirects = 0; fetched.redirect && redirects < maxRedirects; ++redirects)
            fetched = co_await fetch({*fetched.redirect}, stop);
        if (fetched.status == 200 && !fetched.body.is_null())
            co_return fetched.body;
    }
    co_return Json();
}

Task<Json> Web::post(HttpRequest request, Stop stop) const
{
    Fetched fetched = co_await fetch(request, stop);
    const std::string code = mcp::textAt(fetched.body, {"error"});
    // A refusal costs the user the sign-in, and these say nothing against it.
    const bool isPassing =
        fetched.status >= 429 || code == "temporarily_unavailable" || code == "server_error";
    if (!code.empty() && !isPassing)
        throw Refusal(Tr::tr("The sign-in was refused: %1"),
                      describeRefusal(code, mcp::textAt(fetched.body, {"error_description"})));
    if (fetched.status / 100 != 2 || fetched.body.is_null())
        throw Error(Tr::tr("%1 gave no usable answer (HTTP %2)."), request.url, fetched.status);
    co_return fetched.body;
}

} // namespace graft::oauth
