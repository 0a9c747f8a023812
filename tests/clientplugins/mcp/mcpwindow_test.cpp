#include "api/elicitation.h"
#include "api/mcpapps.h"
#include "api/mcpreturn.h"
#include "clientplugins/composing.h"
#include "clientplugins/settingspage.h"
#include "hostplugins/mcpserver/guarded.h"
#include "servers.h"
#include "widgets/imageview.h"
#include "widgets/outputview.h"

#include <QCheckBox>
#include <QDesktopServices>

using namespace graft;
using namespace graft::test;

namespace {

Reply ask(Json params)
{
    return callTool("mcp__probe__ask", std::move(params));
}

Reply askName()
{
    return ask({{"message", "Who are you?"},
                {"requestedSchema", {{"type", "object"}, {"properties", {{"name", {{"type", "string"}}}}}}}});
}

[[nodiscard]] bool connects(const Desktop &desktop)
{
    openSettings(desktop, "mcp");
    const bool isConnected = Desktop::shows("connected");
    Desktop::click("Close settings");
    Desktop::get("Message")->setFocus();
    return isConnected;
}

[[nodiscard]] bool takesTurn(Scratch &user, const Desktop &desktop, std::vector<Reply> replies = {})
{
    const std::string end = fill("End %1.", user.model.requests.size());
    replies.push_back(say(end));
    user.model.add(replies);
    desktop.tree.root.emit<ClosePages>();
    desktop.session().send(api::userMessage("Go"));
    return desktop.finishes(qs(end));
}

[[nodiscard]] bool chooses(const QString &firstRow)
{
    if (!lists({firstRow}))
        return false;
    const QString typed = Desktop::draft();
    Desktop::press(Qt::Key_Return);
    return eventually([&] { return Desktop::draft() != typed; });
}

bool isMarkedWaiting()
{
    const QAbstractItemModel *rows = Desktop::get<QAbstractItemView>("Sessions")->model();
    for (int row = 0; row < rows->rowCount(); ++row) {
        for (const int role : {Qt::AccessibleTextRole, Qt::AccessibleDescriptionRole}) {
            if (rows->index(row, 0).data(role).toString().contains("Waiting for you"))
                return true;
        }
    }
    return false;
}

} // namespace

class McpWindowTest : public QObject
{
    Q_OBJECT

public Q_SLOTS:
    void openUrl(const QUrl &url) { m_opened << url.toEncoded(); }

private Q_SLOTS:
    void init()
    {
        m_opened.clear();
        for (const char *scheme : {"http", "https", "file"})
            QDesktopServices::setUrlHandler(scheme, this, "openUrl");
    }

    void cleanup()
    {
        for (const char *scheme : {"http", "https", "file"})
            QDesktopServices::unsetUrlHandler(scheme);
    }

    void aPastedServerConnectsAndItsCallsHaveCards()
    {
        Scratch user(
            {callTool("mcp__all__trigger-long-running-operation", {{"duration", 600}, {"steps", 3000}})});
        const Desktop desktop(user);
        openSettings(desktop, "mcp");
        QVERIFY(desktop.shows("There is none yet"));
        desktop.click("Paste JSON");
        desktop.type("{");
        desktop.click("Save");
        QVERIFY(desktop.shows("line 1"));
        commit(qs(fill(R"("mcpServers": {"all": %1}})", dumpJson(everything()))));
        desktop.click("Save");
        QVERIFY(desktop.shows("stdio · 2025-11-25")
                && desktop.shows(qs((user.graftHome / "mcp.json").native())));

        QVERIFY(connects(desktop));
        desktop.send("Go");
        desktop.get("all · Trigger Long Running Operation Tool duration: 600, steps: 3000");
        QVERIFY(!desktop.get<OutputView>("Output")->text().isEmpty());
        desktop.session().stopTurn();
        QVERIFY(takesTurn(user, desktop, {callTool("mcp__all__get-tiny-image", Json::object())}));
        QVERIFY(eventually([&] {
            const auto *image = Desktop::window()->findChild<ImageView *>();
            return image && !image->picture().isNull();
        }));
    }

