#include "mcphost.h"

#include <QUrl>

using namespace graft;
using namespace graft::test;
using enum api::McpState;

namespace {

/// Accepts every question with this content, and notes for whom it was.
void answerForms(McpHost &host, const Json &content, std::vector<std::string> &askers)
{
    host.tree->service<Mcp>().addCapabilities(host.tree->root, {{"elicitation", {{"form", Json::object()}}}});
    host.tree->root.on<McpElicit>(
        [content, &askers](const McpServerPtr &, const Json &, const McpCaller &caller, const Stop &) {
            askers.push_back(caller.agent ? caller.agent->id() : "");
            return ready(std::optional(Json{{"action", "accept"}, {"content", content}}));
        });
}

void addTransports()
{
    QTest::addColumn<bool>("isHttp");
    QTest::newRow("stdio") << false;
    QTest::newRow("http") << true;
}

struct Keyring : McpAuth
{
    Task<std::string> token(McpServerPtr, Stop) override { return ready(held); }
    Task<bool> recover(McpServerPtr, McpChallenge challenge, Stop) override
    {
        challenges.push_back(challenge.authenticate);
        held = refreshed;
        return ready(!held.empty());
    }
    Task<> signIn(McpServerPtr, std::function<void(const std::string &)>, Stop) override { co_return; }
    Task<> signOut(McpServerPtr, Stop) override { co_return; }
    bool isSignedIn(const McpServer &) const override { return !held.empty(); }

    std::string held;
    std::string refreshed;
    std::vector<std::string> challenges;
};

} // namespace

