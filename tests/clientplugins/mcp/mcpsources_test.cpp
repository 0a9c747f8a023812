#include "api/mcpsettings.h"
#include "api/trust.h"
#include "clientplugins/settingspage.h"
#include "servers.h"

using namespace graft;
using namespace graft::test;

namespace {

Reply who(const std::string &server)
{
    return callTool("mcp__" + server + "__who", Json::object());
}

template<class M>
typename M::Result call(const Desktop &desktop, typename M::Params params)
{
    return wait(desktop.connection().call<M>(std::move(params), {}));
}

} // namespace

// The cases follow the class, since moc loses its way in raw strings of several lines.
class McpSourcesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aFileIsReadAsOtherProgramsWriteIt_data();
    void aFileIsReadAsOtherProgramsWriteIt();
    void aBadEntryIsNamedAndTheOthersRun();
    void aFileThatDoesNotParseIsNamedWithoutQuotingIt();
    void aFoldersServersRunOnlyWhileExactlyItsFileIsTrusted();
    void trustFromBeforeHoldsWhereThereIsNoSuchFile();
    void safeModeStartsNoServer();
    void anEditTouchesOnlyTheServersThatItChanges();
    void foldersShareTheirServersWhichDoNotPileUp();
    void aSaveKeepsTheRestOfTheText();
    void anImportedSecretGoesWithItsServer();
    void whateverItsLayoutAFileIsValidAfterASave_data();
    void whateverItsLayoutAFileIsValidAfterASave();
    void aPromptIsACommandWithArguments_data();
    void aPromptIsACommandWithArguments();
    void aPromptWaitsForItsServerAndNamesWhatIsMissing();
    void aRunDeclinesAServersQuestionAndSaysSo();
};

void McpSourcesTest::aFileIsReadAsOtherProgramsWriteIt_data()
{
    QTest::addColumn<QString>("text");
    const QString entry = R"("command": "node", "args": ["PROBE", "a", 8], "env": {"WORD": "hi"})";
    QTest::newRow("Claude") << R"({"mcpServers": {"a": {)" + entry + "}}}";
    QTest::newRow("VS Code") << R"({"inputs": [], "servers": {"a": {"type": "stdio", )" + entry + "}}}";
    QTest::newRow("VS Code's settings") << R"({"mcp": {"servers": {"a": {)" + entry + "}}}}";
    QTest::newRow("no holder") << R"({"a": {"autoApprove": [], )" + entry + "}}";
    QTest::newRow("BOM, CRLF, comments and commas")
        << QChar(0xFEFF) + QString("// it's \"mine\"\r\n{\"mcpServers\": { /* } */\r\n\"a\": {") + entry
               + ",}, // [\r\n},}\r\n";
    QTest::newRow("one line")
        << R"({"mcpServers": {"a": {"command": "node \"PROBE\" a 8", "env": {"WORD": "hi"}}}})";
    QTest::newRow("variables")
        << R"({"mcpServers": {"a": {"command": "${UNSET:-node}", "args": ["PROBE", "a", "${env:EIGHT}"], "env": {"WORD": "h${MY_TOKEN:-x}"}}}})";
}

void McpSourcesTest::aFileIsReadAsOtherProgramsWriteIt()
{
    QFETCH(QString, text);
    Scratch user({who("a")});
    qputenv("EIGHT", "8");
    qputenv("MY_TOKEN", "i");
    user.write(user.graftHome / "mcp.json", text.replace("PROBE", qs(probeScript(user))).toStdString());
    const Outcome outcome = user.run();
    QVERIFY2(!outcome.err.contains("mcp.json"), outcome.err.c_str());
    QCOMPARE(user.results().at(0), R"([["a","8"],"hi"])");
}

