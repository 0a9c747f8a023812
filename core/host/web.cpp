#include "host/web.h"

namespace graft {
namespace {

constexpr size_t maxUrlBytes = 8 << 10;
constexpr size_t maxSearchReplyBytes = 4 << 20;
// Brave may allow one query a second, and a call has several.
constexpr Milliseconds rateWindow(1000);

} // namespace

QUrl parseWebUrl(std::string_view text)
{
    const QUrl url(text.size() <= maxUrlBytes ? qs(trimmed(text)) : QString());
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != u"http" && url.scheme() != u"https"))
        throw Error(Tr::tr("\"%1\" is not an http or https address of up to %2 KiB."), firstBytes(text, 200),
                    maxUrlBytes >> 10);
    // Such an address also reads as if it led to another host.
    if (!url.userInfo().isEmpty())
        throw Error(Tr::tr("An address may not hold a user name or password."));
    return url.adjusted(QUrl::RemoveFragment);
}

std::string siteOf(const QUrl &url)
{
    const bool isUsualPort = url.port() == (url.scheme() == u"https" ? 443 : 80);
    return url.adjusted(isUsualPort ? QUrl::RemovePort : QUrl::None)
        .authority(QUrl::FullyEncoded)
        .toStdString();
}

Task<Json> searchRequest(Http *http, HttpRequest request, std::string query, std::map<int, QString> hints,
                         Stop stop)
{
    const std::string site = siteOf(parseWebUrl(request.url));
    request.url += "&q=" + QUrl::toPercentEncoding(qs(query)).toStdString();
    request.headers.emplace("Accept", "application/json");
    HttpResponsePtr response = co_await http->send(request, stop);
    if (response->status() == 429) {
        co_await sleep(rateWindow, stop);
        response = co_await http->send(request, stop);
    }
    if (!response->isSuccess()) {
        if (const auto moved = response->redirect())
            hints[response->status()] =
                Tr::tr("It has moved to %1.").arg(qs(moved->substr(0, moved->find('?'))));
        throw Error("%1", trimmed(fill(Tr::tr("%1 refused the search with HTTP %2. %3"), site,
                                       response->status(), hints[response->status()])));
    }
    const std::string body = co_await response->readUpTo(maxSearchReplyBytes, stop);
    try {
        if (Json reply = parseJson(body); reply.is_object())
            co_return reply;
    } catch (const Error &) {
        // The parser's own message would be about a byte of some web page.
    }
    throw Error(Tr::tr("%1 did not answer with search results. Check its address."), site);
}

} // namespace graft
