#include "api/mcpauth.h"
#include "api/mcpreturn.h"
#include "host/http.h"
#include "host/mcp.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

#include <QUrlQuery>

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

/// Where the sign-ins that are under way expect the browser back.
using ReturnAddresses = std::multiset<QUrl>;

Task<> signIn(Context ctx, ReturnAddresses *expected, api::McpAccount account, Sink<api::McpSignInPage> send,
              Stop stop)
{
    const McpServerPtr server = serverOf(ctx, account);
    std::vector<Task<>> steps;
    std::vector<Task<>> pages;
    std::vector<ReturnAddresses::iterator> own;
    const auto forget =
        qScopeGuard([&] { std::ranges::for_each(own, [&](auto one) { expected->erase(one); }); });
    const auto open = [&](const std::string &url) {
        own.push_back(
            expected->emplace(QUrlQuery(QUrl(qs(url))).queryItemValue("redirect_uri", QUrl::FullyDecoded)));
        pages.push_back(send({url}));
    };
    steps.push_back(ctx.find<McpAuth>()->signIn(server, open, stop));
    const auto failures = co_await allSettled(std::move(steps));
    co_await allSettled(std::move(pages));
    if (!failures.empty())
        std::rethrow_exception(failures.front());
}

Task<> returnFromSignIn(Http *http, const ReturnAddresses *expected, std::string address, Stop stop)
{
    const QUrl url(qs(address));
    if (url.host() != "127.0.0.1"
        || !expected->contains(url.adjusted(QUrl::RemoveQuery | QUrl::RemoveFragment))
        || !(co_await http->send({url.toEncoded().toStdString()}, stop))->isSuccess())
        throw Error(Tr::tr("This is not the sign-in that Graft is waiting for."));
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

void apply(const Context &ctx, Mcp &, Http &http, Remote &remote)
{
    const Condition changed;
    ctx.on<McpChange>([changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchMcpSignIns>(ctx, changed, std::bind_front(signedIn, ctx));
    auto *expected = &ctx.make<ReturnAddresses>();
    remote.serve<api::SignInToMcp>(ctx, std::bind_front(signIn, ctx, expected));
    remote.handle<api::ReturnFromSignIn>(ctx, std::bind_front(returnFromSignIn, &http, expected));
    remote.handle<api::SignOutOfMcp>(ctx, [ctx](const api::McpAccount &account, Stop stop) {
        const McpServerPtr server = serverOf(ctx, account);
        return ctx.find<McpAuth>()->signOut(server, std::move(stop));
    });
}

GRAFT_PLUGIN("mcp-oauth-remote", apply)

} // namespace
} // namespace graft
