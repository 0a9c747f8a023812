#include "kernel/installation.h"
#include "loader/boot.h"
#include "loader/language.h"
#include "loader/mount.h"

#include <iostream>
#include <unistd.h>

using namespace graft;

namespace {

int printUsage()
{
    std::cout << fill(
        Tr::tr("Usage:\n"
               "  graft [--model PROVIDER/ID] [DIR]   open the window\n"
               "  graft --machine HOST [DIR]          open it on a folder of another machine\n"
               "  graft tui [OPTIONS] [DIR]           work in this terminal\n"
               "  graft run [OPTIONS] PROMPT          run one turn with no window\n"
               "  graft session COMMAND               list, search, export, fork or remove sessions\n"
               "  graft plugin COMMAND                add, update, remove or write plugins\n"
               "  graft profile COMMAND               list, create, copy or choose profiles\n"
               "  graft mcp COMMAND                   list MCP servers, and sign in to them\n"
               "  graft mcp-server [OPTIONS]          let another agent use Graft over MCP\n"
               "  graft agent list                    list the external agents\n"
               "  graft acp [--model PROVIDER/ID]     be the agent of an editor, such as Zed\n"
               "  graft doctor                        say which sandbox is in force\n"
               "  graft host [--stdio]                serve windows; a window starts it by itself\n"
               "  graft --dump-config                 print both plugin trees\n"
               "  graft --version\n"
               "\n"
               "--profile NAME, --patch FILE and --safe-mode (shipped plugins only) go with any of them.\n"
               "graft COMMAND --help says more.\n"));
    return 0;
}

int dumpConfig(const Launch &launch)
{
    const Profile profile = readProfile(launch);
    std::ranges::for_each(profile.errors, logWarning);
    std::ranges::for_each(profile.composition.warnings, logWarning);
    std::cout << "host:\n"
              << describeRows(profile.rowsOf(Side::Host), 2) << "client:\n"
              << describeRows(profile.rowsOf(Side::Client), 2);
    validateChanges({}, profile.rowsOf(Side::Host));
    return profile.errors.empty() ? 0 : 1;
}

[[noreturn]] void become(std::string program, char **argv)
{
    argv[0] = program.data();
    ::execv(program.c_str(), argv);
    throw systemError(fill(Tr::tr("cannot start %1"), program));
}

} // namespace

int main(int argc, char **argv)
{
    return reportingErrors([&] {
        const auto application = makePlainApplication(argc, argv);
        useLanguage(systemLanguage());

        Launch launch = Launch::fromCommandLine({argv + 1, argv + argc});
        std::vector<std::string> &words = launch.arguments;
        const bool hasCommand = !words.empty() && isSurface(words.front());
        if (hasCommand) {
            launch.surface = words.front();
            words.erase(words.begin());
        }
        const std::string first = words.empty() ? "" : words.front();
        if (first == "--dump-config")
            return dumpConfig(launch);
        // The window and the host have no help of their own.
        if (launch.surface == "host"
            && std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0)
            return printUsage();
        if (hasCommand && launch.surface == "host" && std::ranges::count(words, "--stdio") > 0)
            become(privateFile("graft-stdio"), argv);
        if (hasCommand && launch.surface == "tui")
            become(fill("%1/graft-tui", QCoreApplication::applicationDirPath()), argv);
        if (hasCommand)
            return runProfile(launch, Side::Host);
        if (first != "--version")
            become(fill("%1/graft-desktop", QCoreApplication::applicationDirPath()), argv);
        std::cout << "Graft " GRAFT_VERSION "\n";
        return 0;
    });
}