void McpSourcesTest::aBadEntryIsNamedAndTheOthersRun()
{
    Scratch user({who("good")});
    user.write(user.graftHome / "mcp.json", fill(R"({"mcpServers": {
            "old": {"type": "sse", "url": "http://127.0.0.1/sse"},
            "empty": {},
            "list": {"command": "node", "args": "x"},
            "unset": {"command": "node", "env": {"KEY": "${NO_SUCH}"}},
            "asks": {"command": "node", "args": ["${input:key}"]},
            "twice": %1, "twice": %1,
            "ftp": {"url": "ftp://127.0.0.1"},
            "off": {"command": "${NO_SUCH}", "disabled": true},
            "good": %1}})",
                                                 dumpJson(probe(user, "good"))));
    const Outcome outcome = user.run();
    QCOMPARE(outcome.code, 0);
    VERIFY_CONTAINS(user.results().at(0), "good");
    for (const char *part :
         {R"("old", line 2: Graft does not speak the old "sse")", R"("empty", line 3: it needs either)",
          R"("list", line 4: args)", R"("unset", line 5: the variable NO_SUCH)", R"("asks", line 6)",
          R"("twice", line 7: another server)", "is not an http or https address"})
        VERIFY_CONTAINS(outcome.err, part);
    QVERIFY(!outcome.err.contains("\"off\""));
}

void McpSourcesTest::aFileThatDoesNotParseIsNamedWithoutQuotingIt()
{
    Scratch user;
    user.write(user.graftHome / "mcp.json", "{\"mcpServers\": {\n\"a\": {\"env\": {\"KEY\": \"hush\n}}}}");
    const Outcome outcome = user.run();
    QCOMPARE(outcome.code, 0);
    VERIFY_CONTAINS(outcome.err, "mcp.json: parse error at line ");
    QVERIFY(!outcome.err.contains("hush"));
}

void McpSourcesTest::aFoldersServersRunOnlyWhileExactlyItsFileIsTrusted()
{
    Scratch user;
    writeServers(user, {{"a", probe(user, "own")}});
    writeServers(user, {{"a", probe(user, "first")}}, ".mcp.json");
    const auto answerer = [&](const std::vector<std::string> &flags = {}) {
        user.model.add({who("a"), say("Done.")});
        const Outcome outcome = user.run(flags);
        return user.results().at(0) + outcome.err;
    };
    const std::string untrusted = answerer();
    QVERIFY2(untrusted.starts_with(R"([["own")") && untrusted.contains("once you trust"), untrusted.c_str());
    QVERIFY(startsOf(user, "first").isEmpty());
    VERIFY_CONTAINS(answerer({"--trust"}), R"([["first")");
    VERIFY_CONTAINS(answerer(), R"([["first")");
    writeServers(user, {{"a", probe(user, "second")}}, ".mcp.json");
    VERIFY_CONTAINS(answerer(), R"([["own")");
    QVERIFY(startsOf(user, "second").isEmpty());
}

void McpSourcesTest::trustFromBeforeHoldsWhereThereIsNoSuchFile()
{
    Scratch user;
    user.write(".graft/permissions.json", "{}");
    user.write(
        user.graftHome / "trust.json",
        dumpJson({{user.work.string(), "33f0ae4c7d10e03e2e36e3890b01bd34f53e058d9631341b809ffc99e7f0f77f"}}));
    const Desktop desktop(user);
    QVERIFY(call<api::DescribeTrust>(desktop, {user.work}).state == api::TrustState::Trusted);
}

void McpSourcesTest::safeModeStartsNoServer()
{
    Scratch user;
    writeServers(user, {{"a", probe(user, "a")}});
    writeServers(user, {{"b", probe(user, "b")}}, ".mcp.json");
    QCOMPARE(user.run({"--safe-mode", "--trust"}).code, 0);
    QVERIFY(!offers(user, "mcp__a__who") && startsOf(user, "a").isEmpty() && startsOf(user, "b").isEmpty());
}

void McpSourcesTest::anEditTouchesOnlyTheServersThatItChanges()
{
    Scratch user;
    Json servers{
        {"stays", probe(user, "stays")}, {"goes", probe(user, "goes")}, {"changes", probe(user, "changes")}};
    writeServers(user, servers);
    const Desktop desktop(user);
    QVERIFY(eventually([&] { return isUp(user, "stays") && isUp(user, "goes") && isUp(user, "changes"); }));
    user.write(user.graftHome / "mcp.json", "{\"mcpServers\": ");
    QVERIFY(desktop.shows("There is a mistake in mcp.json."));
    QVERIFY(isUp(user, "goes"));
    servers.erase("goes");
    servers["changes"]["env"]["WORD"] = "new";
    servers["comes"] = probe(user, "comes");
    writeServers(user, servers);
    QVERIFY(eventually(
        [&] { return !isUp(user, "goes") && isUp(user, "comes") && startsOf(user, "changes").size() == 2; }));
    QVERIFY(isUp(user, "stays") && startsOf(user, "stays").size() == 1 && desktop.hides("a mistake"));
}

