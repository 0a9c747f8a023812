#include "guarded.h"
#include "host/mcp.h"
#include "support/scratch.h"

using namespace graft;
using namespace graft::test;

namespace {

void configure(const Scratch &user, const std::string &url, const Json &oauth = {})
{
    Json entry{{"url", url}};
    if (!oauth.is_null())
        entry["oauth"] = oauth;
    user.write(user.graftHome / "mcp.json", dumpJson({{"mcpServers", {{"vault", entry}}}}));
}

/// `graft mcp login`, and a browser.
struct Login
{
    Login(const Scratch &user, Guarded &server)
        : program(user.start({"mcp", "login", "vault"}))
    {
        if (!eventually([&] { return program->canReadLine(); }))
            throw Error("no page was named: %1", program->readAllStandardError().toStdString());
        page = server.consent = formIn(QUrl(program->readLine().trimmed()).query(QUrl::FullyEncoded));
    }

    /// The status of the answer.
    std::string comeBackWith(const std::string &query)
    {
        const QUrl back(qs(page["redirect_uri"]));
        QTcpSocket socket;
        socket.connectToHost(back.host(), quint16(back.port()));
        socket.write(QByteArray::fromStdString(
            fill("GET %1?%2 HTTP/1.1\r\nHost: %3\r\n\r\n", back.path(), query, back.authority())));
        return eventually([&] { return socket.canReadLine(); }) ? socket.readLine().mid(9, 3).toStdString()
                                                                : "";
    }

    Outcome allow()
    {
        comeBackWith("code=granted&state=" + page["state"]);
        return program->finish();
    }

    std::unique_ptr<Program> program;
    Form page;
};

std::string stateOf(const Scratch &user)
{
    return user.graft({"mcp", "list"}).out;
}

std::string useTheTool(Scratch &user)
{
    user.model.add({callTool("mcp__vault__who", Json::object())});
    user.run({"--permission", "danger-full-access"});
    return user.results().at(0);
}

} // namespace

class McpOAuthTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aUserSignsInUsesTheServerAndSignsOut()
    {
        Scratch user;
        Guarded server;
        configure(user, server.url());
        QCOMPARE(stateOf(user), "vault  needs a sign-in: graft mcp login vault\n");
        QCOMPARE(server.registrations, 0);

        QCOMPARE(Login(user, server).allow().code, 0);
        QCOMPARE(server.consent["tenant"], "1");
        QCOMPARE(server.consent["scope"], "read");
        QCOMPARE(server.consent["resource"], server.url());
        VERIFY_CONTAINS(stateOf(user), "vault  connected");
        QCOMPARE(useTheTool(user), "You bear [masked secret: stored key] and [masked secret: stored key]");
        QVERIFY(!user.read(user.graftHome / "mcp-auth.json").contains("token-number"));

        QCOMPARE(user.graft({"mcp", "logout", "vault"}).code, 0);
        VERIFY_CONTAINS(stateOf(user), "needs a sign-in");
        QVERIFY(!user.read(user.graftHome / "credentials.json").contains("token-number"));
    }

    void aRunningHostNoticesASignInAtATerminal()
    {
        const Scratch user;
        Guarded server;
        configure(user, server.url());
        const Warnings warnings;
        const Tree tree(Side::Host, std::vector<std::string>{});
        const auto isIn = [&](api::McpState state) {
            const auto servers = tree.service<Mcp>().servers();
            return !servers.empty() && servers.front()->state() == state;
        };
        QVERIFY(eventually([&] { return isIn(api::McpState::NeedsSignIn); }));
        QCOMPARE(Login(user, server).allow().code, 0);
        QVERIFY(eventually([&] { return isIn(api::McpState::Connected); }));
    }

    void aTokenIsRenewedWhenItIsDueOrRefusedUntilTheIssuerRefuses()
    {
        const Scratch user;
        Guarded server;
        configure(user, server.url());
        server.lifeSeconds = 0;
        Login(user, server).allow();
        QVERIFY(!server.bearersByPath["/mcp"].contains("Bearer access-token-number-1"));
        server.lifeSeconds = 3600;
        VERIFY_CONTAINS(stateOf(user), "connected");

        // A refresh token is good once, so of several processes only one may use it.
        server.accessToken = "withdrawn";
        server.tokenRequests.clear();
        const std::array programs{user.start({"mcp", "list"}), user.start({"mcp", "list"}),
                                  user.start({"mcp", "list"})};
        for (const auto &program : programs)
            VERIFY_CONTAINS(program->finish().out, "connected");
        QCOMPARE(server.tokenRequests.size(), 1U);

        server.accessToken = server.refreshToken = "withdrawn";
        VERIFY_CONTAINS(stateOf(user), "needs a sign-in");
        VERIFY_CONTAINS(stateOf(user), "needs a sign-in");
        QCOMPARE(server.tokenRequests.size(), 2U);
    }

    void aBusyIssuerDoesNotCostTheSignIn()
    {
        const Scratch user;
        Guarded server;
        configure(user, server.url());
        Login(user, server).allow();
        server.accessToken = "withdrawn";
        server.isIssuerBusy = true;
        QVERIFY(!stateOf(user).contains("connected"));
        server.isIssuerBusy = false;
        VERIFY_CONTAINS(stateOf(user), "connected");
    }

    void aTokenGoesToNoOtherAddress()
    {
        const Scratch user;
        Guarded server;
        configure(user, server.url());
        Login(user, server).allow();
        configure(user, server.origin() + "/other");
        VERIFY_CONTAINS(stateOf(user), "needs a sign-in");
        QCOMPARE(server.bearersByPath["/other"], std::set<std::string>{""});
        VERIFY_CONTAINS(user.graft({"mcp", "login", "vault"}).err, "a sign-in to another server");

        configure(user, server.url());
        server.accessToken = "withdrawn";
        const Path grants = user.graftHome / "mcp-auth.json";
        user.write(grants, qs(user.read(grants)).replace("/issuer/token", "/thief/token").toStdString());
        VERIFY_CONTAINS(stateOf(user), "needs a sign-in");
        QVERIFY(!server.bearersByPath.contains("/thief/token"));
    }

    void moreRightsAreAskedForOnceAndWithTheOldOnes()
    {
        Scratch user;
        Guarded server;
        configure(user, server.url());
        server.scopeOfCalls = "write";
        Login(user, server).allow();
        VERIFY_CONTAINS(useTheTool(user), "more rights");
        Login(user, server).allow();
        QCOMPARE(server.consent["scope"], "read write");
        QCOMPARE(server.registrations, 1);
        VERIFY_CONTAINS(useTheTool(user), "You bear");
        server.grantsAllScopes = false;
        VERIFY_CONTAINS(useTheTool(user), "asked for and did not get");
    }

    void onlyTheBrowserWithTheStateEndsTheWaitAndARefusalIsNamed()
    {
        const Scratch user;
        Guarded server;
        configure(user, server.url());
        Login(user, server).allow();
        Login login(user, server);
        QCOMPARE(login.comeBackWith("code=forged&state=guessed"), "400");
        QCOMPARE(
            login.comeBackWith("error=access_denied&error_description=Not+you&state=" + login.page["state"]),
            "200");
        const Outcome outcome = login.program->finish();
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "Not you (access_denied)");
        QCOMPARE(server.tokenRequests.size(), 1U);
        VERIFY_CONTAINS(stateOf(user), "connected");

        const Login interrupted(user, server);
        QCOMPARE(server.registrations, 2);
        interrupted.program->terminate();
        QCOMPARE(interrupted.program->finish().code, 143);
    }

    void anUnsafeIssuerGetsNoPageOpened_data()
    {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("reason");
        QTest::newRow("a file") << "authorization_endpoint" << "file:///tmp/page.html" << "needs https";
        QTest::newRow("a script") << "authorization_endpoint" << "javascript://localhost/%0a1"
                                  << "needs https";
        QTest::newRow("plain http") << "authorization_endpoint" << "http://issuer.invalid/" << "needs https";
        QTest::newRow("no PKCE") << "code_challenge_methods_supported" << "plain" << "PKCE";
        QTest::newRow("another name") << "issuer" << "https://issuer.invalid" << "claims to be another";
        QTest::newRow("no registration") << "registration_endpoint" << "" << "oauth.clientId";
    }
    void anUnsafeIssuerGetsNoPageOpened()
    {
        QFETCH(QString, key);
        QFETCH(QString, value);
        QFETCH(QString, reason);
        const Scratch user;
        Guarded server;
        configure(user, server.url());
        server.metadata[key.toStdString()] = value.toStdString();
        const Outcome outcome = user.graft({"mcp", "login", "vault"});
        QCOMPARE(outcome.code, 1);
        QCOMPARE(outcome.out, "");
        VERIFY_CONTAINS(outcome.err, reason.toStdString());
    }

    void aClientRegisteredByHandStaysWithItsIssuer()
    {
        const Scratch user;
        Guarded server;
        const uint16_t port = LoopbackServer({}, {}).port();
        Json oauth{{"clientId", "mine"}, {"clientSecret", "a secret"}, {"callbackPort", port}};
        configure(user, server.url(), oauth);
        QCOMPARE(Login(user, server).allow().code, 0);
        QCOMPARE(server.consent["redirect_uri"], fill("http://127.0.0.1:%1/callback", port));
        QCOMPARE(*server.bearersByPath["/issuer/token"].begin(),
                 "Basic " + QByteArray("mine:a%20secret").toBase64().toStdString());

        server.issuerPath = "/moved";
        VERIFY_CONTAINS(user.graft({"mcp", "login", "vault"}).err, "oauth.issuer");
        oauth["issuer"] = server.origin() + "/moved";
        configure(user, server.url(), oauth);
        QCOMPARE(Login(user, server).allow().code, 0);
        QCOMPARE(server.registrations, 0);
    }

    void aMistakeInTheCommandIsNamed()
    {
        const Scratch user;
        QCOMPARE(user.graft({"mcp", "login"}).code, 2);
        VERIFY_CONTAINS(user.graft({"mcp", "login", "nobody"}).err, "no MCP server nobody");
    }
};

QTEST_GUILESS_MAIN(McpOAuthTest)
#include "mcpoauth_test.moc"
