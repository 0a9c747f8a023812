#include "host/acpagents.h"
#include "host/acpserver.h"
#include "host/providers.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"
#include "loader/takenstdio.h"

// graft acp: connects the editor that started this process.
namespace graft {
namespace {

Task<int> serveEditor(Context ctx, std::optional<api::ModelSelection> model, Stop stop)
{
    auto *agents = ctx.find<AcpInstances>();
    if (const auto instance = model.and_then(api::acpInstanceOf); instance && agents) {
        if (!std::ranges::count(agents->list(), *instance, &api::AcpAgentConfig::id))
            throw Error(Tr::tr("There is no agent \"%1\". Add it in Settings → Agents."), *instance);
    } else if (model) {
        ctx.get<Providers>().route(*model);
    }
    if (::isatty(STDIN_FILENO) != 0)
        printError(fill(Tr::tr("This command is for an editor to start. It now waits for ACP messages.\n")));
    const TakenStdio stdio;
    co_await ctx.get<AcpServer>().serve(stdio.input.copy(), stdio.output.copy(), model, stop);
    co_return 0;
}

void apply(const Context &ctx, AcpServer &, Providers &)
{
    QCommandLineParser parser;
    parser.setApplicationDescription(Tr::tr(
        "Makes Graft the agent of an editor, over the Agent Client Protocol on standard input and output."));
    parser.addOption({"model", Tr::tr("The model of new sessions, in place of the default."), "PROVIDER/ID"});
    if (!parseArguments(ctx, parser, Tr::tr("Usage: graft acp [--model PROVIDER/ID]")))
        return;
    try {
        if (!parser.positionalArguments().empty())
            throw Error(Tr::tr("\"%1\" is not an option of graft acp"), parser.positionalArguments().first());
        std::optional<api::ModelSelection> model;
        if (parser.isSet("model"))
            model = api::parseModel(parser.value("model").toStdString());
        runCommand(ctx, std::bind_front(serveEditor, ctx, model));
    } catch (const Error &error) {
        logWarning(error.what());
        ctx.emit<AppExit>(usageExitCode);
    }
}

GRAFT_PLUGIN("acp-stdio", apply)

} // namespace
} // namespace graft
