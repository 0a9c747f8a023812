#include "host/discovery.h"
#include "host/plugincommands.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

#include <set>

// graft plugin discover and graft plugin import.
namespace graft {
namespace {

using Words = std::vector<std::string>;
using Parser = const QCommandLineParser *;
using State = api::Finding::State;

Task<int> listFindings(Discovery *discovery, Words, Parser parser, Stop stop)
{
    const bool isJson = parser->isSet("json");
    const std::vector<api::FoundHome> homes = co_await discovery->list(stop);
    for (const api::FoundHome &home : homes) {
        if (!isJson)
            printOut(fill("%1\n", home.title));
        for (const api::Finding &finding : home.findings) {
            const std::string &detail = finding.note.empty() ? finding.description : finding.note;
            printOut(isJson ? dumpJson(toJson(finding)) + "\n"
                            : fill("  %1  %2  %3\n", qs(finding.id).leftJustified(40),
                                   api::describe(finding.state).leftJustified(16), detail));
        }
        std::ranges::for_each(home.problems, logWarning);
    }
    if (!isJson)
        printError(fill(
            "%1\n",
            homes.empty()
                ? Tr::tr("Nothing of other agents was found.")
                : Tr::tr(
                      "To copy some of it, run graft plugin import with an id, the start of one such as claude/skill, or --all.")));
    co_return 0;
}

// A finding with a note is taken only by its whole id.
std::vector<api::Finding> chosenOf(const std::vector<api::FoundHome> &homes, const Words &words, bool isAll)
{
    std::vector<api::Finding> chosen;
    std::set<std::string> unused(words.begin(), words.end());
    for (const api::FoundHome &home : homes) {
        for (const api::Finding &finding : home.findings) {
            bool isChosen = isAll && finding.isSuggested();
            for (const std::string &word : words) {
                const bool isBelow = finding.id.starts_with(word.ends_with('/') ? word : word + '/');
                if (isBelow || finding.id == word)
                    unused.erase(word);
                isChosen |= finding.id == word || (isBelow && finding.isSuggested());
            }
            if (isChosen)
                chosen.push_back(finding);
        }
    }
    if (!unused.empty())
        throw Error(Tr::tr("%1 was not found. To see what there is, run: graft plugin discover"),
                    *unused.begin());
    return chosen;
}

// As `graft plugin add` does it, with its review and its question.
Task<> install(const PluginCommands *commands, std::string source, bool isAgreed, Stop stop)
{
    const auto add = commands->find("add");
    if (!add)
        throw Error(Tr::tr("installing needs the plugin packages-command"));
    QCommandLineParser parser;
    parser.addOptions(add->value.options);
    parser.parse(isAgreed ? QStringList{"graft", "--yes"} : QStringList{"graft"});
    const Work work(add->owner, "add", stop);
    co_await add->value.run({std::move(source)}, &parser, work.stop());
}

Task<int> importFindings(Discovery *discovery, const PluginCommands *commands, Words words, Parser parser,
                         Stop stop)
{
    if (words.empty() && !parser->isSet("all"))
        throw Error(
            Tr::tr("say what to import, or give --all. To see what there is, run: graft plugin discover"));
    const std::vector<api::Finding> chosen =
        chosenOf(co_await discovery->list(stop), words, parser->isSet("all"));
    int code = 0;
    for (const api::Finding &finding : chosen) {
        try {
            // Two agents may have the same thing, so what was new may no longer be.
            const api::Finding now = co_await discovery->find(finding.id, stop);
            const bool isSkipped =
                now.state == State::Imported || (now.state == State::Taken && finding.state == State::New);
            if (now.state == State::New && !now.source.empty())
                co_await install(commands, now.source, parser->isSet("yes"), stop);
            else if (!isSkipped)
                co_await discovery->import(now.id, stop);
            printOut(fill("%1  %2\n", now.id, api::describe(isSkipped ? now.state : State::Imported)));
        } catch (const std::runtime_error &error) {
            logWarning(withoutControls(fill("%1: %2", finding.id, error.what())));
            code = 1;
        }
    }
    if (chosen.empty())
        printError(fill("%1\n", Tr::tr("There is nothing new to import.")));
    co_return code;
}

void apply(Context ctx, PluginCommands &commands, Discovery &discovery)
{
    const QCommandLineOption json("json", Tr::tr("Print one JSON value a line."));
    const QCommandLineOption all("all", Tr::tr("Import all that is new and has no note."));
    const QCommandLineOption yes({"y", "yes"},
                                 Tr::tr("Agree to what the package brings without being asked."));
    commands.add(ctx, "discover", {"[--json]", {json}, 0, 0, std::bind_front(listFindings, &discovery)});
    commands.add(ctx, "import",
                 {Tr::tr("ID… | --all [--yes]"),
                  {all, yes},
                  0,
                  SIZE_MAX,
                  std::bind_front(importFindings, &discovery, &commands)});
}

GRAFT_PLUGIN("discover-command", apply)

} // namespace
} // namespace graft
