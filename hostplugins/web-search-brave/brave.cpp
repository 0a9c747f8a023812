#include "host/credentials.h"
#include "host/settings.h"
#include "host/web.h"
#include "kernel/plugin.h"

// Searches through Brave's Web Search API.
namespace graft {
namespace {

constexpr const char *keyName = "web-search-brave";
constexpr const char *keyVariable = "BRAVE_API_KEY";

struct Config
{
    std::string baseUrl = "https://api.search.brave.com";
};

struct Result
{
    std::string url;
    std::string title;
    std::string description;
    std::string page_age; // NOLINT(readability-identifier-naming): Brave's name
};

struct Results
{
    std::vector<Result> results;
};

Json braveSchema()
{
    return schema::object(
        Tr::tr("Web search with Brave"),
        Tr::tr("The agent can search the web once this or SearXNG is set up. Brave sees its queries."),
        {{"key", Tr::tr("Brave Search API key"), Tr::tr("It is saved once a search with it works."),
          schema::secret()}});
}

struct Brave
{
    bool hasKey() const
    {
        return !qEnvironmentVariableIsEmpty(keyVariable) || credentials.has(keyName, config.baseUrl);
    }

    Task<WebSources> search(std::string query, Stop stop) const
    {
        std::string key = qEnvironmentVariable(keyVariable).trimmed().toStdString();
        if (credentials.has(keyName, config.baseUrl))
            key = co_await credentials.read(keyName, config.baseUrl, stop);
        co_return co_await searchWith(std::move(key), std::move(query), stop);
    }

    Task<WebSources> searchWith(std::string key, std::string query, Stop stop) const
    {
        const QString checkKey = Tr::tr("Check the key, and that the query has at most 50 words.");
        const Json reply =
            co_await searchRequest(&http,
                                   {config.baseUrl + "/res/v1/web/search?count=10&text_decorations=false",
                                    {{"X-Subscription-Token", std::string(trimmed(key))}}},
                                   std::move(query),
                                   {{401, checkKey},
                                    {403, checkKey},
                                    {422, checkKey},
                                    {429, Tr::tr("The key's rate or quota is used up.")}},
                                   std::move(stop));
        WebSources sources;
        for (const Result &result : fromJson<Results>(reply.value("web", Json())).results)
            sources.push_back({result.url, result.title, result.description, result.page_age});
        co_return sources;
    }

    Task<> check(Json values, Stop stop) const
    {
        if (const std::string key = values.value("key", ""); !key.empty())
            co_await searchWith(key, "test", stop);
    }

    Config config;
    Http &http;
    Credentials &credentials;
};

void apply(Context ctx, Config config, Web &web, Http &http, Credentials &credentials, Settings &settings)
{
    const auto *brave = &ctx.make<Brave>(std::move(config), http, credentials);
    web.addSearchProvider(ctx, "brave",
                          {std::bind_front(&Brave::hasKey, brave), std::bind_front(&Brave::search, brave)});
    Settings::Section section{"brave", braveSchema, "general", 80, std::bind_front(&Brave::check, brave)};
    section.credentials[{"key"}] = {keyName, brave->config.baseUrl};
    settings.declare(ctx, std::move(section));
    ctx.on<SettingsChange>([ctx](const std::string &changed) {
        if (changed == "brave")
            ctx.emit<WebChange>();
    });
}

GRAFT_PLUGIN("web-search-brave", apply)

} // namespace
} // namespace graft
