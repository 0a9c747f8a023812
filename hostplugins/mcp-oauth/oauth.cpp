#include "flows.h"
#include "host/mcp.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

#include <QDateTime>

// OAuth for MCP servers.
namespace graft::oauth {
namespace {

class Authorizer final : public McpAuth
{
public:
    Authorizer(Context ctx, Http &http, Credentials &credentials, JsonFile &file)
        : m_ctx(std::move(ctx))
        , m_http(http)
        , m_credentials(credentials)
        , m_file(file)
    {}

    Task<std::string> token(McpServerPtr server, Stop stop) override
    {
        const Work work(m_ctx, "MCP token", stop);
        const Account account = accountOf(*server);
        std::string current = co_await account.accessToken(work.stop());
        const int64_t dueAt = account.grant().dueAt;
        if (current.empty() || dueAt == 0 || dueAt > QDateTime::currentMSecsSinceEpoch())
            co_return current;
        try {
            co_return co_await renewed(account, current, work.stop());
        } catch (const Error &) {
            // It is due a little before it expires. If the server refuses it, recover() names the cause.
            co_return current;
        }
    }

    Task<bool> recover(McpServerPtr server, McpChallenge refusal, Stop stop) override
    {
        const Work work(m_ctx, "MCP token", stop);
        const Account account = accountOf(*server);
        const Grant grant = account.grant();
        m_refusedSignIns[server] = grant.signInId;
        Challenge challenge = Challenge::parse(refusal.authenticate);
        if (challenge.wantsMore && !challenge.scopes.empty() && account.hasToken()
            && unite(grant.scopes, challenge.scopes) == grant.scopes) {
            if (co_await account.accessToken(work.stop()) != refusal.token)
                co_return true;
            throw Error(
                Tr::tr("The server wants the scope \"%1\", which the sign-in asked for and did not get."),
                join(challenge.scopes, " "));
        }
        if (challenge != grant.challenge) {
            const auto note = [&](Grant &known) { known.challenge = challenge; };
            co_await account.update(note, work.stop());
        }
        // A refreshed token has no more rights than the one before it.
        const bool mayHelp = account.options().clientCredentials
                                 ? refusal.status == 401 || challenge.wantsMore
                                 : refusal.status == 401 && account.hasToken();
        if (!mayHelp || (refusal.attempt > 1 && !challenge.wantsMore))
            co_return false;
        const std::string next = co_await renewed(account, refusal.token, work.stop());
        co_return !next.empty() && next != refusal.token;
    }

    Task<> signIn(McpServerPtr server, Consent::Open open, Stop stop) override
    {
        const Work work(m_ctx, "MCP sign-in", stop);
        const Account account = accountOf(*server);
        const Web web(m_http, account.url());
        if (account.options().clientCredentials)
            co_await signInAsClient(web, account, work.stop());
        else
            co_await signInAsUser(web, account, std::move(open), work.stop());
        const auto note = [id = api::newId()](Grant &grant) { grant.signInId = id; };
        m_refusedSignIns.erase(server);
        co_await account.update(note, work.stop());
        server->reconnect();
    }

    Task<> signOut(McpServerPtr server, Stop stop) override
    {
        const Work work(m_ctx, "MCP sign-out", stop);
        const Account account = accountOf(*server);
        const Descriptor lock = co_await account.lock(work.stop());
        co_await account.forget(work.stop());
        server->reconnect();
    }

    bool isSignedIn(const McpServer &server) const override { return accountOf(server).hasToken(); }

    void followOtherProcesses()
    {
        std::vector<McpServerPtr> signedIn;
        std::erase_if(m_refusedSignIns, [&](const auto &refused) {
            const McpServerPtr server = refused.first.lock();
            const bool isNew = server && server->state() == api::McpState::NeedsSignIn
                               && accountOf(*server).grant().signInId != refused.second;
            if (isNew)
                signedIn.push_back(server);
            return isNew || !server;
        });
        for (const McpServerPtr &server : signedIn)
            server->reconnect();
    }

private:
    Account accountOf(const McpServer &server) const { return {m_file, m_credentials, server.config()}; }

    // It goes on if the caller stops, since the issuer may already have retired the old refresh token.
    Task<std::string> renewed(Account account, std::string stale, Stop stop)
    {
        const Promise<> done;
        m_ctx.spawn("renewing a token", [this, account, stale, done](Stop own) -> Task<> {
            try {
                co_await renew(Web(m_http, account.url()), account, stale, own);
                done.resolve();
            } catch (...) {
                done.reject(std::current_exception());
            }
        });
        co_await done.wait(stop);
        co_return co_await account.accessToken(stop);
    }

    Context m_ctx;
    Http &m_http;
    Credentials &m_credentials;
    JsonFile &m_file;
    /// The sign-in that there was when each server last refused a request.
    std::map<std::weak_ptr<McpServer>, std::string, std::owner_less<>> m_refusedSignIns;
};

void apply(const Context &ctx, Http &http, Credentials &credentials, const Launch &launch)
{
    auto &file = ctx.make<JsonFile>(launch.home / "mcp-auth.json");
    auto &authorizer = ctx.make<Authorizer>(ctx, http, credentials, file);
    if (launch.surface != "run")
        watchFiles(ctx, {file.path()}, [&authorizer] { authorizer.followOtherProcesses(); });
    ctx.provide<McpAuth>(authorizer);
}

GRAFT_PLUGIN("mcp-oauth", apply)

} // namespace
} // namespace graft::oauth
