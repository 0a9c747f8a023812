#include "host/profiles.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

// graft profile: looks after profiles from a terminal.
namespace graft {
namespace {

QString usage()
{
    return Tr::tr("Usage: graft profile list\n"
                  "       graft profile create | use | remove NAME\n"
                  "       graft profile copy | rename NAME NEW-NAME");
}

Task<int> run(Profiles *profiles, QStringList words, Stop)
{
    const auto is = [&](const char *verb, qsizetype names) {
        return words.value(0) == verb && words.size() == names + 1;
    };
    const std::string name = words.value(1).toStdString();
    const api::ProfilePair pair{name, words.value(2).toStdString()};
    if (is("list", 0)) {
        const api::ProfileList list = profiles->list();
        for (const std::string &one : list.names)
            printOut(fill(one == list.usual ? "* %1\n" : "  %1\n", one));
    } else if (is("create", 1)) {
        co_await profiles->create({name});
    } else if (is("use", 1)) {
        co_await profiles->use({name});
    } else if (is("remove", 1)) {
        co_await profiles->remove({name});
    } else if (is("copy", 2)) {
        co_await profiles->copy(pair);
    } else if (is("rename", 2)) {
        co_await profiles->rename(pair);
    } else {
        printError(fill("%1\n", usage()));
        co_return usageExitCode;
    }
    co_return 0;
}

void apply(const Context &ctx, Profiles &profiles)
{
    QCommandLineParser parser;
    if (parseArguments(ctx, parser, usage()))
        runCommand(ctx, std::bind_front(run, &profiles, parser.positionalArguments()));
}

GRAFT_PLUGIN("profile-command", apply)

} // namespace
} // namespace graft
