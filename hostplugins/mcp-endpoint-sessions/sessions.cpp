#include "host/sandboxpolicy.h"
#include "host/sessionarchive.h"
#include "host/sessionstore.h"
#include "kernel/plugin.h"
#include "served.h"

// What `graft mcp-server` offers: Graft's sessions, under the profile's permissions.
namespace graft {
namespace {

struct Config
{
    /// Whether the caller may approve. Nothing tells a person's answer from one that its program made up.
    bool approvals = false;
};

void apply(const Context &ctx, Config config, McpEndpoint &, McpFolders &folders, Agents &,
           Sessions &sessions, SessionStore &, SessionArchive &, SandboxPolicy &)
{
    const auto &served = ctx.make<Served>(folders, sessions);
    offerConversations(ctx, served, config.approvals);
    offerHistory(ctx, served);
}

GRAFT_PLUGIN("mcp-endpoint-sessions", apply)

} // namespace
} // namespace graft
