#include "agentspage.h"
#include "widgets/terminalview.h"

#include <QDesktopServices>

using namespace graft;
using namespace graft::test;

namespace {

/// The page, open on one agent, whose every message from Graft is checked.
struct Page
{
    explicit Page(int version = 1, const Json &config = Json::object())
    {
        // In its sandbox, the tap can write only to the profile.
        create_symlink(user.write(profile / "tap.jsonl", ""), user.root / "acp-tap.jsonl");
        Json entry = pilot(user, version);
        entry["args"] = tap.around({"node", pilotScript(user), std::to_string(version)});
        writeAgents(user, {{"pilot", entry}});
        configurePage(user, config);
        openSettings(desktop.emplace(user), "agents");
    }

    bool wasAskedToAuthenticate() const { return user.exists(profile / "notes"); }

    Scratch user;
    AcpTap tap{user};
    Path profile = profileOf(user);
    std::optional<Desktop> desktop;
};

void signInWith(const QString &method)
{
    Desktop::click("Sign in to Pilot");
    Desktop::click("Continue with " + method);
}

[[nodiscard]] bool typesInTerminal(const QString &word)
{
    const auto isPrompted = [] {
        const auto *view = Desktop::find<TerminalView>("Sign-in terminal");
        return view && view->text().trimmed() == "Word:" && view->hasFocus();
    };
    if (!eventually(isPrompted))
        return false;
    Desktop::send(word);
    return true;
}

void bothVersions()
{
    QTest::addColumn<int>("version");
    QTest::newRow("v1") << 1;
    QTest::newRow("v2") << 2;
}

} // namespace

class AgentSignInTest : public QObject
{
    Q_OBJECT

public Q_SLOTS:
    void openUrl(const QUrl &url) { m_opened << url.toEncoded(); }

private Q_SLOTS:
    void init()
    {
        m_opened.clear();
        QDesktopServices::setUrlHandler("https", this, "openUrl");
    }

    void cleanup() { QDesktopServices::unsetUrlHandler("https"); }

    void anAgentThatWorksIsNeverAskedToAuthenticateUnlessTheUserSwitches_data() { bothVersions(); }
    void anAgentThatWorksIsNeverAskedToAuthenticateUnlessTheUserSwitches()
    {
        QFETCH(const int, version);
        const Page page(version);
        page.user.write(page.profile / "account", "old");
        Desktop::click("Sign in to Pilot");
        QVERIFY(Desktop::shows("You were signed in already."));
        QVERIFY(Desktop::shows(QString("pilot 7.1 · ACP %1").arg(version)));
        QVERIFY(!page.wasAskedToAuthenticate());

        Desktop::pick("More for Pilot", "Switch");
        Desktop::click("Continue with Form");
        enter("Team", "new");
        Desktop::click("Accept");
        QVERIFY(Desktop::shows("You are signed in."));
        QCOMPARE(page.user.read(page.profile / "account"), "new");

        Desktop::pick("More for Pilot", "Sign out");
        QVERIFY(Desktop::shows("needs a sign-in"));
        QVERIFY(!isPilotRunning(page.user));
        QCOMPARE(page.tap.faults("client"), "");
    }

    void anotherFailureStaysAsItIsAndStartsNoSignIn()
    {
        const Page page;
        page.user.write(page.profile / "offline", "");
        Desktop::click("Sign in to Pilot");
        QVERIFY(Desktop::shows("proxy refused"));
        QVERIFY(!Desktop::find("Continue with Form"));
        QVERIFY(!page.wasAskedToAuthenticate());
        std::filesystem::remove(page.profile / "offline");
        Desktop::click("Try again");
        QVERIFY(Desktop::shows("Choose how to sign in."));
    }

    void aPageOpensOnlyOnConsentAndOnlyASessionConfirms_data()
    {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("address");
        QTest::newRow("printed") << "Printed page" << "https://login.example/device?code=42";
        QTest::newRow("opened") << "Opened page" << "https://login.example/opened";
        QTest::newRow("asked") << "Asked page" << "https://login.example/asked";
    }
    void aPageOpensOnlyOnConsentAndOnlyASessionConfirms()
    {
        QFETCH(const QString, method);
        QFETCH(const QString, address);
        const Page page;
        signInWith("Nothing");
        QVERIFY(Desktop::shows("The agent still asks for a sign-in."));
        Desktop::click("Continue with " + method);
        QVERIFY(Desktop::shows("The page is on login.example"));
        QVERIFY(m_opened.empty());
        Desktop::click("Open in browser");
        QCOMPARE(m_opened, {address});
        QVERIFY(Desktop::shows("Waiting for the agent."));
        page.user.write(page.profile / "visited", "");
        QVERIFY(Desktop::shows("You are signed in."));
        QVERIFY(Desktop::shows("ready"));
        QCOMPARE(page.tap.faults("client"), "");
    }

