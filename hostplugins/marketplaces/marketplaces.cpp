#include "bridge/copying.h"
#include "bridge/reader.h"
#include "host/download.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

#include <QRegularExpression>
#include <fcntl.h>

// Keeps a copy of each marketplace in marketplaces/NAME of the profile, and makes NAME@MARKET a source.
namespace graft {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr Milliseconds lockRetryDelay(20);
// So that updating several of its packages fetches a marketplace once.
constexpr std::chrono::seconds freshFor(60);
constexpr size_t maxSourceBytes = 1 << 16;

// A marketplace's plugins share files through links.
void copyListed(const Path &market, const PackageFetch &fetch, const Stop &stop)
{
    const auto check = [&](const Path &link, const Path &real) {
        if (!isWithin(real, market))
            throw Error(Tr::tr("%1 leads outside the marketplace"), link.lexically_relative(market));
    };
    copyFollowingLinks(pathInPackage(market, fetch.source), fetch.folder, check, stop);
}

class MarketService final : public Marketplaces
{
public:
    explicit MarketService(Context ctx)
        : m_ctx(std::move(ctx))
        , m_folder(resolvePath(m_ctx.get<Launch>().profileFolder()) / "marketplaces")
    {}

    Task<std::vector<api::Marketplace>> list(Stop stop) override
    {
        const Work work(m_ctx, "listing marketplaces", stop);
        std::vector<api::Marketplace> markets;
        for (const Path &folder : entriesIn(m_folder)) {
            if (const std::string name = folder.filename(); has(name))
                markets.push_back(co_await describe(name, work.stop()));
        }
        co_return markets;
    }

    Task<api::Marketplace> add(std::string source, Stop stop) override
    {
        static const QRegularExpression onGitHub(R"(\A\w[\w.-]*/[\w.-]+(#.*)?\z)");
        const Work work(m_ctx, "adding a marketplace", stop);
        source = trimmed(source);
        if (onGitHub.match(qs(source)).hasMatch() && !statusOf(source))
            source.insert(0, "github:");
        const Descriptor held = co_await lock(work.stop());
        co_return co_await describe(co_await takeCopy(source, {}, work.stop()), work.stop());
    }

    Task<api::Marketplace> refresh(std::string name, Stop stop) override
    {
        const Work work(m_ctx, "refreshing a marketplace", stop);
        const Descriptor held = co_await lock(work.stop());
        co_return co_await describe(co_await takeCopy(sourceOf(name), name, work.stop()), work.stop());
    }

    Task<> remove(std::string name, Stop stop) override
    {
        const Work work(m_ctx, "removing a marketplace", stop);
        const Descriptor held = co_await lock(work.stop());
        sourceOf(name);
        fs::rename(m_folder / name, draft());
        co_await dropDraft();
    }

    std::optional<std::string> recognise(const std::string &written) const
    {
        const size_t at = written.find('@');
        const bool isListed = at != std::string::npos && isPackageName(written.substr(0, at));
        return isListed && has(written.substr(at + 1)) ? std::optional(written) : std::nullopt;
    }

    Task<> fetchListed(PackageFetch fetch, Stop stop)
    {
        const std::string name = fetch.source.substr(0, fetch.source.find('@'));
        const std::string market = fetch.source.substr(name.size() + 1);
        Descriptor held = co_await lock(stop);
        const std::string source = sourceOf(market);
        if (fetch.isUpdate
            && (source.starts_with('/') || !m_fetchedAt.contains(market)
                || Clock::now() - m_fetchedAt[market] > freshFor))
            co_await takeCopy(source, market, stop);
        const MarketCatalog catalog = co_await catalogIn(filesOf(market), stop);
        const auto entry =
            std::ranges::find(catalog.entries, name, [](const MarketEntry &one) { return one.info.name; });
        if (entry == catalog.entries.end())
            throw Error(Tr::tr("the marketplace %1 has no plugin named %2"), market, name);
        if (!entry->info.problem.empty())
            throw Error(Tr::tr("%1 cannot be installed: %2"), name, entry->info.problem);

        fetch.source = entry->source;
        if (fetch.source.starts_with("./")) {
            co_await offThread([&] { copyListed(filesOf(market), fetch, stop); });
        } else {
            held = Descriptor();
            co_await m_ctx.get<Packages>().fetch(fetch, stop);
        }
        fs::remove(fetch.folder / Bridge::listingFile);
        writeNewFile(resolvePath(fetch.folder) / Bridge::listingFile, dumpJson(entry->listing));
    }

private:
    Path draft() const { return m_folder / ".draft"; }
    Path filesOf(const std::string &name) const { return m_folder / name / "files"; }

    bool has(const std::string &name) const
    {
        return !name.empty() && !name.starts_with('.') && !name.contains('/')
               && statusOf(m_folder / name / "source");
    }

