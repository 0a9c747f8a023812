#include "host/packages.h"
#include "host/plugincommands.h"
#include "host/scripts.h"
#include "host/subprocess.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"
#include "loader/manifest.h"
#include "remote/greeting.h"
#include "remote/socket.h"

#include <unistd.h>

// The subcommands of `graft plugin` that look after packages.
namespace graft {
namespace {

using Words = std::vector<std::string>;
using Parser = const QCommandLineParser *;

std::string textOf(const api::InstallProgress &question)
{
    const api::PackageReview review = question.review.value_or(api::PackageReview());
    std::string text = fill("\n%1 %2\n", review.name, review.version);
    if (!review.description.empty())
        text += review.description + "\n";
    if (question.replaces && !question.replaces->empty())
        text += fill(Tr::tr("It replaces version %1."), *question.replaces) + "\n";
    for (const api::ReviewSection &section : api::describeQuestion(question))
        text +=
            fill("\n%1%2\n  %3\n", section.isWarning ? "! " : "", section.title, join(section.lines, "\n  "));
    return text + "\n";
}

Task<> converse(bool isAgreed, api::InstallProgress progress, Stop stop)
{
    if (progress.step > api::InstallStep::Asking)
        co_return printOut(fill("%1\n", api::describe(progress)));
    if (progress.step != api::InstallStep::Asking)
        co_return printError(fill("%1\n", api::describe(progress)));
    printError(textOf(progress));
    if (isAgreed)
        co_return;
    if (!::isatty(STDIN_FILENO))
        throw Error(Tr::tr("nothing was installed. With no terminal to ask in, add --yes to agree."));
    printError(fill(Tr::tr("Install it? [y/N] ")));
    QString answer;
    const auto take = [&](std::string_view line) {
        answer = qs(trimmed(line)).toLower();
        return false;
    };
    co_await readPipe(STDIN_FILENO, take, stop);
    if (answer != "y" && answer != "yes")
        throw Error(Tr::tr("nothing was installed"));
}

Task<std::string> logInHost(Descriptor socket, std::string package, Stop stop)
{
    co_return fromJson<std::string>(co_await callOnce(
        std::move(socket), std::string(api::ReadScriptLog::method), toJson(api::ScriptRef{package}), stop));
}

class PackagesCommand
{
public:
    PackagesCommand(Context ctx, Packages &packages, Scripts &scripts)
        : m_ctx(std::move(ctx))
        , m_packages(packages)
        , m_scripts(scripts)
    {}

    Task<int> add(Words words, Parser parser, Stop stop)
    {
        co_await m_packages.install({words.front(), parser->isSet("link")},
                                    std::bind_front(converse, parser->isSet("yes")), stop);
        co_return 0;
    }

    Task<int> update(Words names, Parser parser, Stop stop)
    {
        if (names.empty()) {
            for (const api::PackageInfo &package : co_await installed()) {
                if (!package.review.source.empty() && !package.review.isLinked)
                    names.push_back(package.review.name);
            }
        }
        int code = 0;
        for (const std::string &name : names) {
            try {
                co_await m_packages.install({.source = name, .isUpdate = true},
                                            std::bind_front(converse, parser->isSet("yes")), stop);
            } catch (const std::runtime_error &error) {
                logWarning(withoutControls(fill("%1: %2", name, error.what())));
                code = 1;
            }
        }
        co_return code;
    }

    Task<int> rollBack(Words words, Parser, Stop stop)
    {
        co_await m_packages.rollBack(words.front(), stop);
        co_return 0;
    }

    Task<int> remove(Words words, Parser, Stop stop)
    {
        co_await m_packages.remove(words.front(), stop);
        co_return 0;
    }

    Task<int> setEnabled(bool isEnabled, Words words, Parser, Stop stop)
    {
        co_await m_packages.setEnabled(words.front(), isEnabled, stop);
        co_return 0;
    }

    Task<int> list(Words, Parser parser, Stop)
    {
        for (api::PackageInfo &package : co_await installed()) {
            api::PackageReview &review = package.review;
            review.grants = m_scripts.grants(review.name);
            Json json = toJson(package);
            json.update(toJson(review));
            json.erase("review");
            const QString state = !package.isEnabled        ? Tr::tr("disabled")
                                  : package.problem.empty() ? Tr::tr("enabled")
                                                            : Tr::tr("broken");
            printOut(parser->isSet("json")
                         ? dumpJson(json) + "\n"
                         : fill("%1  %2  %3  %4\n", review.name, review.version, state, review.source));
            if (!package.problem.empty())
                logWarning(withoutControls(fill("%1: %2", review.name, package.problem)));
        }
        co_return 0;
    }