void McpSourcesTest::foldersShareTheirServersWhichDoNotPileUp()
{
    Scratch user;
    Json trusted;
    for (const char *name : {"1", "2", "3", "4", "5"}) {
        writeServers(user, {{"a", probe(user, name)}}, user.root / name / ".mcp.json");
        trusted[user.root / name] = true;
    }
    user.write(user.root / "1/inner/file", "");
    user.write(user.graftHome / "trust.json", dumpJson(trusted));
    const Desktop desktop(user);
    for (const std::string folder : {"1", "1/inner", "1", "2", "3", "4", "5"}) {
        user.model.add({who("a"), say("Answered " + folder)});
        desktop.session().openNew(user.root / folder);
        desktop.session().send(api::userMessage("Who?"));
        QVERIFY(desktop.finishes(qs("Answered " + folder)));
        VERIFY_CONTAINS(user.results().at(0), fill(R"([["%1")", folder.substr(0, 1)));
    }
    QVERIFY(eventually([&] { return !isUp(user, "1"); }));
    QVERIFY(startsOf(user, "1").size() == 1 && isUp(user, "2"));
    call<api::DistrustFolder>(desktop, {user.root / "2"});
    QVERIFY(eventually([&] { return !isUp(user, "2"); }));
}

void McpSourcesTest::anImportedSecretGoesWithItsServer()
{
    const Scratch user;
    const auto server = [](const char *key) {
        return Json{{"command", "true"}, {"disabled", true}, {"env", {{"API_KEY", key}}}};
    };
    user.write(user.home / ".claude.json",
               dumpJson({{"mcpServers", {{"a", server("quince")}, {"b", server("medlar")}}}}));
    QCOMPARE(user.graft({"plugin", "import", "--all"}).code, 0);
    VERIFY_CONTAINS(user.read(user.graftHome / "credentials.json"), "quince");
    const Desktop desktop(user);
    call<api::RemoveMcpServer>(desktop, "a");
    const std::string stored = user.read(user.graftHome / "credentials.json");
    QVERIFY(!stored.contains("quince") && stored.contains("medlar"));
}

void McpSourcesTest::aSaveKeepsTheRestOfTheText()
{
    Scratch user;
    const Path file = user.graftHome / "mcp.json";
    const auto withLines = [](const QString &text) {
        return QString(text).replace('\n', "\r\n").toStdString();
    };
    user.write(file, withLines(R"({
    "theirs": 1, // kept
    "servers": {
        // The first.
        "z": {"disabled": true, "command": "old", "note": [1], "env": {"KEY": "hush"}}, // of z
        "gone": {"command": "x", "disabled": true}
    }
})"));
    const Desktop desktop(user);
    api::McpServerForm form = call<api::DescribeMcpServer>(desktop, "z");
    QCOMPARE(form.env.at("KEY"), api::secretMask);
    form.target = "new";
    call<api::SaveMcpServer>(desktop, {"z", form});
    call<api::RemoveMcpServer>(desktop, "gone");
    call<api::AddMcpServersFromJson>(desktop, "```json\n"
                                              R"("b": {"command": "y", "disabled": true},)"
                                              "\n```");
    const std::string saved = withLines(R"({
    "theirs": 1, // kept
    "servers": {
        // The first.
        "z": {"disabled": true, "command": "new", "note": [1], "env": {"KEY": "hush"}}, // of z
        "b": {
          "command": "y",
          "disabled": true
        }
    }
})");
    QCOMPARE(user.read(file), saved);

    const auto refusalOf = [&](const std::string &json) {
        return errorOf([&] { call<api::AddMcpServersFromJson>(desktop, json); });
    };
    VERIFY_CONTAINS(refusalOf(R"({"b": {"command": "y"}})"), "named b already");
    VERIFY_CONTAINS(refusalOf(R"({"c": {"command": "y"}, "d": {"type": "sse"}})"), "\"d\": Graft does not");
    VERIFY_CONTAINS(refusalOf(R"({"command": "y", "env": {}})"), "Give each a name");
    form.env = {{"RENAMED", std::string(api::secretMask)}};
    VERIFY_CONTAINS(errorOf([&] { call<api::SaveMcpServer>(desktop, {"z", form}); }), "RENAMED again");
    QCOMPARE(user.read(file), saved);
    user.write(file, saved + "}");
    VERIFY_CONTAINS(refusalOf(R"({"c": {"command": "y"}})"), "must be repaired first");
    QCOMPARE(user.read(file), saved + "}");
}