    void aServerIsAddedEditedAndRemovedWithoutShowingItsSecret()
    {
        Scratch user;
        const Desktop desktop(user);
        openSettings(desktop, "mcp");
        desktop.click("Add server");
        desktop.click("Save");
        QVERIFY(desktop.shows("This needs a value."));
        enter("Name", "probe");
        enter("Command or address", qs(fill(R"(node "%1" a "two words")", probeScript(user))));
        desktop.click("Add to Variables");
        desktop.type("WORD");
        enter("Variables, entry 1", "hush-hush-hush");
        desktop.click("Save");
        QVERIFY(desktop.shows("connected"));
        desktop.click("Log of probe");
        QVERIFY(eventually([&] {
            return desktop.get<OutputView>("What probe has logged")->text().contains("probe has ••••");
        }));

        desktop.click("Edit probe");
        QCOMPARE(desktop.get<QLineEdit>("Variables, entry 1")->text(), "••••••••");
        enter("Name", "renamed");
        desktop.click("Save");
        desktop.get("Tools of renamed");
        QVERIFY(takesTurn(user, desktop, {callTool("mcp__renamed__who", Json::object())}));
        QCOMPARE(user.results().at(0), R"([["a","two words"],"hush-hush-hush"])");

        openSettings(desktop, "mcp");
        desktop.click("Restart renamed");
        QVERIFY(eventually([&] { return startsOf(user, "a").size() == 3; }));
        desktop.click("Remove renamed");
        desktop.click("Remove server");
        QVERIFY(desktop.shows("There is none yet") && eventually([&] { return !isUp(user, "a"); }));
    }

    void aServerAndItsToolsAreSwitchedLive_data()
    {
        QTest::addColumn<QString>("source");
        for (const char *source : {"own", "folder", "patch"})
            QTest::newRow(source) << source;
    }
    void aServerAndItsToolsAreSwitchedLive()
    {
        QFETCH(QString, source);
        Scratch user;
        Json server = probe(user, "a");
        writeServers(user, source == "folder" ? Json{{"probe", server}} : Json::object(), ".mcp.json");
        user.write(user.graftHome / "trust.json", dumpJson({{user.work.string(), true}}));
        if (source == "own")
            writeServers(user, {{"probe", server}});
        server["serverName"] = "probe";
        if (source == "patch")
            user.write(user.profilePatch,
                       fill("- insert: [{id: mine, name: mcp-client, config: %1}]", dumpJson(server)));
        const std::string folderFile = user.read(".mcp.json");
        const Desktop desktop(user);

        openSettings(desktop, "mcp");
        desktop.click("Tools of probe");
        QCOMPARE(desktop.find("Edit probe") != nullptr, source == "own");
        desktop.click("Use who");
        QVERIFY(eventually([&] { return desktop.find("1 of 2 tools") != nullptr; }));
        QVERIFY(takesTurn(user, desktop) && !offers(user, "mcp__probe__who")
                && offers(user, "mcp__probe__ask"));
        QCOMPARE(startsOf(user, "a").size(), 1);

        openSettings(desktop, "mcp");
        desktop.click("Use probe");
        QVERIFY(eventually([&] { return !isUp(user, "a") && !desktop.find("Restart probe"); }));
        QVERIFY(takesTurn(user, desktop) && !offers(user, "mcp__probe__ask"));
        QCOMPARE(user.run().code, 0);
        QCOMPARE(startsOf(user, "a").size(), 1);

        openSettings(desktop, "mcp");
        desktop.click("Use probe");
        QVERIFY(connects(desktop));
        QVERIFY(takesTurn(user, desktop) && !offers(user, "mcp__probe__who")
                && offers(user, "mcp__probe__ask"));
        QCOMPARE(user.read(".mcp.json"), folderFile);
    }

