#include "host/plugincommands.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

// graft plugin: runs one of the subcommands that other rows have added.
namespace graft {
namespace {

QString usageOf(const std::vector<PluginCommands::EntryPtr> &subcommands)
{
    QString usage = Tr::tr("Usage:");
    for (const auto &entry : subcommands)
        usage += qs(fill("\n  graft plugin %1 %2", entry->name, entry->value.synopsis));
    return usage;
}

Task<int> runSubcommand(Context ctx, const PluginCommands *commands, Stop stop)
{
    const std::vector<std::string> &arguments = ctx.get<Launch>().arguments;
    const auto name =
        std::ranges::find_if(arguments, [](const std::string &word) { return !word.starts_with('-'); });
    const auto entry = name == arguments.end() ? nullptr : commands->find(*name);
    const QString usage = usageOf(entry ? std::vector{entry} : commands->list());
    QCommandLineParser parser;
    if (entry)
        parser.addOptions(entry->value.options);
    if (!parseArguments(ctx, parser, usage))
        co_return usageExitCode;

    std::vector<std::string> words;
    std::ranges::transform(parser.positionalArguments().mid(1), std::back_inserter(words),
                           &QString::toStdString);
    if (!entry || words.size() < entry->value.leastWords || words.size() > entry->value.mostWords) {
        printError(fill("%1\n", usage));
        co_return usageExitCode;
    }
    const Work work(entry->owner, entry->name, stop);
    co_return co_await entry->value.run(std::move(words), &parser, work.stop());
}

void apply(Context ctx)
{
    auto &commands = ctx.make<PluginCommands>();
    ctx.provide<PluginCommands>(commands);
    runCommand(ctx, std::bind_front(runSubcommand, ctx, &commands));
}

GRAFT_PLUGIN("plugin-command", apply)

} // namespace
} // namespace graft
