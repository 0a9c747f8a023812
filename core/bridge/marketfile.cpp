#include "bridge/marketfile.h"

#include "bridge/reader.h"
#include "kernel/jsonfile.h"

#include <QRegularExpression>

namespace graft {
namespace {

constexpr size_t maxMarketEntries = 20'000;

std::string checked(std::string text, const QRegularExpression &form)
{
    if (!form.match(qs(text)).hasMatch())
        throw Error(Tr::tr("its source cannot be \"%1\""), lineFrom(text));
    return text;
}

// Never a path or a file: URL, by which a marketplace could read the user's own repositories.
std::string repositoryIn(const Json &source)
{
    static const QRegularExpression remote(
        R"(\A((https?|ssh|git)://[^#\s]+|\w[\w.-]*@[\w.-]+:[^#\s]+|\w[\w.-]*/[\w.-]+)\z)");
    const std::string url = checked(textAt(source, {source.contains("repo") ? "repo" : "url"}), remote);
    const std::string commit = textAt(source, {textAt(source, {"sha"}).empty() ? "ref" : "sha"});
    const std::string folder = textAt(source, {"path"});
    return fill("%1%2#%3%4",
                url.contains("://") ? "git+"
                : url.contains('@') ? ""
                                    : "github:",
                url, commit.empty() ? "HEAD" : commit, folder.empty() ? "" : "&path:" + folder);
}

std::string sourceIn(const Json &source, const Path &base)
{
    static const QRegularExpression archive(R"(\Ahttps?://[^#\s]+\z)");
    const std::string kind = source.is_string() ? "local" : textAt(source, {"source"});
    if (kind == "local") {
        const std::string path = source.is_string() ? source.get<std::string>() : textAt(source, {"path"});
        const Path folder = (path.starts_with('.') ? Path(path) : base / path).lexically_normal();
        if (path.empty() || folder.is_absolute() || *folder.begin() == "..")
            throw Error(Tr::tr("%1 leads outside the marketplace"), lineFrom(path));
        return "./" + folder.string();
    }
    if (kind == "github" || kind == "url" || kind == "git-subdir")
        return repositoryIn(source);
    if (kind == "archive")
        return fill("%1#sha256=%2", checked(textAt(source, {"url"}), archive), textAt(source, {"sha256"}));
    if (kind == "npm" && source.contains("registry"))
        throw Error(Tr::tr("it names a registry of its own, and Graft uses only yours"));
    if (kind == "npm")
        return fill(source.contains("version") ? "npm:%1@%2" : "npm:%1", textAt(source, {"package"}),
                    textAt(source, {"version"}));
    if (kind == "command")
        throw Error(Tr::tr("a command makes it, and Graft runs nothing before you have reviewed it"));
    throw Error(Tr::tr("Graft cannot fetch from a source of the kind \"%1\""), lineFrom(kind));
}

MarketEntry entryFrom(const Json &listing, const Path &base)
{
    MarketEntry entry{
        {textAt(listing, {"name"}), textAt(listing, {"version"}), textAt(listing, {"description"})},
        {},
        listing};
    for (const char *key : {"category", "tags", "keywords"})
        std::ranges::move(textsIn(valueAt(listing, {key})), std::back_inserter(entry.info.tags));
    try {
        if (valueAt(listing, {"policy", "installation"}) == "NOT_AVAILABLE")
            throw Error(Tr::tr("its marketplace says that it is not available"));
        entry.source = sourceIn(valueAt(listing, {"source"}), base);
    } catch (const Error &error) {
        entry.info.problem = error.what();
    }
    return entry;
}

} // namespace

std::optional<MarketCatalog> readMarketFile(const Path &root, const Path &file)
{
    const Json market = PackageReader(root).readJson(file);
    if (market.is_null())
        return std::nullopt;
    if (!valueAt(market, {"plugins"}).is_array())
        throw Error(Tr::tr("%1 has no list of plugins"), file);
    if (market["plugins"].size() > maxMarketEntries)
        throw Error(Tr::tr("the marketplace lists more than %1 plugins"), maxMarketEntries);
    const Json &metadata = valueAt(market, {"metadata"});
    MarketCatalog catalog{textAt(market, {"name"}),
                          textAt(market.contains("description") ? market : metadata, {"description"})};
    for (const Json &listing : market["plugins"])
        catalog.entries.push_back(entryFrom(listing, textAt(metadata, {"pluginRoot"})));
    return catalog;
}

} // namespace graft
