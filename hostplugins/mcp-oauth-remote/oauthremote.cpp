#include "api/mcpauth.h"
#include "host/mcp.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

// Lets a window sign in to MCP servers. The service for that is there only while some server speaks HTTP.
namespace graft {
namespace {

McpServerPtr serverOf(const Context &ctx, const api::McpAccount &account)
{
    for (const McpServerPtr &server : ctx.get<Mcp>().servers()) {
        if (server->name() == account.name && server->config().options.folder == account.folder
            && !server->config().url.empty() && ctx.find<McpAuth>())
            return server;
    }
    throw Error(Tr::tr("There is no server %1 to sign in to."), account.name);
}

Task<> signIn(Context ctx, api::McpAccount account, Sink<api::McpSignInPage> send, Stop stop)
{
    const McpServerPtr server = serverOf(ctx, account);
    std::vector<Task<>> steps;
    std::vector<Task<>> pages;
    const auto open = [&](const std::string &url) { pages.push_back(send({url})); };
    steps.push_back(ctx.find<McpAuth>()->signIn(server, open, stop));
    const auto failures = co_await allSettled(std::move(steps));
    co_await allSettled(std::move(pages));
    if (!failures.empty())
        std::rethrow_exception(failures.front());
}

std::vector<api::McpAccount> signedIn(const Context &ctx)
{
    std::vector<api::McpAccount> accounts;
    const McpAuth *auth = ctx.find<McpAuth>();
    for (const McpServerPtr &server : ctx.get<Mcp>().servers()) {
        if (auth && !server->config().url.empty() && auth->isSignedIn(*server))
            accounts.push_back({server->name(), server->config().options.folder});
    }
    return accounts;
}

void apply(const Context &ctx, Mcp &, Remote &remote)
{
    const Condition changed;
    ctx.on<McpChange>([changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchMcpSignIns>(ctx, changed, std::bind_front(signedIn, ctx));
    remote.serve<api::SignInToMcp>(ctx, std::bind_front(signIn, ctx));
    remote.handle<api::SignOutOfMcp>(ctx, [ctx](const api::McpAccount &account, Stop stop) {
        const McpServerPtr server = serverOf(ctx, account);
        return ctx.find<McpAuth>()->signOut(server, std::move(stop));
    });
}

GRAFT_PLUGIN("mcp-oauth-remote", apply)

} // namespace
} // namespace graft
