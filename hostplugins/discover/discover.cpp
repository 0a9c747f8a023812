#include "host/bridge.h"
#include "host/credentials.h"
#include "host/mcpsources.h"
#include "host/packages.h"
#include "host/providers.h"
#include "host/settings.h"
#include "importer.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

// Asks the adapters what other agents' homes hold. Packages among that are installed from the source
// import:ID.
namespace graft::discover {
namespace {

constexpr std::string_view sourcePrefix = "import:";

class HomeDiscovery final : public Discovery
{
public:
    explicit HomeDiscovery(const Context &ctx)
        : m_importer(ctx)
    {}

    Task<std::vector<api::FoundHome>> list(Stop stop) override
    {
        std::vector<api::FoundHome> homes;
        for (const auto &adapter : adapters.list()) {
            HomeContents contents = co_await read(adapter, stop);
            co_await m_importer.judge(&contents.found, stop);
            api::FoundHome home{adapter->value.title, {}, std::move(contents.problems)};
            std::ranges::transform(contents.found, std::back_inserter(home.findings), &Found::info);
            if (!home.findings.empty() || !home.problems.empty())
                homes.push_back(std::move(home));
        }
        co_return homes;
    }

    Task<api::Finding> find(std::string id, Stop stop) override
    {
        co_return (co_await lookUp(std::move(id), std::move(stop))).info;
    }

    Task<> import(std::string id, Stop stop) override
    {
        using enum api::Finding::State;
        Found found = co_await lookUp(id, stop);
        if (found.info.state == Taken)
            throw Error(Tr::tr("you have something else of this name"));
        if (found.info.state == NotCarried)
            throw Error("%1", found.info.note);
        if (found.info.state == New && !found.info.source.empty())
            throw Error(Tr::tr("it is a package, which is installed from %1"), found.info.source);
        if (found.info.state == New)
            co_await m_importer.copy(std::move(found), stop);
    }

    Task<> fetch(PackageFetch fetch, Stop stop)
    {
        Found found = co_await lookUp(fetch.source.substr(sourcePrefix.size()), stop);
        if (found.info.source.empty())
            throw Error(Tr::tr("%1 is not a package"), found.info.id);
        co_await m_importer.assemble(std::move(found), fetch.folder, stop);
    }

private:
    static Task<HomeContents> read(Registry<HomeAdapter>::EntryPtr adapter, Stop stop)
    {
        const Work work(adapter->owner, "reading a home", stop);
        HomeContents contents;
        try {
            contents = co_await offThread(adapter->value.read);
        } catch (const std::runtime_error &error) {
            contents.problems.emplace_back(error.what());
        }
        std::map<std::string, int> uses;
        for (auto &[info, recipe] : contents.found) {
            info.id = fill("%1/%2/%3", adapter->name, reflect::nameOf(info.kind), info.name);
            if (const int count = ++uses[info.id]; count > 1)
                info.id += fill("~%1", count);
            if (std::holds_alternative<recipe::Package>(recipe))
                info.source = std::string(sourcePrefix) + info.id;
            if (recipe.index() == 0)
                info.state = api::Finding::State::NotCarried;
        }
        std::ranges::sort(contents.found, {},
                          [](const Found &one) { return std::tie(one.info.kind, one.info.id); });
        co_return contents;
    }

    Task<Found> lookUp(std::string id, Stop stop)
    {
        std::vector<Found> found;
        if (const auto adapter = adapters.find(id.substr(0, id.find('/'))))
            found = (co_await read(adapter, stop)).found;
        std::erase_if(found, [&](const Found &one) { return one.info.id != id; });
        if (found.empty())
            throw Error(Tr::tr("%1 was not found. To see what there is, run: graft plugin discover"), id);
        co_await m_importer.judge(&found, stop);
        co_return std::move(found.front());
    }

    Importer m_importer;
};

void apply(Context ctx, Launch &, Remote &remote, Packages &packages, Bridge &, Marketplaces &, McpSources &,
           Credentials &, Providers &, Settings &, SandboxPolicy &)
{
    auto &discovery = ctx.make<HomeDiscovery>(ctx);
    const auto recognise = [](const std::string &written) {
        return written.starts_with(sourcePrefix) ? std::optional(written) : std::nullopt;
    };
    packages.addSource(ctx, "import", {-10, recognise, std::bind_front(&HomeDiscovery::fetch, &discovery)});
    remote.handle<api::Discover>(
        ctx, [&discovery](Nothing, Stop stop) { return discovery.list(std::move(stop)); });
    remote.handle<api::ImportFinding>(ctx, [&discovery](const api::FindingRef &ref, Stop stop) {
        return discovery.import(ref.id, std::move(stop));
    });
    ctx.provide<Discovery>(discovery);
}

GRAFT_PLUGIN("discover", apply)

} // namespace
} // namespace graft::discover
