#include "host/settings.h"
#include "host/web.h"
#include "kernel/plugin.h"

#include <QRegularExpression>

// Searches through the JSON API of the user's SearXNG server, which may be a private one.
namespace graft {
namespace {

constexpr const char *section = "searxng";

struct Result
{
    std::string url;
    std::string title;
    std::string content;
    std::string publishedDate;
};

struct Results
{
    std::vector<Result> results;
    // NOLINTNEXTLINE(readability-identifier-naming): SearXNG's name
    std::vector<Json> unresponsive_engines;
};

Json searxngSchema()
{
    Json address = schema::text();
    address["examples"] = Json::array({"http://localhost:8888"});
    return schema::object(
        Tr::tr("Web search with SearXNG"),
        Tr::tr("Used if there is no key for Brave. The server sees the agent's queries."),
        {{"url", Tr::tr("SearXNG address"), Tr::tr("It is saved once a search with it works."), address}});
}

struct Searxng
{
    std::string address() const
    {
        const Json saved = settings.get(section);
        if (const auto url = saved.find("url"); url != saved.end() && url->is_string())
            return url->get<std::string>();
        return qEnvironmentVariable("SEARXNG_URL").toStdString();
    }

    Task<WebSources> search(std::string base, std::string query, Stop stop) const
    {
        QUrl url = parseWebUrl(base);
        url.setPath(url.path().remove(QRegularExpression("(/search)?/*$")) + "/search");
        url.setQuery("format=json");
        // Unquoted, SearXNG takes ":has" for a language, "!go" for an engine and "!!" for a redirect.
        query =
            qs(query).replace(QRegularExpression(R"((?<!\S)([!:<][^\s"]+)(?!\S))"), R"("\1")").toStdString();
        const auto reply = fromJson<Results>(co_await searchRequest(
            &http, {url.toEncoded().toStdString()}, std::move(query),
            {{403, Tr::tr("Add json to search.formats in its settings.yml.")},
             {429,
              Tr::tr("Its limiter turns programs away. Add this machine to pass_ip in its limiter.toml.")}},
            std::move(stop)));
        if (reply.results.empty() && !reply.unresponsive_engines.empty())
            throw Error(Tr::tr("SearXNG found nothing, and some of its engines failed: %1"),
                        firstBytes(dumpJson(reply.unresponsive_engines), 300));
        WebSources sources;
        for (const Result &result : reply.results)
            sources.push_back({result.url, result.title, result.content, result.publishedDate});
        co_return sources;
    }

    Task<> check(Json values, Stop stop) const
    {
        if (const std::string base = values.value("url", ""); !base.empty())
            co_await search(base, "test", stop);
    }

    Http &http;
    Settings &settings;
};

void apply(Context ctx, Web &web, Http &http, Settings &settings)
{
    const auto &searxng = ctx.make<Searxng>(http, settings);
    settings.declare(ctx,
                     {section, searxngSchema, "general", 81, std::bind_front(&Searxng::check, &searxng)});
    ctx.on<SettingsChange>([ctx](const std::string &changed) {
        if (changed == section)
            ctx.emit<WebChange>();
    });
    web.addSearchProvider(ctx, "searxng",
                          {[&searxng] { return !searxng.address().empty(); },
                           [&searxng](std::string query, Stop stop) {
                               return searxng.search(searxng.address(), std::move(query), std::move(stop));
                           }});
}

GRAFT_PLUGIN("web-search-searxng", apply)

} // namespace
} // namespace graft