    void aTerminalMethodRunsTheAgentsCommandAndIsThenConfirmed_data() { bothVersions(); }
    void aTerminalMethodRunsTheAgentsCommandAndIsThenConfirmed()
    {
        QFETCH(const int, version);
        const Page page;
        writeAgents(page.user, {{"pilot", pilot(page.user, version)}});
        signInWith("Terminal");
        QVERIFY(typesInTerminal("wrong"));
        QVERIFY(Desktop::shows("the exit code 3"));
        Desktop::click("Continue with Terminal");
        QVERIFY(typesInTerminal("useless"));
        QVERIFY(Desktop::shows("The agent still asks for a sign-in."));
        Desktop::click("Continue with Terminal");
        QVERIFY(typesInTerminal("sesame"));
        QVERIFY(Desktop::shows("You are signed in."));
        QVERIFY(!page.wasAskedToAuthenticate());
    }

    void aCheckAndASignInAreConfinedIfTheTurnsAre_data()
    {
        QTest::addColumn<bool>("isConfined");
        QTest::newRow("confined") << true;
        QTest::newRow("not confined") << false;
    }
    void aCheckAndASignInAreConfinedIfTheTurnsAre()
    {
        QFETCH(const bool, isConfined);
        const Page page;
        Json entry = pilot(page.user);
        entry.update(
            {{"confined", isConfined}, {"env", {{"PILOT_REACH", (page.user.home / "reached").string()}}}});
        writeAgents(page.user, {{"pilot", entry}});
        QVERIFY(isConfined || Desktop::shows("no sandbox"));
        signInWith("Terminal");
        QVERIFY(typesInTerminal("sesame"));
        QVERIFY(Desktop::shows("You are signed in."));
        for (const char *start : {"reach", "reach--login"})
            QCOMPARE(page.user.read(page.profile / start), isConfined ? "false,false" : "true,true");
    }

    void aKeyIsKeptOnlyIfItWorksAndIsNeverShown()
    {
        const Page page(2);
        const auto offer = [](const QString &key) {
            enter("API key", key);
            Desktop::click("Continue with Key");
        };
        const auto stored = [&] { return qs(page.user.read(page.user.graftHome / "credentials.json")); };
        signInWith("Key");
        QVERIFY(Desktop::shows("This needs a value."));
        offer("right-key");
        QVERIFY(Desktop::shows("You are signed in."));
        QVERIFY(saves(page.user, "acp-agents.json", {"agents", "pilot", "secrets"}, {"PILOT_KEY"}));

        Desktop::pick("More for Pilot", "Switch");
        offer("mistyped-key");
        QVERIFY(Desktop::shows("the key [masked secret: stored key] is refused"));
        QVERIFY(stored().contains("right-key") && !stored().contains("mistyped-key"));
        Desktop::click("Cancel the sign-in");
        QVERIFY(Desktop::shows("ready"));
        Desktop::click("Sign in to Pilot");
        QVERIFY(Desktop::shows("You were signed in already."));

        Desktop::pick("More for Pilot", "Sign out");
        QVERIFY(Desktop::shows("needs a sign-in"));
        QVERIFY(!stored().contains("right-key"));
        QCOMPARE(page.tap.faults("client"), "");
    }

    void theProcessEndsWithTheSignIn_data()
    {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("end");
        for (const char *method : {"Printed page", "Form", "Terminal"}) {
            for (const char *end : {"cancel", "settings", "window", "unload"})
                QTest::addRow("%s, %s", method, end) << method << end;
        }
    }
    void theProcessEndsWithTheSignIn()
    {
        QFETCH(const QString, method);
        QFETCH(const QString, end);
        Page page;
        writeAgents(page.user, {{"pilot", pilot(page.user)}});
        signInWith(method);
        if (method == "Terminal")
            QVERIFY(eventually(
                [] { return Desktop::get<TerminalView>("Sign-in terminal")->text().contains("Word:"); }));
        else
            QVERIFY(Desktop::shows(method == "Form" ? "Who is it?" : "The page is on"));
        QVERIFY(isPilotRunning(page.user));
        if (end == "cancel")
            Desktop::click("Cancel the sign-in");
        else if (end == "settings")
            Desktop::click("Close settings");
        else if (end == "window")
            page.desktop.reset();
        else
            page.user.write(page.user.profilePatch, R"([{"id": "acp-settings", "disabled": true}])");
        QVERIFY(eventually([&] { return !isPilotRunning(page.user); }));
    }

    void aSignInExpires()
    {
        const Page page(1, {{"timeoutMs", 3000}});
        Desktop::click("Sign in to Pilot");
        QVERIFY(Desktop::shows("This took too long"));
        QVERIFY(eventually([&] { return !isPilotRunning(page.user); }));
    }

private:
    QStringList m_opened;
};

QTEST_MAIN(AgentSignInTest)
#include "agentsignin_test.moc"
