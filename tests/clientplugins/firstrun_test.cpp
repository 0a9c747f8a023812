#include "desktop.h"

#include <QCheckBox>

using namespace graft;
using namespace graft::test;

class FirstRunTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theFirstRunTakesAKey()
    {
        Scratch user;
        qunsetenv("DEEPSEEK_API_KEY");
        const Desktop desktop(user, {});
        QVERIFY(desktop.shows("Welcome to Graft"));
        QVERIFY(desktop.shows("No Ollama or llama.cpp server is running"));
        desktop.send(" sk-typed-by-hand ");
        QVERIFY(desktop.hides("Welcome to Graft"));
        desktop.send("Hello");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(user.model.requests.at(0).headers.at("authorization"), "Bearer sk-typed-by-hand");
    }

    void theFirstRunOffersWhatOtherAgentsHave_data()
    {
        QTest::addColumn<bool>("hasKey");
        QTest::newRow("with no model") << false;
        QTest::newRow("with a key in the environment") << true;
    }

    void theFirstRunOffersWhatOtherAgentsHave()
    {
        QFETCH(const bool, hasKey);
        Scratch user;
        if (!hasKey)
            qunsetenv("DEEPSEEK_API_KEY");
        user.write(user.home / ".claude/commands/tidy.md", "Tidy up");
        for (const char *name : {"jam", "pie"})
            user.write(user.home / ".codex/skills" / name / "SKILL.md", "About quince");
        const Desktop desktop(user, {});
        QVERIFY(desktop.shows("Graft found 3"));
        desktop.click("Choose what to import");
        desktop.get<QCheckBox>("pie")->click();
        desktop.click(Tr::tr("Import %n item(s)", nullptr, 2));
        QVERIFY(desktop.shows("Install claude-commands"));
        desktop.press(Qt::Key_Escape);
        QVERIFY(desktop.shows("Imported") && desktop.shows("Graft copies"));
        desktop.click(Tr::tr("Import %n item(s)", nullptr, 1));
        QVERIFY(user.exists(user.profilePatch.parent_path() / "skills/jam/SKILL.md"));
        QVERIFY(!user.exists(user.profilePatch.parent_path() / "skills/pie"));
        desktop.click("Install plugin");
        QVERIFY(eventually([&] { return desktop.text().count("Imported") == 2; }));
    }

    void aFoldersHooksAreShownBeforeTheyAreTrustedAndTheirFailuresAfterwards()
    {
        Scratch user;
        const Json group{{"hooks", Json::array({{{"command", "echo Out of quince >&2; exit 1"}}})}};
        user.write(".claude/settings.json", dumpJson({{"hooks", {{"SessionStart", Json::array({group})}}}}));
        const Desktop desktop(user);
        desktop.pick("Trust folder", "Review its programs…");
        VERIFY_CONTAINS(desktop.get<QPlainTextEdit>("Hooks of this folder")->toPlainText().toStdString(),
                        "SessionStart: echo Out of quince");
        desktop.click("Trust and start");
        QVERIFY(eventually([&] { return !desktop.find("Trust folder"); }));
        desktop.get<QPlainTextEdit>("Message")->setFocus();
        desktop.send("Hello");
        QVERIFY(desktop.shows("exit code 1. Out of quince"));
    }

    void theFirstRunFindsALocalServer()
    {
        Scratch user;
        qunsetenv("DEEPSEEK_API_KEY");
        qputenv("LLAMACPP_BASE_URL", (user.model.url() + "/v1").c_str());
        const Desktop desktop(user, {});
        desktop.click("Use llama.cpp");
        QVERIFY(desktop.hides("Welcome to Graft"));
        desktop.send("Hello");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(user.model.requests.at(0).body.at("model"), "scripted");
    }

    void theFirstRunDownloadsAModelForAnEmptyOllama()
    {
        Scratch user(
            {{.raw = {"{\"status\":\"pulling\",\"total\":2000,\"completed\":1000}\n"}},
             {.raw = {"{\"status\":\"success\"}\n"}, .before = [&] { user.model.models = {"pulled"}; }}});
        user.model.models.clear();
        qunsetenv("DEEPSEEK_API_KEY");
        qputenv("OLLAMA_BASE_URL", (user.model.url() + "/v1").c_str());
        const Desktop desktop(user, {});
        desktop.click("Download a model");
        QVERIFY(desktop.shows("the download broke off"));
        desktop.click("Look again");
        desktop.click("Download a model");
        QVERIFY(desktop.get("Model: pulled"));
    }
};

QTEST_MAIN(FirstRunTest)
#include "firstrun_test.moc"
