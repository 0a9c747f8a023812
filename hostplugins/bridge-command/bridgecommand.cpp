#include "bridge/options.h"
#include "host/bridge.h"
#include "host/packages.h"
#include "host/plugincommands.h"
#include "host/subprocess.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

#include <unistd.h>

// The subcommands of `graft plugin` for other agents' packages and their marketplaces.
namespace graft {
namespace {

using Words = std::vector<std::string>;
using Parser = const QCommandLineParser *;

void printMarket(const api::Marketplace &market)
{
    const int count = int(market.plugins.size());
    printOut(fill("%1  %2  %3\n", market.name,
                  market.problem.empty() ? Tr::tr("%n plugins", nullptr, count) : qs(market.problem),
                  market.source));
}

Task<int> changeMarkets(Marketplaces *markets, Words words, Parser, Stop stop)
{
    const std::string &verb = words.front();
    const bool isNamed = words.size() == 2;
    if (verb == "add" && isNamed) {
        printMarket(co_await markets->add(words.back(), stop));
    } else if (verb == "remove" && isNamed) {
        co_await markets->remove(words.back(), stop);
    } else if (verb == "update" && isNamed) {
        printMarket(co_await markets->refresh(words.back(), stop));
    } else if (verb == "update") {
        for (const api::Marketplace &market : co_await markets->list(stop))
            printMarket(co_await markets->refresh(market.name, stop));
    } else if (verb == "list" && !isNamed) {
        std::ranges::for_each(co_await markets->list(stop), printMarket);
    } else {
        throw Error(Tr::tr("after marketplace comes add SOURCE, list, update [NAME] or remove NAME"));
    }
    co_return 0;
}

Task<int> search(Marketplaces *markets, Words words, Parser, Stop stop)
{
    for (const api::Marketplace &market : co_await markets->list(stop)) {
        for (const api::MarketPlugin &plugin : market.plugins) {
            if (api::matches(plugin, market.name, qs(join(words, " "))))
                printOut(fill("%1@%2  %3\n", plugin.name, market.name,
                              plugin.problem.empty()
                                  ? plugin.description
                                  : fill(Tr::tr("It cannot be installed: %1"), plugin.problem)));
        }
    }
    co_return 0;
}

Task<api::PackageInfo> foreignPackage(Context ctx, std::string name)
{
    for (const api::PackageInfo &package : (co_await ctx.get<Packages>().list()).packages) {
        if (package.review.name == name && package.review.foreign)
            co_return auto(package);
    }
    throw Error(Tr::tr("this profile has no package of another agent named %1"), name);
}

Task<int> listParts(Context ctx, Words words, Parser, Stop)
{
    const api::PackageInfo package = co_await foreignPackage(ctx, words.front());
    const api::ForeignContents contents = package.review.foreign.value_or(api::ForeignContents());
    for (const api::PackagePart &part : contents.parts) {
        const bool isOn = package.isEnabled && std::ranges::count(package.disabledParts, part.row) == 0;
        printOut(
            fill("%1  %2  %3\n", part.row, isOn ? Tr::tr("enabled") : Tr::tr("disabled"), part.description));
    }
    for (const api::ReviewSection &section : api::describe(contents.leftOut))
        printOut(fill("\n%1\n  %2\n", section.title, join(section.lines, "\n  ")));
    co_return 0;
}

Task<int> setOption(Context ctx, Words words, Parser, Stop stop)
{
    const auto options =
        (co_await foreignPackage(ctx, words[0])).review.foreign.value_or(api::ForeignContents()).options;
    if (std::ranges::count(options, words[1], &api::PackageOption::key) == 0)
        throw Error(Tr::tr("%1 has no option named %2"), words[0], words[1]);
    std::string value = words.size() > 2 ? words[2] : "";
    const auto take = [&](std::string_view line) {
        value = trimmed(line);
        return false;
    };
    if (words.size() == 2)
        co_await readPipe(STDIN_FILENO, take, stop);
    co_await saveOption(ctx, words[0], options, words[1], value.empty() ? Json() : Json(value), stop);
    co_return 0;
}

void apply(Context ctx, PluginCommands &commands, Marketplaces &markets, Packages &, Settings &)
{
    commands.add(ctx, "marketplace",
                 {Tr::tr("add SOURCE | list | update [NAME] | remove NAME"),
                  {},
                  1,
                  2,
                  std::bind_front(changeMarkets, &markets)});
    commands.add(ctx, "search", {Tr::tr("[WORD…]"), {}, 0, SIZE_MAX, std::bind_front(search, &markets)});
    commands.add(ctx, "parts", {Tr::tr("NAME"), {}, 1, 1, std::bind_front(listParts, ctx)});
    commands.add(ctx, "set", {Tr::tr("NAME OPTION [VALUE]"), {}, 2, 3, std::bind_front(setOption, ctx)});
}

GRAFT_PLUGIN("bridge-command", apply)

} // namespace
} // namespace graft