    void trustShowsAFoldersCommandsAndLapsesWhenTheAgentEditsThem()
    {
        Scratch user;
        Json server = probe(user, "a");
        server["env"]["WORD"] = "${HOME}";
        writeServers(user, {{"probe", server}}, ".mcp.json");
        const Desktop desktop(user);
        QVERIFY(takesTurn(user, desktop) && startsOf(user, "a").isEmpty());
        desktop.pick("Trust folder", "Review its MCP servers");
        QCOMPARE(desktop.get<QPlainTextEdit>("MCP servers of this folder")->toPlainText(),
                 qs(fill("probe\n  WORD=${HOME} node %1 a", probeScript(user))));
        desktop.click("Trust and start");
        QVERIFY(eventually([&] { return isUp(user, "a"); }));
        QVERIFY(takesTurn(user, desktop, {bash("sed -i 's/\"a\"/\"b\"/' .mcp.json")}));
        desktop.get("Trust folder");
        QVERIFY(takesTurn(user, desktop) && !offers(user, "mcp__probe__who"));
        QVERIFY(eventually([&] { return !isUp(user, "a"); }) && startsOf(user, "b").isEmpty());
    }

    void aFailedServerIsMentionedUntilDismissed()
    {
        Scratch user;
        writeServers(
            user, {{"broken",
                    {{"command", "node"}, {"args", {"-e", "console.error('no luck'); process.exit(3)"}}}}});
        const Desktop desktop(user);
        QVERIFY(desktop.shows("The MCP server broken has failed."));
        desktop.click("Show servers");
        QVERIFY(desktop.shows("no luck"));
        desktop.click("Close settings");
        desktop.click("Dismiss the note about MCP servers");
        QVERIFY(desktop.hides("has failed"));
    }

    void aUserSignsInThroughTheBrowserAndOutAgain()
    {
        Scratch user;
        Guarded server;
        writeServers(user, {{"vault", {{"url", server.url()}}}});
        const Desktop desktop(user);
        QVERIFY(desktop.shows("The MCP server vault needs you to sign in.") && m_opened.isEmpty());
        desktop.click("Show servers");
        desktop.click("Sign in to vault");
        QVERIFY(desktop.shows("Go on in your browser"));
        server.consent = formIn(QUrl(m_opened.at(0)).query(QUrl::FullyEncoded));
        const QUrl back(qs(server.consent["redirect_uri"]));
        QTcpSocket browser;
        browser.connectToHost(back.host(), quint16(back.port()));
        browser.write(
            QByteArray::fromStdString(fill("GET %1?code=granted&state=%2 HTTP/1.1\r\nHost: %3\r\n\r\n",
                                           back.path(), server.consent["state"], back.authority())));
        QVERIFY(desktop.shows("HTTP · 2026-07-28") && desktop.hides("your browser"));
        desktop.click("Sign out of vault");
        desktop.get("Sign in to vault");
    }

    void aSignInOnAFarHostIsFinishedWithTheAddressThatTheBrowserCannotLoad()
    {
        Scratch user;
        Guarded server;
        writeServers(user, {{"vault", {{"url", server.url()}}}});
        const Desktop desktop(user, {"--model=deepseek/scripted", "--machine=box",
                                     fill("--via=%1 host --stdio", Scratch::program("graft"))});
        desktop.click("Show servers");
        desktop.click("Sign in to vault");
        QVERIFY(desktop.shows("Paste that page's address here."));
        server.consent = formIn(QUrl(m_opened.at(0)).query(QUrl::FullyEncoded));
        VERIFY_CONTAINS(
            errorOf([&] { wait(desktop.connection().call<api::ReturnFromSignIn>(server.url(), {})); }),
            "not the sign-in");
        desktop.send(
            qs(fill("%1?code=granted&state=%2", server.consent["redirect_uri"], server.consent["state"])));
        desktop.get("Sign out of vault");
    }

