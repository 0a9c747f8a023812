#include "host/llm.h"
#include "host/trust.h"
#include "kernel/plugin.h"
#include "remote/remote.h"
#include "repository.h"

// The host's half of the Git tab.
namespace graft::git {
namespace {

void apply(Context ctx, Subprocess &, Sandbox &, SandboxPolicy &, Trust &, Llm &, Remote &remote)
{
    serveWatch(ctx, remote);
    serveStatus(ctx, remote);
    serveHistory(ctx, remote);
    serveChanging(ctx, remote);
    serveSuggestions(ctx, remote);
}

GRAFT_PLUGIN("git-status", apply)

} // namespace
} // namespace graft::git
