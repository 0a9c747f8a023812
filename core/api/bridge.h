#pragma once

#include "remote/declare.h"

// Packages that were written for another agent, and the marketplaces that list them.
namespace graft::api {

/// One capability of such a package, which is one row.
struct PackagePart
{
    enum class Kind { Skill, Command, Agent, McpServer, Hooks };

    bool operator==(const PackagePart &) const = default;

    Kind kind = Kind::Skill;
    std::string name;
    /// One line.
    std::string description;
    /// The command lines that it runs, and the addresses that it calls.
    std::vector<std::string> programs;
    std::vector<std::string> addresses;
    /// PACKAGE/KIND/NAME, which EnablePackage also takes. The bridge fills it in.
    std::string row;
};

/// Something of a package that Graft does not carry over.
struct LeftOut
{
    bool operator==(const LeftOut &) const = default;

    std::string what;
    std::string reason;
};

/// A value that a package wants from the user, which its parts name as ${user_config.KEY}.
struct PackageOption
{
    std::string key;
    std::string title;
    std::string description;
    /// Nothing if the user must give one.
    std::optional<std::string> fallback;
    bool isSecret = false;
};

/// The section of the settings that holds the values.
inline std::string optionsSectionOf(const std::string &package)
{
    return "plugin:" + package;
}

struct ForeignContents
{
    /// The title of its format, such as "Claude Code".
    std::string format;
    std::vector<PackagePart> parts;
    std::vector<LeftOut> leftOut;
    std::vector<PackageOption> options;
};

struct MarketPlugin
{
    std::string name;
    std::string version;
    std::string description;
    /// Its category and keywords.
    std::vector<std::string> tags;
    /// Why it cannot be installed; empty if it can, as NAME@MARKET.
    std::string problem;
};

/// Whether each word of a search is in its NAME@MARKET, description or tags.
inline bool matches(const MarketPlugin &plugin, const std::string &market, const QString &search)
{
    const QString text =
        qs(fill("%1@%2 %3 %4", plugin.name, market, plugin.description, join(plugin.tags, " ")));
    return std::ranges::all_of(search.split(' ', Qt::SkipEmptyParts),
                               [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
}

struct Marketplace
{
    std::string name;
    std::string description;
    /// Where it is fetched from.
    std::string source;
    std::vector<MarketPlugin> plugins;
    /// Why it cannot be read; empty if it can.
    std::string problem;
};

struct MarketplaceRef
{
    /// For AddMarketplace, its source.
    std::string name;
};
using ListMarketplaces = Method<"marketplaces/list", Nothing, std::vector<Marketplace>>;
using AddMarketplace = Method<"marketplaces/add", MarketplaceRef, Marketplace>;
using RefreshMarketplace = Method<"marketplaces/refresh", MarketplaceRef, Marketplace>;
using RemoveMarketplace = Method<"marketplaces/remove", MarketplaceRef>;

} // namespace graft::api
