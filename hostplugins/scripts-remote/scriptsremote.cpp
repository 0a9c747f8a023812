#include "host/scripts.h"
#include "remote/remote.h"

namespace graft {
namespace {

void apply(Context ctx, Scripts &scripts, Remote &remote)
{
    const Condition changed;
    ctx.on<ScriptsChange>([changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchScripts>(ctx, changed, [&scripts] { return scripts.list(); });
    remote.handle<api::ReadScriptLog>(
        ctx, [&scripts](const api::ScriptRef &ref) { return scripts.log(ref.package); });
    remote.handle<api::RestartScript>(
        ctx, [&scripts](const api::ScriptRef &ref) { scripts.restart(ref.package); });
    remote.handle<api::ReadGrants>(
        ctx, [&scripts](const api::ScriptRef &ref) { return scripts.grants(ref.package); });
    remote.handle<api::SetGrants>(ctx, [&scripts](api::ScriptGrants params, Stop stop) {
        return scripts.setGrants(std::move(params.package), std::move(params.grants), std::move(stop));
    });
    remote.handle<api::TryPackage>(ctx, [&scripts](const api::TrialParams &params, Stop stop) {
        return scripts.tryPackage(params.folder, std::move(stop));
    });
    remote.handle<api::DescribeNode>(
        ctx, [&scripts](Nothing, Stop stop) { return scripts.node(std::move(stop)); });
}

} // namespace

GRAFT_PLUGIN("scripts-remote", apply)

} // namespace graft
