#include "host/sandboxpolicy.h"
#include "host/sessionarchive.h"
#include "host/sessionstore.h"
#include "kernel/plugin.h"
#include "served.h"

// What `graft mcp-server` offers: Graft's sessions, under the profile's permissions.
namespace graft {
namespace {

void apply(const Context &ctx, McpEndpoint &, McpFolders &folders, Agents &, Sessions &sessions,
           SessionStore &, SessionArchive &, SandboxPolicy &)
{
    const auto &served = ctx.make<Served>(folders, sessions);
    offerConversations(ctx, served);
    offerHistory(ctx, served);
}

GRAFT_PLUGIN("mcp-endpoint-sessions", apply)

} // namespace
} // namespace graft
