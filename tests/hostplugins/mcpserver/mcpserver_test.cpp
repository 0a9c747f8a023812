#include "caller.h"

#include <QUrl>

using namespace graft;
using namespace graft::test;

namespace {

void addEveryWay()
{
    QTest::addColumn<bool>("isModern");
    QTest::addColumn<bool>("usesHttp");
    QTest::newRow("legacy on stdio") << false << false;
    QTest::newRow("modern on stdio") << true << false;
    QTest::newRow("legacy over HTTP") << false << true;
    QTest::newRow("modern over HTTP") << true << true;
}

Caller::Options thisWay(bool elicits = false, std::vector<std::string> words = {})
{
    QFETCH(bool, isModern);
    QFETCH(bool, usesHttp);
    return {isModern, usesHttp, elicits, std::move(words)};
}

Json task(const std::string &prompt = "Do the task.")
{
    return {{"prompt", prompt}, {"model", "deepseek/scripted"}};
}

std::string fieldOf(const Json &result, const char *name)
{
    return result.at("structuredContent").at(name).get<std::string>();
}

std::string failureOf(const Json &result)
{
    return result.value("isError", false) ? result.at("content").at(0).at("text").get<std::string>() : "";
}

Reply writeOutside(const Scratch &user)
{
    return callTool("write", {{"file_path", (user.home / "outside.txt").string()}, {"content", "written"}});
}

void letCallersApprove(const Scratch &user)
{
    user.write(user.graftHome / "cordis.patch.yml",
               "- {id: mcp-endpoint-sessions, config: {approvals: true}}");
}

std::string lastSessionId(const Scratch &user)
{
    return user.graft({"session", "list"}).out.substr(0, 36);
}

/// The whole response to a POST with exactly these headers.
std::string post(const std::string &url, const std::string &headers, const Json &message)
{
    const std::string body = dumpJson(message);
    QTcpSocket socket;
    socket.connectToHost("127.0.0.1", quint16(QUrl(qs(url)).port()));
    socket.write(QByteArray::fromStdString(
        fill("POST /mcp HTTP/1.1\r\nConnection: close\r\nContent-Length: %1\r\n%2\r\n%3", body.size(),
             headers, body)));
    if (!eventually([&] { return socket.state() == QAbstractSocket::UnconnectedState; }))
        throw Error("no response came");
    return socket.readAll().toStdString();
}

Json rpc(const std::string &method, const Json &params = Json::object())
{
    return {{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}};
}

/// A modern call of start_session by a client that can elicit.
Json postTask(const std::string &url, Json params)
{
    params["name"] = "start_session";
    params["_meta"] = {{"io.modelcontextprotocol/protocolVersion", "2026-07-28"},
                       {"io.modelcontextprotocol/clientCapabilities", {{"elicitation", Json::object()}}}};
    const std::string response =
        post(url,
             fill("Host: localhost\r\nAuthorization: Bearer %1\r\nMCP-Protocol-Version: 2026-07-28\r\n"
                  "Mcp-Method: tools/call\r\nMcp-Name: start_session\r\n",
                  servingToken),
             rpc("tools/call", params));
    const size_t start = response.find('{');
    return parseJson(response.substr(start, response.rfind('}') + 1 - start));
}

} // namespace

class McpServerTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aCallerStartsContinuesListsReadsAndSearches_data() { addEveryWay(); }
    void aCallerStartsContinuesListsReadsAndSearches()
    {
        const Scratch user({bash("echo made > made.txt"), say("First answer"), say("Second answer")});
        Caller caller(user, thisWay());
        QCOMPARE(caller.era, thisWay().isModern ? "modern" : "legacy");
        QCOMPARE(caller.request("listTools")["tools"].size(), 6U);

        const Json first = caller.call("start_session", task("Make the quince file"));
        QCOMPARE(fieldOf(first, "answer"), "First answer");
        QCOMPARE(user.read("made.txt"), "made\n");
        const std::string id = fieldOf(first, "sessionId");
        VERIFY_CONTAINS(dumpJson(Json(caller.heard["progress"])), id);
        VERIFY_CONTAINS(dumpJson(Json(caller.heard["progress"])), "echo made");

        const Json second = caller.call("continue_session", {{"sessionId", id}, {"prompt", "Go on"}});
        QCOMPARE(fieldOf(second, "answer"), "Second answer");
        VERIFY_CONTAINS(user.model.requests.back().text(), "First answer");

        VERIFY_CONTAINS(dumpJson(caller.call("list_sessions")), id);
        VERIFY_CONTAINS(fieldOf(caller.call("read_session", {{"sessionId", id}}), "markdown"),
                        "Second answer");
        VERIFY_CONTAINS(dumpJson(caller.call("search_sessions", {{"query", "quince"}})), id);
    }

    void cancellingTheCallStopsTheTurn_data() { addEveryWay(); }
    void cancellingTheCallStopsTheTurn()
    {
        const Scratch user({{.text = {"Thinking"}, .hold = true}});
        Caller caller(user, thisWay());
        caller.beginTool("start_session", task());
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        caller.cancel();
        QVERIFY(eventually([&] { return !user.model.isHolding(); }));
        QVERIFY(eventually([&] {
            return user.graft({"session", "export", "--json", lastSessionId(user)}).out.contains("aborted");
        }));
    }

    void whatNeedsApprovalGoesToTheCallersUserEachTime_data() { addEveryWay(); }
    void whatNeedsApprovalGoesToTheCallersUserEachTime()
    {
        Scratch user;
        letCallersApprove(user);
        user.model.add({writeOutside(user), writeOutside(user), writeOutside(user), writeOutside(user)});
        Caller caller(user, thisWay(true));
        caller.beginTool("start_session", task());
        VERIFY_CONTAINS(caller.next("question")["message"].get<std::string>(), "outside.txt");
        caller.answer("decline", {{"allow", true}});
        caller.next("question");
        caller.answer("accept");
        caller.next("question");
        caller.answer("accept", {{"allow", false}, {"instead", "Use the workspace"}});
        caller.next("question");
        QVERIFY(!user.exists(user.home / "outside.txt"));
        VERIFY_CONTAINS(user.results().back(), "Use the workspace");
        caller.answer("accept", {{"allow", true}});
        QCOMPARE(fieldOf(caller.next("result"), "answer"), "DONE");
        QCOMPARE(user.read(user.home / "outside.txt"), "written");
        QVERIFY(!user.exists(user.graftHome / "permissions.json"));
    }

    void withNoElicitationItIsRefused_data() { addEveryWay(); }
    void withNoElicitationItIsRefused()
    {
        Scratch user;
        letCallersApprove(user);
        user.model.add({writeOutside(user)});
        Caller(user, thisWay()).call("start_session", task());
        VERIFY_CONTAINS(user.results().at(0), "nobody is there");
        QVERIFY(!user.exists(user.home / "outside.txt"));
    }

    void aPluginAddsResourcesAndPromptsAndAnnouncesChanges_data() { addEveryWay(); }
    void aPluginAddsResourcesAndPromptsAndAnnouncesChanges()
    {
        const Scratch user;
        const Path patch =
            user.write("patch.yml", fill("- insert: [{id: fixtures, name: %1}]", MCP_FIXTURES));
        Caller caller(user, thisWay(false, {"--patch", patch}));
        QCOMPARE(
            caller.request("readResource", {{"uri", "test://template/a%20b/data"}})["contents"][0]["text"],
            R"({"id":"a b"})");
        QCOMPARE(caller.request("listPrompts")["prompts"].size(), 5U);
        if (thisWay().isModern)
            caller.request("listen", {{"resourceSubscriptions", {"test://watched-resource"}}});
        else
            caller.request("subscribeResource", {{"uri", "test://watched-resource"}});
        // A legacy client opens the stream for these in its own time.
        const auto &heard = caller.heard["notification"];
        QVERIFY(eventually([&] {
            caller.call("test_trigger_tool_change");
            return std::ranges::count(heard, "notifications/resources/updated") > 0;
        }));
        QCOMPARE(std::ranges::count(heard, "notifications/tools/list_changed") > 0, !thisWay().isModern);
    }

    void aSubAgentsApprovalReachesTheCallerOnlyIfTheUserLetsCallersApprove()
    {
        Scratch user;
        letCallersApprove(user);
        user.model.add(
            {callTool("subagent", {{"description", "Scribe"}, {"prompt", "Write it."}}), writeOutside(user)});
        {
            Caller caller(user, {.isModern = true, .elicits = true});
            caller.beginTool("start_session", task());
            VERIFY_CONTAINS(caller.next("question")["message"].get<std::string>(), "Scribe");
            caller.answer("decline");
            caller.next("result");
        }
        std::filesystem::remove(user.graftHome / "cordis.patch.yml");
        user.model.add({writeOutside(user)});
        Caller(user, {.elicits = true}).call("start_session", task());
        VERIFY_CONTAINS(user.results().at(0), "nobody is there");
    }

    void aProfileThatNamesItsOwnServerDoesNotNestWithoutEnd()
    {
        const Scratch user;
        const Json config{
            {"serverName", "itself"},
            {"command", "sh"},
            {"args",
             {"-c", R"(echo >> starts; [ $(wc -l < starts) -lt 9 ] && exec "$0" mcp-server 2>> errors)",
              Scratch::program("graft").string()}},
            {"cwd", user.work.string()}};
        user.write(user.profilePatch,
                   fill("- insert: [{id: itself, name: mcp-client, config: %1}]", dumpJson(config)));
        const HttpServing serving(user);
        QVERIFY(eventually([&] { return user.exists("errors") && user.read("errors").contains("3 deep"); }));
    }

    void theModelsQuestionsGoToTheCallersUser()
    {
        const Json question{
            {"id", "colour"}, {"question", "Which?"}, {"options", {{{"label", "Red"}}, {{"label", "Teal"}}}}};
        const Scratch user({callTool("ask_user_question", {{"questions", {question}}})});
        Caller caller(user, {.isModern = true, .elicits = true});
        caller.beginTool("start_session", task());
        QCOMPARE(dumpJson(caller.next("question")["requestedSchema"]["properties"]["choice"]["enum"]),
                 R"(["Red","Teal"])");
        caller.answer("accept", {{"choice", "Teal"}});
        caller.next("result");
        VERIFY_CONTAINS(user.results().at(0), "Teal");
    }

    void aCallerCannotWidenThePermissions()
    {
        const Scratch user;
        user.write("inner/file.txt", "");
        user.run({"--permission", "danger-full-access"});
        const std::string unconfined = lastSessionId(user);
        user.run({"--plan"});
        const std::string planning = lastSessionId(user);
        Caller caller(user, {});

        for (const char *folder : {"..", "/", "inner"})
            VERIFY_CONTAINS(failureOf(caller.call("start_session", {{"prompt", "Go"}, {"folder", folder}})),
                            "is not served");
        VERIFY_CONTAINS(
            failureOf(caller.call("start_session", {{"prompt", "Go"}, {"permission", "danger-full-access"}})),
            "permission");
        VERIFY_CONTAINS(
            failureOf(caller.call("continue_session", {{"sessionId", unconfined}, {"prompt", "Go"}})),
            "more rights");
        QCOMPARE(user.model.requests.size(), 2U);
        caller.call("continue_session", {{"sessionId", planning}, {"prompt", "/plan off"}});
        VERIFY_CONTAINS(user.model.requests.back().text(), "Task: /plan off");
    }

    void onlyTheSessionsOfServedFoldersCanBeSeen()
    {
        const Scratch user({say("About quinces")});
        user.run();
        const std::string hidden = lastSessionId(user);
        const Path first = user.write(user.root / "first/file.txt", "").parent_path();
        const Path second = user.write(user.root / "second/file.txt", "").parent_path();
        Caller caller(user, {.words = {"--folder", first, "--folder", "../second"}});
        Json there = task();
        there["folder"] = second.string();
        caller.call("start_session", there);
        const Json sessions = caller.call("list_sessions")["structuredContent"]["sessions"];
        QCOMPARE(sessions.size(), 1U);
        QCOMPARE(sessions[0]["folder"].get<std::string>(), second.string());
        QVERIFY(
            caller.call("search_sessions", {{"query", "quinces"}})["structuredContent"]["matches"].empty());
        VERIFY_CONTAINS(failureOf(caller.call("read_session", {{"sessionId", hidden}})), "no session");
        VERIFY_CONTAINS(failureOf(caller.call("continue_session", {{"sessionId", hidden}, {"prompt", "Go"}})),
                        "no session");
    }

    void theHomeIsNotServedUnasked()
    {
        const Scratch user;
        qputenv("HOME", user.work.c_str());
        const Outcome outcome = user.graft({"mcp-server"});
        QCOMPARE(outcome.code, 2);
        VERIFY_CONTAINS(outcome.err, "--folder");
    }

    void aBadModelOrPresetLeavesNoSessionAndAFailedTurnNamesItsCause()
    {
        const Scratch user({refuse(400, "The provider objects")});
        Caller caller(user, {});
        VERIFY_CONTAINS(failureOf(caller.call("start_session", {{"prompt", "Go"}, {"model", "nobody/x"}})),
                        "nobody");
        VERIFY_CONTAINS(failureOf(caller.call("start_session", {{"prompt", "Go"}, {"preset", "unheard"}})),
                        "unheard");
        VERIFY_CONTAINS(failureOf(caller.call("start_session", task(" "))), "empty");
        QCOMPARE(lastSessionId(user), "");
        Json minimal = task();
        minimal["preset"] = "minimal";
        VERIFY_CONTAINS(failureOf(caller.call("start_session", minimal)), "The provider objects");
        QCOMPARE(std::ranges::count(user.model.requests.at(0).toolNames(), "web_fetch"), 0);
    }

    void aLongSessionIsReadInPagesThatJoinUp()
    {
        const Scratch user({say(QString("語").repeated(30'000).toStdString())});
        user.run();
        const std::string id = lastSessionId(user);
        Caller caller(user, {});
        std::vector<std::string> pages;
        for (Json offset = 0; !offset.is_null();) {
            Json page = caller.call("read_session", {{"sessionId", id}, {"offset", offset}});
            pages.push_back(fieldOf(page, "markdown"));
            offset = page["structuredContent"]["nextOffset"];
        }
        QCOMPARE(pages.size(), 3U);
        QVERIFY(join(pages, "") == user.graft({"session", "export", id}).out);
    }

    void aBusySessionTakesNoSecondMessageButCanBeStopped()
    {
        const Scratch user({{.text = {"Thinking"}, .hold = true}});
        Caller caller(user, {});
        caller.beginTool("start_session", task());
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        const std::string id = lastSessionId(user);
        VERIFY_CONTAINS(failureOf(caller.call("continue_session", {{"sessionId", id}, {"prompt", "More"}})),
                        "middle of a turn");
        const std::string results = dumpJson(caller.call("stop_session", {{"sessionId", id}}));
        VERIFY_CONTAINS(results + dumpJson(caller.next("result")), R"("stopped":true)");
        QVERIFY(eventually([&] { return !user.model.isHolding(); }));
    }

    void stdoutHasOnlyProtocolLinesAndTheEndOfInputEndsIt()
    {
        const Scratch user;
        const Outcome outcome = user.graft(
            {"mcp-server"}, fill("not JSON\n%1\n%2\r\n", dumpJson(rpc("tools/list")),
                                 dumpJson(rpc("initialize", {{"protocolVersion", "2024-11-05"}}))));
        QCOMPARE(outcome.code, 0);
        const QStringList lines = qs(outcome.out).trimmed().split('\n');
        QCOMPARE(lines.size(), 3);
        QCOMPARE(parseJson(lines[0].toStdString())["error"]["code"], -32700);
        QCOMPARE(parseJson(lines[1].toStdString())["error"]["code"], -32602);
        QCOMPARE(parseJson(lines[2].toStdString())["result"]["protocolVersion"], "2024-11-05");
    }

    void aBatchGetsABatchOfAnswers()
    {
        const Scratch user;
        const Json batch{
            {{"method", "notifications/initialized"}}, rpc("ping"), {{"id", 2}, {"method", "tools/list"}}, 7};
        const Json hello = rpc("initialize", {{"protocolVersion", "2025-03-26"}});
        const QStringList lines =
            qs(user.graft({"mcp-server"}, fill("%1\n%2\n[]\n", dumpJson(hello), dumpJson(batch))).out)
                .trimmed()
                .split('\n');
        QCOMPARE(lines.size(), 3);
        QCOMPARE(parseJson(lines.filter("start_session").value(0).toStdString()).size(), 3U);

        qputenv("GRAFT_MCP_TOKEN", servingToken.c_str());
        const HttpServing serving(user);
        std::string headers = fill("Host: localhost\r\nAuthorization: Bearer %1\r\n", servingToken);
        headers +=
            qs(post(serving.url, headers, hello)).split('\n').filter("Mcp-Session-Id").value(0).toStdString()
            + "\n";
        const std::string response = post(serving.url, headers, batch);
        QCOMPARE(parseJson(response.substr(response.find("\r\n\r\n"))).size(), 3U);
        QCOMPARE(post(serving.url, headers, Json::array({batch[0]})).substr(9, 3), "202");
    }

    void httpNeedsTheTokenALoopbackHostAndALoopbackOrigin()
    {
        const Scratch user;
        const HttpServing serving(user);
        const Path file = user.graftHome / "mcp-server.json";
        using std::filesystem::perms;
        QCOMPARE(status(file).permissions(), perms::owner_read | perms::owner_write);
        const std::string bearer =
            fill("Authorization: Bearer %1\r\n", parseJson(user.read(file))["token"].get<std::string>());
        const auto statusFor = [&](const std::string &url, const std::string &headers) {
            return post(url, headers, rpc("initialize")).substr(9, 3);
        };
        const std::string host = "Host: localhost\r\n";
        QCOMPARE(statusFor(serving.url, host + bearer + "Origin: http://localhost:3000\r\n"), "200");
        QCOMPARE(statusFor(serving.url, host), "401");
        QCOMPARE(statusFor(serving.url, host + "Authorization: Bearer another-token-of-some-length\r\n"),
                 "401");
        QCOMPARE(statusFor(serving.url, "Host: example.com\r\n" + bearer), "403");
        QCOMPARE(statusFor(serving.url, host + bearer + "Origin: https://example.com\r\n"), "403");
        QCOMPARE(statusFor(serving.url, host + bearer + "Origin: null\r\n"), "403");
        QCOMPARE(statusFor(HttpServing(user).url, host + bearer), "200");

        const Outcome taken =
            user.graft({"mcp-server", "--http", std::to_string(QUrl(qs(serving.url)).port())});
        QCOMPARE(taken.code, 1);
        VERIFY_CONTAINS(taken.err, "Address already in use");
        qputenv("GRAFT_MCP_TOKEN", "short");
        VERIFY_CONTAINS(user.graft({"mcp-server", "--http"}).err, "at least 16");
    }

    void aRequestStateIsGoodOnceAndForItsOwnRequest()
    {
        Scratch user;
        letCallersApprove(user);
        user.model.add({writeOutside(user)});
        qputenv("GRAFT_MCP_TOKEN", servingToken.c_str());
        const HttpServing serving(user);
        const Json asked = postTask(serving.url, {{"arguments", task()}}).at("result");
        const Json allow{{"action", "accept"}, {"content", {{"allow", true}}}};
        Json retry{{"arguments", task("Another task")},
                   {"requestState", asked.at("requestState")},
                   {"inputResponses", {{asked.at("inputRequests").begin().key(), allow}}}};
        QCOMPARE(postTask(serving.url, retry)["error"]["code"], -32602);
        QVERIFY(!user.exists(user.home / "outside.txt"));
        retry["arguments"] = task();
        QCOMPARE(fieldOf(postTask(serving.url, retry)["result"], "answer"), "DONE");
        QCOMPARE(postTask(serving.url, retry)["error"]["code"], -32602);
    }

    void aTurnWhoseCallerNeverAnswersIsStopped()
    {
        Scratch user;
        letCallersApprove(user);
        user.model.add({writeOutside(user)});
        user.write(user.profilePatch, "- {id: mcp-endpoint, config: {answerTimeoutMs: 1}}");
        qputenv("GRAFT_MCP_TOKEN", servingToken.c_str());
        const HttpServing serving(user);
        QCOMPARE(postTask(serving.url, {{"arguments", task()}})["result"]["resultType"], "input_required");
        QVERIFY(eventually([&] {
            return user.graft({"session", "export", "--json", lastSessionId(user)}).out.contains("aborted");
        }));
    }

    void aSignalEndsItCleanlyWhileATurnWaitsForAnAnswer()
    {
        Scratch user;
        letCallersApprove(user);
        user.model.add({writeOutside(user)});
        qputenv("GRAFT_MCP_TOKEN", servingToken.c_str());
        const HttpServing serving(user);
        postTask(serving.url, {{"arguments", task()}});
        serving.program->terminate();
        const Outcome outcome = serving.program->finish();
        QCOMPARE(outcome.code, 143);
        QCOMPARE(outcome.err, "Serving MCP. Callers need the bearer token in $GRAFT_MCP_TOKEN.\n");
        VERIFY_CONTAINS(user.graft({"session", "export", "--json", lastSessionId(user)}).out, "aborted");
    }
};

QTEST_GUILESS_MAIN(McpServerTest)
#include "mcpserver_test.moc"
