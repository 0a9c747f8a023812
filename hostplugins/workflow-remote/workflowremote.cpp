#include "code/workflowfile.h"
#include "host/paths.h"
#include "kernel/plugin.h"
#include "kernel/savefile.h"
#include "loader/launch.h"
#include "remote/remote.h"

// Saves a workflow from its card.
namespace graft {
namespace {

bool saveIn(const Path &folder, const api::SaveWorkflowParams &params)
{
    checkWorkflowName(params.workflow.name);
    const std::string text = fileTextOf(params.workflow);
    if (text.size() > maxWorkflowBytes)
        throw Error(Tr::tr("it is larger than %1 MiB"), maxWorkflowBytes >> 20);
    const Path file = folder / (params.workflow.name + ".js");
    if (!params.mayReplace && statusOf(file) && readStart(file, maxWorkflowBytes + 1) != text)
        return false;
    makeResolvedFolder(resolvePath(folder));
    saveFile(file, text);
    return true;
}

void apply(Context ctx, Remote &remote, Launch &launch)
{
    remote.handle<api::SaveWorkflow>(
        ctx, [folder = workflowFolder(launch.home)](const api::SaveWorkflowParams &params, const Stop &) {
            return offThread([folder, params] { return saveIn(folder, params); });
        });
}

GRAFT_PLUGIN("workflow-remote", apply)

} // namespace
} // namespace graft