    /// With only a name, this prints the grants and changes none.
    Task<int> changeGrants(bool isGiving, Words words, Parser, Stop stop)
    {
        const std::string package = co_await ownerNamed(words.front());
        api::Grants grants = m_scripts.grants(package);
        for (const std::string &word : std::span(words).subspan(1))
            grants = isGiving ? api::withGrant(grants, word) : api::withoutGrant(grants, word);
        if (words.size() > 1)
            co_await m_scripts.setGrants(package, grants, stop);
        for (const api::GrantItem &item : api::itemsOf(grants))
            printOut(item.word + "\n");
        co_return 0;
    }

    Task<int> log(Words words, Parser, Stop stop)
    {
        const std::string package = co_await ownerNamed(words.front());
        const Launch &launch = m_ctx.get<Launch>();
        if (Descriptor host = connectToSocket(hostSocketPath(launch.home, launch.layerArguments()))) {
            printOut(co_await logInHost(std::move(host), package, stop));
            co_return 0;
        }
        if (package.starts_with('/'))
            throw Error(Tr::tr("only a running Graft has the log of %1"), package);
        logWarning(
            fill(Tr::tr("Graft is not running, so this is the log of a trial start, with no grants.")));
        const api::TrialReport trial =
            co_await m_scripts.tryPackage(packageEntry(launch.profileFolder(), package), stop);
        printOut(trial.log);
        if (!trial.problem.empty())
            throw Error("%1", trial.problem);
        co_return 0;
    }

private:
    Task<std::vector<api::PackageInfo>> installed()
    {
        api::PackageList list = co_await m_packages.list();
        if (!list.problem.empty())
            throw Error("%1", list.problem);
        co_return std::move(list.packages);
    }

    // A script that a patch names by path goes by that path.
    Task<std::string> ownerNamed(std::string name)
    {
        for (const api::PackageInfo &package : co_await installed()) {
            if (package.review.name == name)
                co_return name;
        }
        if ((!name.starts_with('/') && !name.starts_with('.')) || !exists(Path(name)))
            throw Error(Tr::tr("there is no package named %1 in this profile"), name);
        co_return absolute(Path(name)).lexically_normal().string();
    }

    Context m_ctx;
    Packages &m_packages;
    Scripts &m_scripts;
};

void apply(Context ctx, PluginCommands &commands, Packages &packages, Scripts &scripts)
{
    using Command = PackagesCommand;
    auto *command = &ctx.make<Command>(ctx, packages, scripts);
    const auto run = [command](auto method, auto... values) {
        return std::bind_front(method, command, values...);
    };
    const QCommandLineOption yes({"y", "yes"},
                                 Tr::tr("Agree to what the package brings without being asked."));
    const QCommandLineOption link("link",
                                  Tr::tr("Use the folder where it is, and reload it when it changes."));
    const QCommandLineOption json("json", Tr::tr("Print one JSON value a line."));
    const QString name = Tr::tr("NAME");
    const QString grants = Tr::tr("NAME GRANT…");
    commands.add(ctx, "add", {Tr::tr("SOURCE [--yes] [--link]"), {yes, link}, 1, 1, run(&Command::add)});
    commands.add(ctx, "update", {Tr::tr("[NAME…] [--yes]"), {yes}, 0, SIZE_MAX, run(&Command::update)});
    commands.add(ctx, "rollback", {name, {}, 1, 1, run(&Command::rollBack)});
    commands.add(ctx, "remove", {name, {}, 1, 1, run(&Command::remove)});
    commands.add(ctx, "list", {"[--json]", {json}, 0, 0, run(&Command::list)});
    commands.add(ctx, "enable", {name, {}, 1, 1, run(&Command::setEnabled, true)});
    commands.add(ctx, "disable", {name, {}, 1, 1, run(&Command::setEnabled, false)});
    commands.add(ctx, "grants", {name, {}, 1, 1, run(&Command::changeGrants, true)});
    commands.add(ctx, "allow", {grants, {}, 2, SIZE_MAX, run(&Command::changeGrants, true)});
    commands.add(ctx, "revoke", {grants, {}, 2, SIZE_MAX, run(&Command::changeGrants, false)});
    commands.add(ctx, "log", {name, {}, 1, 1, run(&Command::log)});
}

GRAFT_PLUGIN("packages-command", apply)

} // namespace
} // namespace graft
