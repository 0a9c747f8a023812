#include "host/web.h"

#include "kernel/plugin.h"
#include "kernel/registry.h"

namespace graft {
namespace {

struct Config
{
    /// Without a name, the first by name that is ready serves.
    std::string fetchProvider;
    std::string searchProvider;
    int timeoutMs = 30'000;
};

template<class Provider, class IsReady>
Registry<Provider>::EntryPtr choose(const Registry<Provider> &providers, const std::string &wanted,
                                    IsReady isReady)
{
    auto entries = providers.list();
    std::erase_if(entries, [&](const auto &entry) {
        return (!wanted.empty() && entry->name != wanted) || !isReady(entry->value);
    });
    return entries.empty() ? nullptr : std::ranges::min(entries, {}, &Registry<Provider>::Entry::name);
}

class WebService final : public Web
{
public:
    WebService(Context ctx, Config config)
        : m_ctx(std::move(ctx))
        , m_config(std::move(config))
    {}

    Effect addFetchProvider(const Context &ctx, std::string name, FetchProvider provider) override
    {
        return m_fetchers.add(ctx, std::move(name), std::move(provider));
    }
    Effect addSearchProvider(const Context &ctx, std::string name, SearchProvider provider) override
    {
        return m_searchers.add(ctx, std::move(name), std::move(provider));
    }

    bool canFetch() const override { return fetcher() != nullptr; }
    std::string searchProvider() const override
    {
        const auto provider = searcher();
        return provider ? provider->name : "";
    }

    Task<WebPage> fetch(QUrl url, Stop stop) override
    {
        const auto provider = fetcher();
        if (!provider)
            throw Error(Tr::tr("No plugin that fetches pages is loaded."));
        co_return co_await inTime<WebPage>(provider->owner, siteOf(url),
                                           std::bind_front(provider->value, url), stop);
    }

    Task<WebSources> search(std::string query, Stop stop) override
    {
        const auto provider = searcher();
        if (!provider)
            throw Error(Tr::tr("No search provider is set up."));
        co_return co_await inTime<WebSources>(provider->owner, provider->name,
                                              std::bind_front(provider->value.search, query), stop);
    }

private:
    Registry<FetchProvider>::EntryPtr fetcher() const
    {
        return choose(m_fetchers, m_config.fetchProvider, [](const FetchProvider &) { return true; });
    }
    Registry<SearchProvider>::EntryPtr searcher() const
    {
        return choose(m_searchers, m_config.searchProvider,
                      [](const SearchProvider &one) { return one.isReady(); });
    }

    template<class Result>
    Task<Result> inTime(Context owner, std::string who, std::function<Task<Result>(Stop)> request,
                        Stop stop) const
    {
        const Work work(owner, "web request", stop);
        const Timeout limit(Milliseconds(m_config.timeoutMs), work.stop());
        try {
            co_return co_await request(limit.stop());
        } catch (const Cancelled &) {
            if (!limit.hasExpired())
                throw;
            throw Error(Tr::tr("%1 took more than %2 ms."), who, m_config.timeoutMs);
        }
    }

    Context m_ctx;
    Config m_config;
    Registry<FetchProvider> m_fetchers{"fetch provider", [this] { m_ctx.emit<WebChange>(); }};
    Registry<SearchProvider> m_searchers{"search provider", [this] { m_ctx.emit<WebChange>(); }};
};

void apply(Context ctx, Config config)
{
    ctx.provide<Web>(ctx.make<WebService>(ctx, std::move(config)));
}

GRAFT_PLUGIN("web", apply)

} // namespace
} // namespace graft
