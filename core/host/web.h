#pragma once

#include "host/http.h"
#include "kernel/events.h"

#include <QUrl>

namespace graft {

struct WebPage
{
    int status = 0;
    /// An absolute URL, in place of any text.
    std::optional<std::string> redirect;
    /// Markdown if the page was HTML.
    std::string text;
    /// Whether the page was too large to take whole.
    bool truncated = false;
};

struct WebSource
{
    std::string url;
    std::string title;
    std::string snippet;
    std::string publishedAt;
};
using WebSources = std::vector<WebSource>;

/// Makes one request, and leaves a redirect to the caller, who may have to ask about its host.
using FetchProvider = std::function<Task<WebPage>(QUrl url, Stop stop)>;

struct SearchProvider
{
    /// Whether it is set up. It must not wait; emit WebChange when the answer changes.
    std::function<bool()> isReady;
    std::function<Task<WebSources>(std::string query, Stop stop)> search;
};

/// Web::canFetch or Web::searchProvider may have changed.
using WebChange = Emit<"web/change">;

/// A call is Work of its provider, has a limit on its time, and throws an Error that names the cause.
class Web
{
public:
    static constexpr std::string_view serviceName = "web";
    virtual ~Web() = default;

    virtual Effect addFetchProvider(const Context &ctx, std::string name, FetchProvider provider) = 0;
    virtual Effect addSearchProvider(const Context &ctx, std::string name, SearchProvider provider) = 0;

    virtual bool canFetch() const = 0;
    /// Empty if none is ready.
    virtual std::string searchProvider() const = 0;

    virtual Task<WebPage> fetch(QUrl url, Stop stop) = 0;
    /// Best first.
    virtual Task<WebSources> search(std::string query, Stop stop) = 0;
};

/// Throws unless the text is an http or https URL with no password.
QUrl parseWebUrl(std::string_view text);

/// The host in ASCII, and the port unless it is the scheme's own: what the user allows.
std::string siteOf(const QUrl &url);

/// For search providers: GETs `request.url` with the query as its parameter `q` and returns the JSON. Throws
/// if it fails, with the hint that `hints` has for the status.
Task<Json> searchRequest(Http *http, HttpRequest request, std::string query, std::map<int, QString> hints,
                         Stop stop);

} // namespace graft
