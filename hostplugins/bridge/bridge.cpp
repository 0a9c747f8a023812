#include "bridge/reader.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "kernel/yaml.h"
#include "loader/profile.h"
#include "portable.h"

#include <QRegularExpression>

// The registry of formats. Whatever a format reads is made fit here for rows, names and reviews.
namespace graft {
namespace {

using Formats = std::vector<Registry<PackageFormat>::EntryPtr>;

constexpr size_t maxParts = 1000;
constexpr size_t maxLeftOut = 200;

std::string wordFor(api::PackagePart::Kind kind)
{
    return kind == api::PackagePart::Kind::McpServer ? "mcp" : reflect::nameOf(kind);
}

void nameRows(ForeignPackage &package)
{
    std::set<std::string> rows;
    std::vector<ForeignPart> kept;
    for (ForeignPart &part : package.parts) {
        api::PackagePart &info = part.info;
        info.row = fill("%1/%2/%3", prefixOf(package.name), wordFor(info.kind), info.name);
        info.description = lineFrom(info.description, 200);
        // The loader would take this for an expression, and run it.
        if (dumpJson(part.config).contains(expressionKey))
            package.leftOut.push_back({info.row, fill(Tr::tr("it may not contain %1"), expressionKey)});
        else if (!rows.insert(info.row).second)
            package.leftOut.push_back({info.row, fill(Tr::tr("an earlier part has the same name"))});
        else
            kept.push_back(std::move(part));
    }
    package.parts = std::move(kept);
}

void settle(ForeignPackage &package)
{
    if (!isPackageName(package.name) || isShippedBundle(package.name))
        throw Error(Tr::tr("\"%1\" cannot be the name of a package"), package.name);
    if (package.parts.size() > maxParts)
        throw Error(Tr::tr("%1 has more than %2 parts"), package.name, maxParts);
    package.version = lineFrom(package.version, 60);
    package.description = lineFrom(package.description, 500);
    nameRows(package);
    if (package.parts.empty() && package.leftOut.empty())
        package.leftOut.push_back({package.name, fill(Tr::tr("nothing that Graft can use was found in it"))});
    if (const size_t count = package.leftOut.size(); count > maxLeftOut) {
        package.leftOut.resize(maxLeftOut);
        package.leftOut.push_back({"…", fill(Tr::tr("there are %1 more"), count - maxLeftOut)});
    }
    for (api::LeftOut &item : package.leftOut)
        item = {lineFrom(item.what), lineFrom(item.reason, 600)};
}

// One format's broken manifest counts only if no other has a part to show.
std::optional<ForeignPackage> readPackage(const Formats &formats, const Path &folder, const std::string &name)
{
    const Path root = resolvePath(folder);
    const Json listings = PackageReader(root).readJson(Bridge::listingFile);
    std::optional<ForeignPackage> best;
    std::vector<api::LeftOut> failures;
    for (const auto &format : formats) {
        try {
            auto package = format->value.readPackage({root, name, valueAt(listings, {format->name})});
            if (!package)
                continue;
            package->format = format->value.title;
            settle(*package);
            const auto worth = [](const ForeignPackage &one) {
                return std::pair(!one.isGuess, one.parts.size());
            };
            if ((!best || worth(*package) > worth(*best)) && (!package->isGuess || failures.empty()))
                best = std::move(package);
        } catch (const std::runtime_error &error) {
            failures.push_back({format->value.title, error.what()});
        }
    }
    if (!failures.empty() && (!best || best->isGuess))
        throw Error("%1", failures.front().reason);
    if (best)
        std::ranges::move(failures, std::back_inserter(best->leftOut));
    return best;
}

bool isMarketName(const std::string &name)
{
    static const QRegularExpression form(R"(\A\w[\w.-]{0,99}\z)");
    return form.match(qs(name)).hasMatch();
}

// Codex's marketplaces say little of a package that they hold themselves.
void describeFromManifest(MarketEntry &entry, const Path &root, const PackageFormat &format)
{
    try {
        const Path folder = pathInPackage(root, entry.source);
        if (!is_directory(folder))
            throw Error(Tr::tr("its marketplace has no folder %1"), entry.source);
        if (!entry.info.description.empty())
            return;
        if (const auto package = format.readPackage({folder, entry.info.name, entry.listing})) {
            entry.info.description = package->description;
            entry.info.version = package->version;
        }
    } catch (const std::runtime_error &error) {
        entry.info.problem = error.what();
    }
}

// A folder may be a marketplace in several formats. The first names it, and wins each plugin's name.
std::optional<MarketCatalog> readCatalog(const Formats &formats, const Path &folder, const Stop &stop)
{
    const Path root = resolvePath(folder);
    std::optional<MarketCatalog> whole;
    std::set<std::string> names;
    for (const auto &format : formats) {
        auto catalog = format->value.readMarketplace ? format->value.readMarketplace(root) : std::nullopt;
        if (!catalog)
            continue;
        if (!whole && !isMarketName(catalog->name))
            throw Error(Tr::tr("\"%1\" cannot be the name of a marketplace"), lineFrom(catalog->name));
        if (!whole)
            whole = MarketCatalog{catalog->name, lineFrom(catalog->description)};
        for (MarketEntry &entry : catalog->entries) {
            throwIfStopped(stop);
            api::MarketPlugin &info = entry.info;
            if (!names.insert(info.name).second)
                continue;
            if (!isMarketName(info.name))
                info.problem = fill(Tr::tr("\"%1\" cannot be the name of a package"), lineFrom(info.name));
            else if (entry.source.starts_with("./"))
                describeFromManifest(entry, root, format->value);
            info = {lineFrom(info.name), lineFrom(info.version, 60), lineFrom(info.description, 500),
                    info.tags, info.problem};
            entry.listing = Json{{format->name, entry.listing}};
            whole->entries.push_back(std::move(entry));
        }
    }
    return whole;
}

class BridgeService final : public Bridge
{
public:
    explicit BridgeService(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    Task<std::optional<ForeignPackage>> read(Path folder, std::string name, Stop stop) override
    {
        std::list<Work> works;
        const Formats ordered = hold(works, stop);
        co_return co_await offThread([&] { return readPackage(ordered, folder, name); });
    }

    Task<std::optional<MarketCatalog>> readMarketplace(Path folder, Stop stop) override
    {
        std::list<Work> works;
        const Formats ordered = hold(works, stop);
        co_return co_await offThread([&] { return readCatalog(ordered, folder, works.front().stop()); });
    }

private:
    Formats hold(std::list<Work> &works, const Stop &stop) const
    {
        works.emplace_back(m_ctx, "reading a package", stop);
        Formats ordered = formats.list();
        std::ranges::sort(ordered, {}, [](const auto &format) { return format->value.order; });
        for (const auto &format : ordered)
            works.emplace_back(format->owner, "reading a package", stop);
        return ordered;
    }

    Context m_ctx;
};

void apply(Context ctx)
{
    auto &bridge = ctx.make<BridgeService>(ctx);
    bridge.formats.add(ctx, "agent-plugins", {"Agent Plugins", 0, readPortable});
    ctx.provide<Bridge>(bridge);
}

GRAFT_PLUGIN("bridge", apply)

} // namespace
} // namespace graft
