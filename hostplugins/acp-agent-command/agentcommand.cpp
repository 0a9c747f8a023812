#include "host/acpagents.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

// graft agent: the external agents, with the models that they last offered. It starts none.
namespace graft {
namespace {

Task<int> list(AcpInstances *instances, AcpAgents *agents, Stop stop)
{
    for (const api::AcpAgentConfig &config : instances->list()) {
        const api::AcpDiscovery found =
            (co_await agents->discovered(config.id, stop)).value_or(api::AcpDiscovery());
        std::vector<std::string> models;
        for (const api::AcpModel &model : found.models) {
            if (std::ranges::count(config.hiddenModels, model.id) == 0)
                models.push_back(model.id);
        }
        printOut(fill("%1  %2  %3\n", config.id,
                      config.enabled ? config.name : fill(Tr::tr("%1 (off)"), config.name),
                      found.models.empty() ? fill(Tr::tr("no models known yet")) : join(models, ", ")));
    }
    co_return 0;
}

void apply(const Context &ctx, AcpInstances &instances, AcpAgents &agents)
{
    const QString usage = Tr::tr("Usage: graft agent list");
    QCommandLineParser parser;
    if (!parseArguments(ctx, parser, usage))
        return;
    if (parser.positionalArguments() == QStringList{"list"})
        return runCommand(ctx, std::bind_front(list, &instances, &agents));
    printError(fill("%1\n", usage));
    ctx.emit<AppExit>(usageExitCode);
}

GRAFT_PLUGIN("acp-agent-command", apply)

} // namespace
} // namespace graft
