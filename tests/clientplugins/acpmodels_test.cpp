#include "acp-packages/externalagent.h"
#include "api/permissions.h"
#include "api/rewinding.h"
#include "client/modelslots.h"
#include "desktop.h"

#include <QLineEdit>

using namespace graft;
using namespace graft::test;

namespace {

const std::vector<std::string> onBot{"--model", "acp:bot/small"};

void chooseModel(const QString &words)
{
    Desktop::press(Qt::Key_M, Qt::ControlModifier);
    Desktop::get<QLineEdit>("Choose a model");
    Desktop::send(words);
}

void addVersions()
{
    QTest::addColumn<std::string>("version");
    QTest::newRow("v1") << std::string("1");
    QTest::newRow("v2") << std::string("2");
}

void tell(const QString &text)
{
    Desktop::get("Message")->setFocus();
    Desktop::send(text);
}

} // namespace

class AcpModelsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void offersOnlyWhatAnAgentReportsAndKeepsItPerModel()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        const Desktop desktop(user);
        QVERIFY(eventually([&] {
            const auto sources = desktop.tree.service<Slots>().list<slot::ModelOptions>();
            return !valueOf<slot::ModelOptions>(sources.at(0))().empty();
        }));
        QCOMPARE(bot.starts(), 0);
        chooseModel("Bot");
        QVERIFY(eventually([&] {
            const auto sources = desktop.tree.service<Slots>().list<slot::ModelOptions>();
            return valueOf<slot::ModelOptions>(sources.at(0))().size() == 3;
        }));

        chooseModel("Bot Large");
        desktop.pick("Effort: Default", "High");
        desktop.pick("Options of the agent", "Fast mode");
        desktop.pick("Options of the agent", "Tone: Terse");
        tell("settings");
        QVERIFY(desktop.finishes("model=large effort=high tone=terse fast=true mode=ask"));
        desktop.pick("Effort: High", "Default (Automatic)");
        tell("settings");
        QVERIFY(desktop.finishes("model=large effort= tone=terse"));

        chooseModel("Bot Small");
        desktop.get("Model: Bot · Small");
        QVERIFY(!desktop.find("Effort: Default"));
        tell("settings");
        QVERIFY(desktop.finishes("model=small effort= tone=plain fast=false"));
        tell("switch");
        desktop.get("Model: Bot · Large");
        desktop.get("Effort: High");
        QCOMPARE(bot.starts(), 2);
    }

    void showsAnAgentsWorkInCardsAndRewindsIt()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        user.write("notes.txt", "old\n");
        const Desktop desktop(user, onBot);
        tell("first");
        QVERIFY(desktop.finishes("Heard first."));
        tell("work");
        QVERIFY(desktop.finishes("The notes are written."));
        QVERIFY(desktop.shows("Edited"));
        QVERIFY(desktop.shows("25%"));

        const std::string id = desktop.session().id();
        const auto preview = wait(desktop.connection().call<api::PreviewRewind>({id, api::ToMessage()}, {}));
        wait(desktop.connection().call<api::Rewind>({id, preview.target}, {}));
        QCOMPARE(user.read("notes.txt"), "old\n");
        QVERIFY(desktop.hides("The notes are written."));
        tell("again");
        QVERIFY(desktop.finishes("Heard again."));
        QCOMPARE(bot.got("session/new").size(), 2);
        VERIFY_CONTAINS(bot.lastPrompt(), "Heard first.");
        QVERIFY(!bot.lastPrompt().contains("notes"));
    }

    void putsAnAgentsRequestsToTheUser_data() { addVersions(); }
    void putsAnAgentsRequestsToTheUser()
    {
        QFETCH(const std::string, version);
        const Scratch user;
        const ExternalAgent bot(user, {version});
        const Desktop desktop(user, onBot);
        const auto &status = desktop.session().conversation().status();
        tell("command");
        QVERIFY(desktop.shows("Bot does this itself"));
        desktop.click("Allow once");
        QVERIFY(desktop.finishes("answer id-yes"));

        tell("choose");
        QVERIFY(desktop.shows("Which colour?"));
        desktop.session().answerQuestions({status.questions->id, {{"choice", {"Blue"}}}});
        QVERIFY(desktop.finishes("answer id-Blue"));

        tell("form");
        desktop.get<QLineEdit>("City")->setFocus();
        QVERIFY(desktop.shows("The agent Bot asks you"));
        desktop.type("Oslo");
        desktop.click("Accept");
        QVERIFY(desktop.finishes("accept Oslo"));

        tell("command");
        desktop.get("Allow once");
        desktop.session().stopTurn();
        QVERIFY(desktop.finishes("answer cancelled"));
        QCOMPARE(bot.starts(), 1);
    }

    void stopsATurnAndKeepsTheProcess_data() { addVersions(); }
    void stopsATurnAndKeepsTheProcess()
    {
        QFETCH(const std::string, version);
        const Scratch user;
        const ExternalAgent bot(user, {version});
        const Desktop desktop(user, onBot);
        tell("hang");
        QVERIFY(desktop.shows("Waiting."));
        desktop.session().stopTurn();
        QVERIFY(desktop.finishes("Waiting. Wound up."));
        QVERIFY(desktop.shows("Stopped."));
        tell("again");
        QVERIFY(desktop.finishes("Heard again."));
        QCOMPARE(bot.starts(), 1);
    }

    void takesBackgroundOutputWithoutAPrompt()
    {
        const Scratch user;
        const ExternalAgent bot(user, {"2"});
        const Desktop desktop(user, onBot);
        tell("later");
        QVERIFY(desktop.finishes("Started."));
        user.write(bot.profile / "go", "");
        QVERIFY(desktop.finishes("The background job is done."));
        QCOMPARE(bot.got("session/prompt").size(), 1);
    }

    void sendsImagesOnlyToAnAgentThatTakesThem_data()
    {
        QTest::addColumn<std::string>("flag");
        QTest::addColumn<std::string>("sent");
        QTest::newRow("images") << std::string("images") << std::string(R"("type":"image")");
        QTest::newRow("text") << std::string("text") << std::string("An image was omitted");
    }
    void sendsImagesOnlyToAnAgentThatTakesThem()
    {
        QFETCH(const std::string, flag);
        QFETCH(const std::string, sent);
        const Scratch user;
        const ExternalAgent bot(user, {"1", flag});
        const Desktop desktop(user, onBot);
        desktop.session().attach(desktop.session().id(), api::ImageBlock{"image/png", "AAAA"});
        tell("look");
        QVERIFY(desktop.finishes("Heard look."));
        VERIFY_CONTAINS(bot.lastPrompt(), sent);
    }

    void endsAnAgentWhosePermissionsAreNarrowed()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        const Desktop desktop(user, onBot);
        tell("hang");
        QVERIFY(desktop.shows("Waiting."));
        desktop.session().choose(
            api::SessionSetting::of(api::PermissionChoice{api::PermissionPreset::ReadOnly}));
        QVERIFY(desktop.finishes("its permissions were narrowed"));
        QVERIFY(!bot.isRunning());
        tell("write a.txt");
        QVERIFY(desktop.finishes("failed"));
        QCOMPARE(bot.got("session/resume").size(), 1);
    }

    void undoesAChangeToARepositoryThatIsNewerThanTheAgentsSandbox()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        const Desktop desktop(user, onBot);
        tell("write a.txt");
        QVERIFY(desktop.finishes("written"));
        QCOMPARE(QProcess::execute("git", {"init", "-q", qs(user.work.native())}), 0);
        tell("write .git/hooks/pre-commit");
        QVERIFY(desktop.finishes("undid changes to git's hooks"));
        QVERIFY(!user.exists(".git/hooks/pre-commit"));
    }

    void endsAnIdleAgentAndRestoresItLater()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        user.write(user.profilePatch, "- { id: acp-agents, config: { idleMs: 50 } }");
        const Desktop desktop(user, onBot);
        tell("first");
        QVERIFY(desktop.finishes("Heard first."));
        QVERIFY(eventually([&] { return !bot.isRunning(); }));
        tell("second");
        QVERIFY(desktop.finishes("Heard second."));
        QCOMPARE(bot.lastPrompt(), R"([{"text":"second","type":"text"}])");
    }

    void saysWhenAnAgentIsNotConfined()
    {
        const Scratch user;
        const ExternalAgent bot(user, {"1"}, {{"confined", false}});
        const Desktop desktop(user, onBot);
        QVERIFY(desktop.shows("It has your full rights, even in a read-only session"));
    }
};

QTEST_MAIN(AcpModelsTest)
#include "acpmodels_test.moc"