void McpSourcesTest::whateverItsLayoutAFileIsValidAfterASave_data()
{
    QTest::addColumn<QString>("text");
    QTest::newRow("empty") << "";
    QTest::newRow("only a comment") << "// none";
    QTest::newRow("no holder") << R"({"inputs": []})";
    QTest::newRow("one line") << R"({"mcpServers":{"a":{"command":"x","disabled":true}}})";
    QTest::newRow("bare") << R"({"a":{"command":"x","disabled":true}})";
    QTest::newRow("comments")
        << "{\"servers\": { // one\n\"a\": {\"command\": \"}\", \"disabled\": true} /* , */ , // two\n}}";
}

void McpSourcesTest::whateverItsLayoutAFileIsValidAfterASave()
{
    QFETCH(QString, text);
    Scratch user;
    user.write(user.graftHome / "mcp.json", text.toStdString());
    const Desktop desktop(user);
    const auto saved = [&] {
        return dumpJson(Json::parse(user.read(user.graftHome / "mcp.json"), nullptr, true, true));
    };
    call<api::RemoveMcpServer>(desktop, "a");
    call<api::AddMcpServersFromJson>(
        desktop, R"({"b": {"command": "y", "disabled": true}, "c": {"command": "y", "disabled": true}})");
    call<api::RemoveMcpServer>(desktop, "c");
    VERIFY_CONTAINS(saved(), R"(:{"b":{"command":"y","disabled":true}})");
}

void McpSourcesTest::aPromptIsACommandWithArguments_data()
{
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("arguments");
    QTest::newRow("in order") << "one" << R"({"a":"one"})";
    QTest::newRow("the last takes the rest")
        << "one don't \"stop\"\nx=1" << R"({"a":"one","b":"don't \"stop\"\nx=1"})";
    QTest::newRow("quoted") << R"("New York" "two")" << R"({"a":"New York","b":"two"})";
    QTest::newRow("by name") << R"(b="2 3" one and more)" << R"({"a":"one and more","b":"2 3"})";
}

void McpSourcesTest::aPromptIsACommandWithArguments()
{
    QFETCH(QString, line);
    QFETCH(QString, arguments);
    Scratch user;
    writeServers(user, {{"my probe", probe(user, "a")}});
    user.graft({"run", "--model", "deepseek/scripted", "/my-probe:echo " + line.toStdString()});
    VERIFY_CONTAINS(dumpJson(user.model.requests.at(0).history()),
                    qs(dumpJson(arguments.toStdString())).mid(1).chopped(1).toStdString());
}

void McpSourcesTest::aPromptWaitsForItsServerAndNamesWhatIsMissing()
{
    Scratch user;
    Json slow = probe(user, "a");
    slow["env"]["DELAY"] = 6000;
    writeServers(user, {{"a", slow}});
    const Outcome outcome = user.graft({"run", "--model", "deepseek/scripted", "/a:echo"});
    VERIFY_CONTAINS(outcome.err, "needs a value for a. Its arguments are: <a> [b]");
    QVERIFY(outcome.code != 0 && user.model.requests.empty());
}

void McpSourcesTest::aRunDeclinesAServersQuestionAndSaysSo()
{
    Scratch user(
        {callTool("mcp__a__ask", {{"message", "Your name?"}, {"requestedSchema", {{"type", "object"}}}})});
    writeServers(user, {{"a", probe(user, "a")}});
    const Outcome outcome = user.run();
    QCOMPARE(user.results().at(0), R"({"action":"decline"})");
    VERIFY_CONTAINS(outcome.err, "declined a request of the MCP server a");
}

QTEST_MAIN(McpSourcesTest)
#include "mcpsources_test.moc"