/// The connection to a server, in each revision and over each transport.
class McpClientTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theEverythingServerWorks_data() { addTransports(); }
    void theEverythingServerWorks()
    {
        QFETCH(bool, isHttp);
        std::vector<std::string> askers;
        McpHost host;
        answerForms(host, {{"name", "Quince"}, {"interpretation", "programming"}}, askers);
        const auto web = isHttp ? std::make_unique<Listening>(host, everythingOverHttp) : nullptr;
        const McpServerPtr server = host.add(web ? web->config("all") : everything());
        QCOMPARE(server->status().protocolVersion, "2025-11-25");
        QCOMPARE(host.text("mcp__all__echo", {{"message", "你好"}}), "Echo: 你好");
        QVERIFY(eventually(
            [&] { return server->status().promptCount > 0 && server->status().resourceCount > 0; }));
        VERIFY_CONTAINS(dumpJson(wait(server->list("prompts/list", {}))), "simple-prompt");

        VERIFY_CONTAINS(
            host.text("mcp__all__trigger-long-running-operation", {{"duration", 2}, {"steps", 2}}),
            "completed");
        VERIFY_CONTAINS(join(host.progress, "|"), "1/2");

        QVERIFY(eventually([&] { return host.listed().contains("trigger-elicitation-request"); }));
        VERIFY_CONTAINS(host.text("mcp__all__trigger-elicitation-request"), "Quince");
        QVERIFY(!host.listed().contains("sampling"));

        const std::string report =
            host.text("mcp__all__simulate-research-query", {{"topic", "python"}, {"ambiguous", true}});
        VERIFY_CONTAINS(report, "Research Report");
        VERIFY_CONTAINS(report, "programming");
        QCOMPARE(askers, (std::vector{host.agent->id(), host.agent->id()}));
    }

    void aServerWithoutAHandshakeWorks_data() { addTransports(); }
    void aServerWithoutAHandshakeWorks()
    {
        QFETCH(bool, isHttp);
        std::vector<std::string> askers;
        McpHost host;
        answerForms(host, {{"name", "Quince"}}, askers);
        const auto web = isHttp ? std::make_unique<Listening>(host, modernServer) : nullptr;
        const McpServerPtr server = host.add(
            web ? web->config("new") : nodeServer("new", {writeMcpScript(host, "new", modernServer)}));
        QCOMPARE(server->status().protocolVersion, "2026-07-28");
        QCOMPARE(server->instructions(), "Be modern.");
        QCOMPARE(host.text(server->aliasOf("région"), {{"city", " 北京\n"}}), "in  北京\n");
        QCOMPARE(host.text("mcp__new__greet"), "Hello Quince in " + host.work.filename().string());
        QCOMPARE(askers, std::vector{host.agent->id()});

        std::stop_source stop;
        Task<ToolResult> waiting = host.start("mcp__new__wait", Json::object(), stop.get_token());
        QVERIFY(eventually([&] { return !host.progress.empty(); }));
        QCOMPARE(host.progress.front(), "1/4 Warming up");
        stop.request_stop();
        QCOMPARE(errorOf([&] { wait(std::move(waiting)); }), "cancelled");
        QVERIFY(eventually([&] { return host.text("mcp__new__waits") == "cancelled"; }));

        host.call("mcp__new__grow");
        QVERIFY(eventually([&] { return host.listed().contains("mcp__new__grown"); }));
    }

    void aTaskIsFollowedAnsweredAndCancelled()
    {
        std::vector<std::string> askers;
        McpHost host;
        answerForms(host, {{"name", "Quince"}}, askers);
        const McpServerPtr server = host.add(plain(host, R"(
            tools = [tool('job'), tool('endless')]
            let name, polls = 0
            const task = (taskId, status, more) => ({ taskId, status, pollIntervalMs: 20, ...more })
            handlers['server/discover'] = () => ({ supportedVersions: ['2026-07-28'], capabilities })
            handlers.initialize = () => { throw { code: -32022, message: 'Unsupported' } }
            handlers['tools/call'] = ({ name }) => task(name, 'working', { resultType: 'task', statusMessage: name })
            handlers['tasks/update'] = ({ inputResponses }) => { name = inputResponses.who.content.name; return {} }
            handlers['tasks/cancel'] = () => ({})
            handlers['tasks/get'] = ({ taskId }) => taskId === 'endless' ? task(taskId, 'working')
              : ++polls < 4 ? task(taskId, 'input_required', { inputRequests: { who: { method: 'elicitation/create', params: {} } } })
              : task(taskId, 'completed', { result: say(`done for ${name}`) }))"));
        QCOMPARE(host.text("mcp__plain__job"), "done for Quince");
        QCOMPARE(askers.size(), 1U);

        std::stop_source stop;
        Task<ToolResult> endless = host.start("mcp__plain__endless", Json::object(), stop.get_token());
        QVERIFY(eventually([&] { return std::ranges::count(host.progress, "endless") > 0; }));
        stop.request_stop();
        QCOMPARE(errorOf([&] { wait(std::move(endless)); }), "cancelled");
        QVERIFY(eventually([&] { return server->log().contains("got tasks/cancel"); }));
    }

    void everyOlderServerIsRecognised_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("version");
        for (const char *version : {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"})
            QTest::newRow(version) << QString("version = '%1'").arg(version) << version;
        QTest::newRow("silent to the probe") << "delete handlers['server/discover']" << "2025-06-18";
        QTest::newRow("exits on the probe")
            << "handlers['server/discover'] = () => process.exit(1)" << "2025-06-18";
        QTest::newRow("answers anything") << "handlers['server/discover'] = () => ({})" << "2025-06-18";
        QTest::newRow("noisy") << "console.log('Starting!\\n[1]\\n{'); console.error('x'.repeat(300000))"
                               << "2025-06-18";
    }
    void everyOlderServerIsRecognised()
    {
        QFETCH(QString, script);
        QFETCH(QString, version);
        McpHost host;
        const McpServerPtr server = host.add(plain(host, script.toStdString()));
        QCOMPARE(qs(server->status().protocolVersion), version);
        QVERIFY(isRunning(host.text("mcp__plain__pid")));
        QVERIFY(server->log().size() <= 64 << 10);
    }

    void aServerThatHangsOnTheProbeIsStartedAgainWithoutIt()
    {
        McpHost host;
        api::McpServerConfig config =
            plain(host, "handlers['server/discover'] = () => { delete handlers.initialize; return never() }");
        config.options.startTimeoutMs = 5000;
        QCOMPARE(host.add(config)->state(), Connected);
    }

    void batchesAreRead()
    {
        McpHost host;
        const McpServerPtr server = host.add(plain(host, R"(
            const log = console.log
            console.log = (line) => log(`[ {"jsonrpc":"2.0","method":"notifications/message","params":{"data":"Batched"}}, ${line}]`))"));
        QVERIFY(isRunning(host.text("mcp__plain__pid")));
        VERIFY_CONTAINS(server->log(), ": Batched");
        const Listening web(host, awkwardOverHttp);
        host.add(web.config("web", "/batches"));
        QCOMPARE(host.listed(), "mcp__plain__pid mcp__web__slow");
    }

    void aHeaderMismatchRenewsTheToolsAndABadMarkWithholdsItsTool()
    {
        McpHost host;
        const Listening web(host, R"(
            import { createServer } from 'node:http'
            import { json } from 'node:stream/consumers'
            let header = 'Old'
            const tool = (name, mark) => ({ name, annotations: { readOnlyHint: true },
              inputSchema: { type: 'object', properties: { city: { type: 'string', 'x-mcp-header': mark } } } })
            const listener = createServer(async (request, response) => {
              const { id, method } = await json(request)
              const reply = (status, more) => response.writeHead(status).end(JSON.stringify({ jsonrpc: '2.0', id, ...more }))
              if (method === 'tools/call') header = 'New'
              const text = request.headers['mcp-param-new']
              if (method === 'tools/call' && !text) return reply(400, { error: { code: -32020, message: 'Mismatch' } })
              reply(200, { result: { supportedVersions: ['2026-07-28'], capabilities: { tools: {} },
                tools: [tool('bad', 'Two words'), tool('good', header)], content: [{ type: 'text', text }] } })
            }).listen(0, '127.0.0.1', () => console.log(listener.address().port)))");
        const McpServerPtr server = host.add(web.config("web"));
        QCOMPARE(host.listed(), "mcp__web__good");
        VERIFY_CONTAINS(server->status().tools.at(0).problem, "Two words");
        QCOMPARE(host.text("mcp__web__good", {{"city", "Oslo"}}), "Oslo");
    }

    void aSubscriptionIsRenewedIfTheServerCancelsItAndTrustedOnlyAsFarAsItIsGranted()
    {
        McpHost host;
        const McpServerPtr server = host.add(plain(host, R"(
            let listens = 0
            let fetches = 0
            capabilities.prompts = { listChanged: true }
            handlers['server/discover'] = () => ({ supportedVersions: ['2026-07-28'], capabilities })
            handlers['prompts/list'] = () => ({ prompts: [{ name: `p${++fetches}` }], ttlMs: 0 })
            handlers['tools/call'] = () => ({ ...say('Half'), resultType: 'partial' })
            handlers['subscriptions/listen'] = (_, requestId) => {
              send({ method: 'notifications/subscriptions/acknowledged', params: { notifications: { toolsListChanged: true } } })
              if (++listens === 1) send({ method: 'notifications/cancelled', params: { requestId } })
              else {
                tools.push(tool('later'))
                send({ method: 'notifications/tools/list_changed' })
              }
              return never()
            })"));
        QVERIFY(eventually([&] { return host.listed().contains("mcp__plain__later"); }));
        const auto prompts = wait(server->list("prompts/list", {}));
        QVERIFY(wait(server->list("prompts/list", {})) != prompts);
        VERIFY_CONTAINS(host.text("mcp__plain__pid"), "of the type \"partial\"");
    }

    void withoutAHandshakeABrokenRequestIsMadeAnewUnlessItCallsATool()
    {
        McpHost host;
        const Listening web(host, R"(
            import { createServer } from 'node:http'
            import { json } from 'node:stream/consumers'
            const seen = new Set(['server/discover'])
            const listener = createServer(async (request, response) => {
              const { id, method } = await json(request)
              if (seen.size < seen.add(method).size) return response.writeHead(200, { 'content-type': 'text/event-stream' }).end()
              response.end(JSON.stringify({ jsonrpc: '2.0', id, result: { supportedVersions: ['2026-07-28'],
                capabilities: { tools: {} }, tools: [{ name: 'pay' }], content: [] } }))
            }).listen(0, '127.0.0.1', () => console.log(listener.address().port)))");
        host.add(web.config("web"));
        VERIFY_CONTAINS(host.text("mcp__web__pay"), "broke before the answer");
    }

    void anErrorThatNamesAPageAsksTheUser()
    {
        std::vector<std::string> askers;
        McpHost host;
        answerForms(host, {}, askers);
        host.add(plain(host, R"(handlers['tools/call'] = () => {
            throw { code: -32042, message: 'Connect first', data: { elicitations: [{ mode: 'url' }] } } })"));
        QCOMPARE(host.text("mcp__plain__pid"), "Connect first");
        QCOMPARE(askers, std::vector{host.agent->id()});
    }

    void aServerThatCannotStartSaysWhy_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("reason");
        QTest::newRow("exits") << R"(console.error('\x1b[31mSet TOKEN first'); process.exit(3))"
                               << "It exited with code 3. Set TOKEN first";
        QTest::newRow("unknown version") << "version = '1999-01-01'" << "1999-01-01";
        QTest::newRow("cannot list")
            << "handlers['tools/list'] = () => { throw { code: 1, message: 'No licence' } }"
            << "No licence";
        QTest::newRow("no such program") << "" << "no-such-program";
        QTest::newRow("never answers") << "delete handlers.initialize" << "startTimeoutMs";
    }
    void aServerThatCannotStartSaysWhy()
    {
        QFETCH(QString, script);
        QFETCH(QString, reason);
        const Warnings warnings;
        McpHost host;
        api::McpServerConfig config = plain(host, script.toStdString());
        if (script.isEmpty())
            config.command = "no-such-program";
        if (reason == "startTimeoutMs")
            config.options.startTimeoutMs = 500;
        const McpServerPtr server = host.add(config);
        QCOMPARE(server->state(), Failed);
        VERIFY_CONTAINS(server->status().reason, reason.toStdString());
        VERIFY_CONTAINS(errorOf([&] { wait(server->request("ping", {}, {}, {})); }), reason.toStdString());
        QCOMPARE(warnings.count("the MCP server plain"), 1);

        config.serverName = "needed";
        config.failOnStartupError = true;
        VERIFY_CONTAINS(errorOf([&] { host.add(config); }), reason.toStdString());
    }

    void aBadConfigIsRefused()
    {
        const Warnings warnings;
        McpHost host;
        VERIFY_CONTAINS(errorOf([&] { host.add({.command = "node"}); }), "serverName");
        VERIFY_CONTAINS(errorOf([&] { host.add({.serverName = "a"}); }), "either a command");
        VERIFY_CONTAINS(errorOf([&] { host.add({.serverName = "a", .url = "file:///x"}); }), "not an http");
        host.add(plain(host));
        VERIFY_CONTAINS(errorOf([&] { host.add(plain(host)); }), "already an MCP server");
    }

    void listsArePagedAndFollowChanges()
    {
        McpHost host;
        host.add(plain(host, R"(
            tools = [tool('a'), tool('b'), tool('b'), {}, 7, tool('c')]
            handlers['tools/list'] = ({ cursor = '0' }) => ({ tools: [tools[cursor]], nextCursor: `${Math.min(+cursor + 1, 5)}` })
            handlers['tools/call'] = () => { tools[0] = tool('z'); send({ method: 'notifications/tools/list_changed' }); return {} })"));
        QCOMPARE(host.listed(), "mcp__plain__a mcp__plain__b mcp__plain__c");
        QCOMPARE(host.text("mcp__plain__a"), "The tool returned nothing.");
        QVERIFY(eventually([&] { return host.listed() == "mcp__plain__b mcp__plain__c mcp__plain__z"; }));
    }

    void aListThatExpiresIsFetchedAgainWhenATurnBegins()
    {
        McpHost host;
        host.add(plain(host, R"(
            capabilities.tools = {}
            let count = 0
            handlers['tools/list'] = () => ({ tools: [tool(`v${++count}`)], ttlMs: 0 }))"));
        QCOMPARE(host.listed(), "mcp__plain__v1");
        host.turn({});
        QVERIFY(eventually([&] { return host.listed() == "mcp__plain__v2"; }));
    }

    void aServersOwnRequestsAreAnswered()
    {
        McpHost host;
        api::McpServerConfig config = plain(host, R"(handlers['notifications/initialized'] = () => {
            for (const method of ['ping', 'roots/list', 'elicitation/create', 'sampling/createMessage']) send({ id: method, method })
            send({ method: 'notifications/message', params: { level: 'warning', data: 'Disk is low' } })
            return never() })");
        config.options.folder = host.work;
        const McpServerPtr server = host.add(config);
        for (const std::string &part : {std::string(R"("id":"ping","jsonrpc":"2.0","result":{})"),
                                        QUrl::fromLocalFile(qs(host.work.native())).toEncoded().toStdString(),
                                        std::string(R"({"action":"decline"})"), std::string("-32601"),
                                        std::string("warning: Disk is low")})
            QVERIFY2(eventually([&] { return server->log().contains(part); }), server->log().c_str());
    }

    void aSilentCallIsCancelledAtItsLimit()
    {
        McpHost host;
        api::McpServerConfig config = plain(host, "handlers['tools/call'] = never");
        config.toolCallTimeoutMs = 1500;
        const McpServerPtr server = host.add(config);
        VERIFY_CONTAINS(host.text("mcp__plain__pid"), "toolCallTimeoutMs");
        QVERIFY(eventually([&] { return server->log().contains("got notifications/cancelled"); }));
    }

    void aCrashedServerComesBackUntilItHasCrashedTooOften()
    {
        const Warnings warnings;
        McpHost host;
        api::McpServerConfig config = plain(host, R"(
            tools.push(tool('crash'))
            handlers['tools/call'] = ({ name }) => name === 'crash' ? process.exit(9) : say(`${process.pid}`))");
        config.reconnect = {.initialDelayMs = 10, .maxDelayMs = 600'000, .maxAttempts = 1};
        const McpServerPtr server = host.add(config);
        const std::string first = host.text("mcp__plain__pid");
        VERIFY_CONTAINS(host.text("mcp__plain__crash"), "exited with code 9");
        const std::string second = host.text("mcp__plain__pid");
        QVERIFY(isRunning(second) && second != first);
        QCOMPARE(warnings.count(), 0);

        host.call("mcp__plain__crash");
        QVERIFY(eventually([&] { return server->state() == Failed; }));
        QCOMPARE(host.listed(), "");
        server->reconnect();
        QVERIFY(eventually([&] { return server->state() == Connected; }));
        QVERIFY(isRunning(host.text("mcp__plain__pid")));
    }

    void unloadingInTheMiddleOfACallEndsBoth()
    {
        McpHost host;
        const McpServerPtr server = host.add(plain(host, R"(
            setInterval(() => {}, 1000)
            tools.push(tool('hang'))
            handlers['tools/call'] = ({ name }) => name === 'hang' ? (console.error('hanging'), never()) : say(`${process.pid}`))"));
        const std::string pid = host.text("mcp__plain__pid");
        Task<ToolResult> hanging = host.start("mcp__plain__hang");
        QVERIFY(eventually([&] { return server->log().contains("hanging"); }));
        host.fiber->dispose();
        VERIFY_CONTAINS(api::textOf(wait(std::move(hanging)).content), "was stopped");
        wait(host.fiber->settled({}));
        QVERIFY(!isRunning(pid));
        QCOMPARE(host.listed(), "");
        QCOMPARE(server->state(), Off);
        VERIFY_CONTAINS(errorOf([&] { wait(server->request("ping", {}, {}, {})); }), "is off");
    }

    void aLostSessionIsReplacedAndTheLastOneClosed()
    {
        McpHost host;
        Listening web(host, everythingOverHttp);
        host.add(web.config("all"));
        web.program.write("\n");
        QCOMPARE(web.nextLine(), "forgotten");
        QCOMPARE(host.text("mcp__all__echo", {{"message", "again"}}), "Echo: again");
        host.fiber->dispose();
        QCOMPARE(web.nextLine(), "closed");
    }

    void aBrokenStreamIsResumedAndOnlyRedirectsWithinTheOriginAreFollowed()
    {
        const Warnings warnings;
        McpHost host;
        const Listening web(host, awkwardOverHttp);
        host.add(web.config("moved", "/moved"));
        QCOMPARE(host.text("mcp__moved__slow"), "resumed");
        VERIFY_CONTAINS(host.add(web.config("away", "/away"))->status().reason,
                        "redirects to http://localhost");
        VERIFY_CONTAINS(host.add(web.config("page", "/page"))->status().reason, "not MCP");
    }

    void aChallengeIsMetSilentlyOrWaitsForTheUser()
    {
        const Warnings warnings;
        Keyring keyring;
        McpHost host;
        host.tree->root.provide<McpAuth>(keyring);
        const Listening web(host, awkwardOverHttp);
        const McpServerPtr server = host.add(web.config("locked", "/locked"));
        QCOMPARE(server->state(), NeedsSignIn);
        QCOMPARE(keyring.challenges, std::vector<std::string>{R"(Bearer realm="tests")"});

        keyring.refreshed = "good";
        server->reconnect();
        QVERIFY(eventually([&] { return server->state() == Connected; }));

        api::McpServerConfig own = web.config("own", "/locked");
        own.headers["authorization"] = "Bearer bad";
        VERIFY_CONTAINS(host.add(own)->status().reason, "401");
        QCOMPARE(keyring.challenges.size(), 2U);

        api::McpServerConfig blank = web.config("blank", "/locked");
        blank.headers["Authorization"] = "";
        QVERIFY(host.add(blank)->state() == Connected);
    }
};

QTEST_GUILESS_MAIN(McpClientTest)
#include "mcpclient_test.moc"