    std::string sourceOf(const std::string &name) const
    {
        if (!has(name))
            throw Error(Tr::tr("there is no marketplace named %1 in this profile"), name);
        return readTextFile(m_folder / name / "source", maxSourceBytes).value_or("");
    }

    /// Also clears away what a process that was killed has left.
    Task<Descriptor> lock(Stop stop) const
    {
        fs::create_directories(m_folder);
        Descriptor held;
        while (!(held = tryLockFile(m_folder / ".lock")))
            co_await sleep(lockRetryDelay, stop);
        co_await dropDraft();
        co_return std::move(held);
    }

    Task<> dropDraft() const
    {
        co_await offThread([folder = draft()] { removeTree(folder); });
    }

    Task<MarketCatalog> catalogIn(Path folder, Stop stop) const
    {
        auto catalog = co_await m_ctx.get<Bridge>().readMarketplace(std::move(folder), std::move(stop));
        if (!catalog)
            throw Error(Tr::tr("this is not a marketplace: it has no marketplace.json of a known format"));
        co_return std::move(*catalog);
    }

    Task<api::Marketplace> describe(std::string name, Stop stop) const
    {
        api::Marketplace market{name};
        try {
            market.source = sourceOf(name);
            const MarketCatalog catalog = co_await catalogIn(filesOf(name), std::move(stop));
            market.description = catalog.description;
            std::ranges::transform(catalog.entries, std::back_inserter(market.plugins), &MarketEntry::info);
        } catch (const Error &error) {
            market.problem = error.what();
        }
        co_return market;
    }

    Task<std::string> fetchDraft(std::string source, Stop stop) const
    {
        const PackageFetch fetch{source, draft() / "files", draft() / "scratch"};
        fs::create_directories(fetch.scratch);
        if (source.starts_with("http") && source.substr(0, source.find('?')).ends_with(".json")) {
            fs::create_directories(fetch.folder / ".claude-plugin");
            co_await download(&m_ctx.get<Http>(), source, fetch.folder / ".claude-plugin/marketplace.json",
                              {}, stop);
        } else {
            // So that a mistaken folder is not copied first.
            if (const auto path = pathWrittenAs(source); path && is_directory(*path))
                co_await catalogIn(*path, stop);
            source = co_await m_ctx.get<Packages>().fetch(fetch, stop);
        }
        co_await offThread([&] { removeTree(fetch.scratch); });
        writeNewFile(draft() / "source", source);
        co_return source;
    }

    /// Needs the lock. `name` is empty for a new one, and the result is its name.
    Task<std::string> takeCopy(std::string source, std::string name, Stop stop)
    {
        std::exception_ptr failure;
        try {
            source = co_await fetchDraft(source, stop);
            const MarketCatalog catalog = co_await catalogIn(draft() / "files", stop);
            if (name.empty())
                name = catalog.name;
            if (has(name) && sourceOf(name) != source)
                throw Error(Tr::tr("there is a marketplace named %1 already, from %2. Remove that first."),
                            name, sourceOf(name));
            const Path place = m_folder / name;
            if (::renameat2(AT_FDCWD, draft().c_str(), AT_FDCWD, place.c_str(),
                            has(name) ? RENAME_EXCHANGE : 0)
                != 0)
                throw systemError(place);
            m_fetchedAt[name] = Clock::now();
        } catch (...) {
            failure = std::current_exception();
        }
        co_await dropDraft();
        if (failure)
            std::rethrow_exception(failure);
        co_return name;
    }

    Context m_ctx;
    Path m_folder;
    std::map<std::string, Clock::time_point> m_fetchedAt;
};

void apply(Context ctx, Launch &, Bridge &, Packages &packages, Http &, Remote &remote)
{
    auto &markets = ctx.make<MarketService>(ctx);
    ctx.provide<Marketplaces>(markets);
    packages.addSource(ctx, "marketplace",
                       {5, std::bind_front(&MarketService::recognise, &markets),
                        std::bind_front(&MarketService::fetchListed, &markets)});
    const auto byName = [&markets](auto method) {
        return [&markets, method](const api::MarketplaceRef &market, Stop stop) {
            return (markets.*method)(market.name, std::move(stop));
        };
    };
    remote.handle<api::ListMarketplaces>(ctx,
                                         [&](Nothing, Stop stop) { return markets.list(std::move(stop)); });
    remote.handle<api::AddMarketplace>(ctx, byName(&MarketService::add));
    remote.handle<api::RefreshMarketplace>(ctx, byName(&MarketService::refresh));
    remote.handle<api::RemoveMarketplace>(ctx, byName(&MarketService::remove));
}

GRAFT_PLUGIN("marketplaces", apply)

} // namespace
} // namespace graft
