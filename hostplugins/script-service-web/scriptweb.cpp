#include "host/converter.h"
#include "host/scriptservice.h"
#include "host/web.h"
#include "kernel/plugin.h"

// Offers `web` to scripts: Graft's providers to call, and theirs for Graft's web tools.
namespace graft {
namespace {

// The web service has a shorter one of its own.
constexpr Milliseconds longestWebRequest(600'000);
constexpr int mostRedirects = 10;

const api::Grants networking{.network = true};

struct ProviderOffer
{
    std::string id;
    bool isAvailable = false;
};

struct SearchRequest
{
    std::string query;
    std::optional<size_t> maxResults;
};

struct SearchResult
{
    WebSources sources;
    bool truncated = false;
};

struct FetchRequest
{
    std::string url;
};

struct FetchResult
{
    struct Body
    {
        std::string kind = "text";
        std::string content;
    };

    std::string url;
    int statusCode = 0;
    Body body;
    bool truncated = false;
};

Task<WebSources> searchWith(ScriptObject provider, std::string query, Stop stop)
{
    const Json request = toJson(SearchRequest{std::move(query)});
    co_return fromJson<WebSources>(
        co_await provider.call("run", request, std::move(stop), longestWebRequest));
}

Task<WebPage> fetchWith(ScriptObject provider, Subprocess *subprocess, QUrl url, Stop stop)
{
    const std::string address = url.toEncoded().toStdString();
    auto [reached, status, body, truncated] = fromJson<FetchResult>(
        co_await provider.call("run", toJson(FetchRequest{address}), stop, longestWebRequest));
    if (body.kind == "html")
        body.content = co_await runConverter(subprocess, {"graft-page", address}, body.content, stop);
    co_return {.status = status, .text = std::move(body.content), .truncated = truncated};
}

Task<SearchResult> searchFor(Web *web, SearchRequest request, Stop stop)
{
    if (web->searchProvider().empty())
        throw scriptError("WEB_PROVIDER_UNAVAILABLE", Error(Tr::tr("No search provider is set up.")));
    WebSources sources = co_await web->search(request.query, std::move(stop));
    const size_t found = sources.size();
    sources.resize(std::min(found, request.maxResults.value_or(found)));
    co_return {sources, sources.size() < found};
}

Task<FetchResult> fetchFor(Web *web, FetchRequest request, Stop stop)
{
    QUrl url = parseWebUrl(request.url);
    for (int redirects = 0; redirects <= mostRedirects; ++redirects) {
        WebPage page = co_await web->fetch(url, stop);
        if (!page.redirect)
            co_return {url.toEncoded().toStdString(),
                       page.status,
                       {.content = std::move(page.text)},
                       page.truncated};
        url = parseWebUrl(*page.redirect);
    }
    throw Error(Tr::tr("%1 redirects more than %2 times."), request.url, mostRedirects);
}

void apply(const Context &ctx, ScriptBridges &, Web &web, Subprocess &subprocess)
{
    ScriptOffer offer(ctx, "web", networking);
    offer.hasModule();
    offer.async("search", [&](SearchRequest request, Stop stop) {
        return searchFor(&web, std::move(request), std::move(stop));
    });
    offer.async("fetch", [&](FetchRequest request, Stop stop) {
        return fetchFor(&web, std::move(request), std::move(stop));
    });

    // The grant is checked here, so that a trial still lists the provider for the review.
    const auto acceptProviders = [&](const std::string &kind, auto add) {
        const auto acceptor = [add](const ScriptObject &object, const Json &params) {
            const auto [id, isAvailable] = fromJson<ProviderOffer>(params);
            ScriptRegistration registration{.contribution = {{api::Contribution::Kind::Web, id}}};
            object.script->imply(networking);
            if (object.script->isTrial())
                return registration;
            requireGrants(*object.script, networking, "web");
            if (isAvailable)
                registration.effects.push_back(add(object, id));
            return registration;
        };
        offer.accept(kind, acceptor, api::Grants());
    };
    acceptProviders("search provider", [&](const ScriptObject &object, const std::string &id) {
        return web.addSearchProvider(object.ctx, id,
                                     {[] { return true; }, std::bind_front(searchWith, object)});
    });
    acceptProviders("fetch provider", [&](const ScriptObject &object, const std::string &id) {
        return web.addFetchProvider(object.ctx, id, std::bind_front(fetchWith, object, &subprocess));
    });
    offer.publish();
}

} // namespace

GRAFT_PLUGIN("script-service-web", apply)

} // namespace graft
