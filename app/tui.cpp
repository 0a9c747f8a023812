#include "kernel/digest.h"
#include "loader/boot.h"
#include "loader/commandline.h"
#include "loader/language.h"
#include "tuikit/request.h"

#include <QProcess>
#include <QRegularExpression>
#include <clocale>
#include <langinfo.h>
#include <unistd.h>

using namespace graft;

namespace {

api::AcpAgentConfig agentOf(const QCommandLineParser &parser)
{
    QStringList words = QProcess::splitCommand(parser.value("agent"));
    std::map<std::string, std::string> variables;
    while (words.value(0).contains(QRegularExpression("^[A-Za-z_]\\w*="))) {
        const QString word = words.takeFirst();
        variables[word.section('=', 0, 0).toStdString()] = word.section('=', 1).toStdString();
    }
    if (words.empty())
        throw Error(Tr::tr("%1 needs a value"), "--agent");
    const Path program = words.front().toStdString();
    const bool isLocalPath = program.has_parent_path() && !parser.isSet("machine");
    api::AcpAgentConfig agent{.name = program.filename(),
                              .command = isLocalPath ? absolute(program) : program};
    std::ranges::transform(words.mid(1), std::back_inserter(agent.args), &QString::toStdString);
    if (const Path home = parser.value("agent-home").toStdString(); !home.empty())
        agent.profileDir = parser.isSet("machine") ? home : absolute(home);
    // The same command finds its sign-in and its sessions again, also with a new key.
    agent.id = "command-" + digestName(dumpJson(toJson(agent)), 8);
    agent.env = std::move(variables);
    return agent;
}

/// Leaves in the launch only what the window would take. Returns false if there is nothing more to do.
bool takeOptions(Launch &launch)
{
    QCommandLineParser parser;
    parser.addOptions({{{"h", "help"}, Tr::tr("Show this help.")},
                       {"model", Tr::tr("The model of new sessions."), "PROVIDER/ID"},
                       {"session", Tr::tr("Open this session, also if a window has it open."), "ID"},
                       {{"c", "continue"}, Tr::tr("Open the folder's latest session.")},
                       {"agent", Tr::tr("Talk to the ACP agent that this command starts."), "COMMAND"},
                       {"agent-home", Tr::tr("That agent's HOME, for its sign-in."), "DIR"},
                       {"machine", Tr::tr("Work on the machine HOST, through ssh."), "HOST"},
                       {"via", Tr::tr("Reach that machine with this command instead."), "COMMAND"}});
    QStringList words{"graft"};
    std::ranges::transform(launch.arguments, std::back_inserter(words), qs);
    if (words.value(1) == "tui")
        words.remove(1);
    const QString usage = Tr::tr("Usage: graft tui [OPTIONS] [DIR]");
    if (!parser.parse(words) || parser.positionalArguments().size() > 1)
        throw Error("%1", (parser.errorText() + '\n' + usage).trimmed());
    if (parser.isSet("help")) {
        printOut(fill("%1\n%2", usage, parser.helpText().section('\n', 1)));
        return false;
    }
    for (const auto &[one, other] : {std::pair("agent", "model"), std::pair("continue", "session")}) {
        if (parser.isSet(one) && parser.isSet(other))
            throw Error(Tr::tr("--%1 and --%2 do not go together"), one, other);
    }

    tui::Request request{parser.isSet("continue")};
    launch.arguments.clear();
    for (const char *option : {"model", "session", "machine", "via"}) {
        if (parser.isSet(option))
            launch.arguments.push_back(fill("--%1=%2", option, parser.value(option)));
    }
    if (parser.isSet("agent")) {
        const std::string provider = api::acpProviderOf(request.agent.emplace(agentOf(parser)).id);
        launch.arguments.push_back(fill("--model=%1/%2", provider, api::acpDefaultModel));
    }
    for (const QString &folder : parser.positionalArguments())
        launch.arguments.insert(launch.arguments.end(), {"--", folder.toStdString()});
    request.leaveIn(launch);
    return true;
}

} // namespace

int main(int argc, char **argv)
{
    return reportingErrors([&] {
        const auto application = makePlainApplication(argc, argv);
        useLanguage(systemLanguage());
        // A locale that is not set, as in a container, says nothing of the terminal, which speaks UTF-8.
        if (std::string_view(::nl_langinfo(CODESET)) != "UTF-8") // NOLINT(concurrency-mt-unsafe)
            std::setlocale(LC_CTYPE, "C.UTF-8");                 // NOLINT(concurrency-mt-unsafe)

        Launch launch = Launch::fromCommandLine({argv + 1, argv + argc});
        launch.surface = "tui";
        if (!takeOptions(launch))
            return 0;
        if (!::isatty(STDIN_FILENO) || !::isatty(STDOUT_FILENO)
            || qEnvironmentVariable("TERM", "dumb") == "dumb")
            throw Error(Tr::tr(
                "graft tui needs a terminal that can show a full screen; use graft run in a script or a pipe"));
        return runProfile(launch, Side::Client);
    });
}