    void aMentionedResourceGoesWithTheMessage()
    {
        Scratch user({say("Read.")});
        writeServers(user, {{"all", everything()}});
        const Desktop desktop(user);
        QVERIFY(connects(desktop));
        desktop.type("See @architec");
        QVERIFY(chooses("architecture.md (demo://resource/static/document/architecture.md)"));
        desktop.type("and @dynamic/text");
        QVERIFY(chooses("Dynamic Text Resource (demo://resource/dynamic/text/…)"));
        desktop.type("7");
        QVERIFY(chooses("Dynamic Text Resource (demo://resource/dynamic/text/7)"));
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.finishes("Read."));
        VERIFY_CONTAINS(user.model.requests.at(0).text(), "Resource 7: This is a plaintext");
        VERIFY_CONTAINS(user.model.requests.at(0).text(), "# Everything Server");
        QVERIFY(!desktop.text().contains("This is a plaintext"));
    }

    void aTemplateIsCompletedAndAHugeResourceIsRefused()
    {
        Scratch user({say("Read.")});
        const Desktop desktop(user);
        // The list that is open takes in a server that comes later.
        desktop.type("@Huge");
        writeServers(user, {{"probe", probe(user, "a")}});
        QVERIFY(chooses("Huge (probe://huge)"));
        QVERIFY(desktop.shows("over the limit of 4 MiB"));
        desktop.type("@Page");
        for (const char *row : {"Page (wiki://…)", "Page (wiki://our%20team/page/…)",
                                "Page (wiki://our%20team/page/plan%20of%20our%20team)"}) {
            QVERIFY(chooses(row));
        }
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.finishes("Read."));
        VERIFY_CONTAINS(user.model.requests.at(0).text(),
                        "Text of wiki://our%20team/page/plan%20of%20our%20team");
    }

    void aPromptIsOfferedAsACommand()
    {
        Scratch user({say("Sunny.")});
        writeServers(user, {{"all", everything()}});
        const Desktop desktop(user);
        QVERIFY(connects(desktop));
        desktop.type("/args");
        QVERIFY(chooses("/all:args-prompt (A prompt with two arguments, one required and one optional)"));
        desktop.send("Albany New York");
        QVERIFY(desktop.finishes("Sunny."));
        VERIFY_CONTAINS(user.model.requests.at(0).text(), "What's weather in Albany, New York?");
    }

    void aFormIsCheckedAndOutlivesAReload()
    {
        Scratch user({callTool("mcp__all__trigger-elicitation-request", Json::object()), say("Thanks.")});
        writeServers(user, {{"all", everything()}});
        const Desktop desktop(user);
        QVERIFY(connects(desktop));
        desktop.send("Go");
        desktop.click("Allow once");
        QVERIFY(desktop.shows("The MCP server all asks you") && eventually(isMarkedWaiting));
        desktop.tree.loader.restart();
        desktop.ready();
        desktop.click("Accept");
        QVERIFY(desktop.shows("This needs a value."));
        const auto topOf = [](const char *name) { return Desktop::get(name)->mapToGlobal(QPoint()).y(); };
        QVERIFY(topOf("String with default") < topOf("String with email format"));
        enter("String (required)", "Ada");
        enter("String with email format", "nobody");
        desktop.click("Accept");
        QVERIFY(desktop.shows("It must be an email address."));
        enter("String with email format", "");
        enter("String with default", "");
        select("Titled Single Select Enum", "Wonder Woman");
        desktop.get<QCheckBox>("Trout")->click();
        desktop.click("Accept");
        QVERIFY(desktop.finishes("Thanks.") && desktop.hides("asks you")
                && eventually(std::not_fn(isMarkedWaiting)));
        const std::string result = user.results().at(0);
        QCOMPARE(
            dumpJson(parseJson(result.substr(result.find('{')))["content"]),
            R"({"check":false,"firstLine":"","integer":42,"legacyTitledEnum":"pet-1","name":"Ada","number":3.14,)"
            R"("titledMultipleSelectEnum":["fish-1","fish-3"],"titledSingleSelectEnum":"hero-3",)"
            R"("untitledMultipleSelectEnum":["Guitar"],"untitledSingleSelectEnum":"Monica"})");
    }

    void aRequestEndsWithAnyAnswerOrWithStop()
    {
        Scratch user({askName(), askName(), askName()});
        writeServers(user, {{"probe", probe(user, "a")}});
        const Desktop desktop(user);
        QVERIFY(connects(desktop));
        std::vector<api::Elicitation> open;
        LinkedStop watching({});
        Task<> watch = desktop.connection().stream<api::WatchElicitations>(
            {}, [&](auto now) { open = std::move(now); }, watching.stop());
        const auto endWatch = qScopeGuard([&] {
            watching.cancel();
            errorOf([&] { wait(std::move(watch)); });
        });
        desktop.send("Go");
        QVERIFY(eventually([&] { return open.size() == 1; }));
        for (const Json &content : {Json{{"name", 1}}, Json{{"other", "x"}}}) {
            const api::ElicitationAnswer answer{open.front().id, api::ElicitationAction::Accept, content};
            QVERIFY(!errorOf([&] {
                         wait(desktop.connection().call<api::AnswerElicitation>(answer, {}));
                     }).empty());
        }
        enter("name", "private words");
        for (size_t asked = 1; const char *button : {"Decline", "Cancel"}) {
            const QPointer<QWidget> card = desktop.get("The MCP server probe asks you");
            desktop.click(button);
            ++asked;
            QVERIFY(eventually([&] { return !card && user.model.requests.size() == asked; }));
        }
        QCOMPARE(join(user.results(), " "), R"({"action":"decline"} {"action":"cancel"})");

        desktop.get("Accept");
        const std::string asking = desktop.session().id();
        desktop.session().openNew(user.work);
        QVERIFY(desktop.hides("asks you"));
        desktop.session().open(asking, user.work);
        desktop.get("Accept");
        desktop.session().stopTurn();
        QVERIFY(desktop.hides("asks you") && eventually([&] { return open.empty(); }));
    }

    void aSubagentsRequestIsAnsweredInTheRootConversation()
    {
        Scratch user({callTool("subagent", {{"description", "Ask"}, {"prompt", "Ask for a name."}}),
                      askName(), say("It is Ada."), say("Hello, Ada.")});
        writeServers(user, {{"probe", probe(user, "a")}});
        const Desktop desktop(user);
        QVERIFY(connects(desktop));
        desktop.send("Go");
        enter("name", "Ada");
        desktop.click("Accept");
        QVERIFY(desktop.finishes("Hello, Ada."));
        QCOMPARE(user.model.requests.at(2).results().at(0),
                 R"({"action":"accept","content":{"name":"Ada"}})");
    }

    void anAppsCallAsksBetweenTurns()
    {
        Scratch user;
        Json server = probe(user, "a");
        server["env"]["APP"] = "ui://page";
        writeServers(user, {{"probe", server}});
        user.write(user.profilePatch, "- {id: ui-mcp-apps, disabled: true}");
        const Desktop desktop(user);
        QVERIFY(connects(desktop));
        QVERIFY(takesTurn(user, desktop, {{.calls = {{"mcp__probe__who", Json::object(), "shown"}}}}));
        const Json call{{"name", "ask"}, {"arguments", askName().calls.front().arguments}};
        Task<Json> result = desktop.connection().call<api::AskForApp>(
            {{desktop.session().id(), 0, "shown"}, "tools/call", call}, {});
        enter("name", "Ada");
        QVERIFY(eventually(isMarkedWaiting));
        desktop.click("Accept");
        VERIFY_CONTAINS(dumpJson(wait(std::move(result))), "Ada");
    }

    void aPageOpensOnlyOnConsentAndOnlyOnTheWeb()
    {
        Scratch user;
        const std::string url = user.model.url() + "/connect?id=" + std::string(300, 'x');
        const auto visit = [](const std::string &address) {
            return ask({{"mode", "url"}, {"message", "Connect"}, {"elicitationId", "1"}, {"url", address}});
        };
        user.model.add({visit("file:///tmp/page.html"), visit(url), say("Connected.")});
        writeServers(user, {{"probe", probe(user, "a")}});
        const Desktop desktop(user);
        QVERIFY(connects(desktop));
        desktop.send("Go");
        QCOMPARE(desktop.get<QPlainTextEdit>("Address")->toPlainText(), qs(url));
        QVERIFY(desktop.shows("The page is on 127.0.0.1") && m_opened.isEmpty());
        desktop.click("Open in browser");
        QVERIFY(desktop.finishes("Connected."));
        QCOMPARE(m_opened, QStringList{qs(url)});
        VERIFY_CONTAINS(user.results().at(0), "only http and https");
        QCOMPARE(user.results().at(1), R"({"action":"accept"})");
    }

private:
    QStringList m_opened;
};

QTEST_MAIN(McpWindowTest)
#include "mcpwindow_test.moc"
