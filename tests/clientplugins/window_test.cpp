#include "api/permissions.h"
#include "client/sessionlist.h"
#include "desktop.h"
#include "widgets/label.h"
#include "widgets/outputview.h"

#include <QListView>
#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

Reply held(std::string text)
{
    return {.text = {std::move(text)}, .hold = true};
}

Reply networkCommand(std::string command)
{
    return callTool("bash", {{"command", std::move(command)}, {"description", "Fetch"}, {"network", true}});
}

bool hasEnded(int64_t processId)
{
    // A zombie, which nobody may reap in a container, has an empty command line.
    return eventually(
        [=] { return readTextFile(fill("/proc/%1/cmdline", processId), 4096).value_or("").empty(); });
}

void openFirstListedSession()
{
    auto *list = Desktop::get<QListView>("Sessions");
    QVERIFY(eventually([&] { return list->model()->rowCount() > 1; }));
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      list->visualRect(list->model()->index(1, 0)).center());
}

} // namespace

class WindowTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aFolderIsOfferedTrustOnlyWhileSomethingWaitsForIt()
    {
        Scratch user({say("Hello."), networkCommand("echo fetched"), say("Done.")});
        const Desktop desktop(user);
        QVERIFY(desktop.shows("What shall we do") && !desktop.find("Trust folder"));
        user.write(".graft/permissions.json", R"({"allow": ["network echo *"]})");
        desktop.send("Hi");
        QVERIFY(desktop.finishes("Hello."));
        desktop.pick("Trust folder", "Trust these");
        QVERIFY(eventually([&] { return !desktop.find("Trust folder"); }));
        desktop.get("Message")->setFocus();
        desktop.send("Fetch");
        QVERIFY(desktop.finishes("Done."));
    }

    void aBugIsFixedWithAnApprovalAndTheConversationIsFoundAfterQuitting()
    {
        Scratch user(
            {callTool("read", {{"file_path", "add.py"}}), callTool("grep", {{"pattern", "add"}}),
             callTool("edit", {{"file_path", "add.py"}, {"old_string", "a - b"}, {"new_string", "a + b"}}),
             networkCommand("echo checked; exit 3"), say("Fixed: it **subtracted**.")});
        user.write("add.py", "def add(a, b):\n    return a - b\n");
        int64_t host = 0;
        {
            const Desktop desktop(user);
            QCOMPARE(desktop.window()->focusWidget()->accessibleName(), "Message");
            desktop.send("Fix add");
            QVERIFY(desktop.shows("Allow network access for this command?"));
            QCOMPARE(desktop.get<QPlainTextEdit>("What is asked")->toPlainText(), "echo checked; exit 3");
            QVERIFY(desktop.hides("running"));
            desktop.press(Qt::Key_Y, Qt::AltModifier);
            QVERIFY(desktop.finishes("Fixed: it subtracted."));
            QCOMPARE(user.read("add.py"), "def add(a, b):\n    return a + b\n");
            QVERIFY(desktop.shows("exit 3"));
            QCOMPARE(desktop.get<OutputView>("Output")->text().trimmed(), "checked");

            host = desktop.connection().hostProcessId();
            desktop.press(Qt::Key_Q, Qt::ControlModifier);
            QVERIFY(eventually([&] { return desktop.tree.exitCode == 0; }));
            QVERIFY(hasEnded(host));
        }
        const Desktop desktop(user);
        QVERIFY(desktop.shows("What shall we do in my project é?"));
        openFirstListedSession();
        QVERIFY(desktop.shows("Fixed: it subtracted."));
        QVERIFY(desktop.window()->windowTitle().startsWith("Fix add"));
        desktop.click("Explored 1 file, 1 search");
        QVERIFY(desktop.shows("Searched"));
        desktop.get("Changed files")->setFocus();
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.get("Diff")->isAncestorOf(desktop.get("Changes to add.py")));
        desktop.click("Back to the chat");
        QVERIFY(desktop.get("Changes to add.py"));
    }

    void enterInTheComposerNeverAnswersAnApprovalAndADenialCarriesItsMessage()
    {
        Scratch user({networkCommand("touch ran")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.get("Allow once"));
        desktop.press(Qt::Key_Return);
        desktop.send("y");
        QVERIFY(desktop.get("Queued messages"));
        QVERIFY(desktop.find("Allow once"));

        desktop.press(Qt::Key_M, Qt::AltModifier);
        desktop.send("Use the vendored copy");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(!user.exists("ran"));
        QVERIFY(desktop.shows("denied"));
        VERIFY_CONTAINS(user.results().at(0), "Use the vendored copy");
        QCOMPARE(desktop.window()->focusWidget()->accessibleName(), "Message");
    }

    void aRunningCommandShowsItsOutputAndAnEditIsApprovedByItsDiff()
    {
        Scratch user({bash("echo early; until [ -e go ]; do sleep 0.05; done"),
                      callTool("write", {{"file_path", "new.txt"}, {"content", "words\n"}})});
        const Desktop desktop(user);
        desktop.pick("Permission: Workspace write", "Read only");
        desktop.send("Go");
        QCOMPARE(desktop.get<OutputView>("Output")->text().trimmed(), "early");
        QVERIFY(desktop.shows("running"));
        user.write("go", "");
        QVERIFY(desktop.get("Allow this change?")->isAncestorOf(desktop.get("Changes to new.txt")));
        QVERIFY(!user.exists("new.txt"));
        desktop.click("Allow once");
        QVERIFY(desktop.finishes("Created"));
        QCOMPARE(user.read("new.txt"), "words\n");
    }

    void aKilledHostIsStartedAgainAndEverythingLoggedShowsOnce()
    {
        Scratch user({say("First answer."), held("Half of the second")});
        const Desktop desktop(user);
        desktop.send("One");
        QVERIFY(desktop.finishes("First answer."));
        desktop.send("Two");
        QVERIFY(desktop.shows("Half of the second"));
        const QWidget *window = desktop.window();
        const int64_t host = desktop.connection().hostProcessId();
        ::kill(pid_t(host), SIGKILL);
        desktop.send("Three");

        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(desktop.window(), window);
        QVERIFY(desktop.connection().hostProcessId() != host);
        QVERIFY(desktop.shows("host ended during this turn"));
        const QString said = desktop.get<TranscriptView>("Conversation")->plainText();
        QCOMPARE(said.split('\n', Qt::SkipEmptyParts),
                 QStringList({"One", "First answer.", "Two", "Half of the second",
                              qs(api::describe(api::TurnEndReason{api::TurnEndKind::Interrupted})), "Three",
                              "DONE"}));
    }

    void aReloadInMidTurnKeepsTheTurnTheSessionAndTheDraft()
    {
        Scratch user({held("Before, ")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.shows("Before,"));
        desktop.type("half a thought");
        const int64_t host = desktop.connection().hostProcessId();
        const QPointer<QWidget> first = desktop.get("Message");
        desktop.press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
        desktop.ready();

        QVERIFY(first.isNull());
        QVERIFY(desktop.shows("Before,"));
        user.model.release({"and after."});
        QVERIFY(desktop.finishes("Before, and after."));
        QCOMPARE(desktop.draft(), "half a thought");
        QCOMPARE(desktop.connection().hostProcessId(), host);
        QCOMPARE(user.model.requests.size(), 1);
    }

    void escapeStopsATurnAndAQueuedMessageCanBeTakenBack()
    {
        Scratch user({held("Thinking aloud")});
        const Desktop desktop(user);
        desktop.type("Line one");
        desktop.press(Qt::Key_Return, Qt::ShiftModifier);
        desktop.send("line two");
        QVERIFY(desktop.shows("Thinking aloud"));
        VERIFY_CONTAINS(user.model.requests.at(0).text(), "Line one\\nline two");
        desktop.send("Also this");
        QVERIFY(eventually([&] { return desktop.session().conversation().status().inbox.size() == 1; }));
        desktop.click("Edit");
        QVERIFY(
            eventually([&] { return desktop.draft() == "Also this" && !desktop.find("Queued messages"); }));
        desktop.press(Qt::Key_Escape);
        QVERIFY(desktop.finishes("Stopped."));
        QVERIFY(!desktop.find("Stop"));
    }

    void enterBelongsToAnInputMethodWhileItComposes()
    {
        const Scratch user;
        const Desktop desktop(user);
        desktop.type("Say ");
        QInputMethodEvent composing("ni", {});
        QApplication::sendEvent(desktop.get("Message"), &composing);
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.session().isBlank());
        QInputMethodEvent committed;
        committed.setCommitString("你");
        QApplication::sendEvent(desktop.get("Message"), &committed);
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.finishes("DONE"));
        VERIFY_CONTAINS(user.model.requests.at(0).text(), "Say 你");
    }

    void aRefusedPromptReturnsToTheComposerWithTheReason()
    {
        const Scratch user;
        const Desktop desktop(user);
        std::filesystem::remove(user.work);
        desktop.send("Keep these words");
        QVERIFY(eventually([&] { return desktop.draft() == "Keep these words"; }));
        VERIFY_CONTAINS(desktop.session().refusal(), user.work.string());
        QVERIFY(desktop.shows("Cannot open the folder"));
        std::filesystem::create_directory(user.work);
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.finishes("DONE"));
    }

    void aHostThatCannotStartIsExplainedAndThePromptWaitsForIt()
    {
        const Scratch user;
        const Path host = user.write(
            user.root / "host",
            fill("#!/bin/sh\n[ -e '%1/mended' ] && exec '%2' \"$@\"\necho 'the disk is full' >&2\n",
                 user.root, Scratch::program("graft")));
        permissions(host, std::filesystem::perms::owner_all);
        const Desktop desktop(user, {"--model", "deepseek/scripted"}, host);
        desktop.send("Early words");
        QVERIFY(desktop.shows("Early words"));
        QVERIFY(desktop.shows("the disk is full"));
        user.write(user.root / "mended", "");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(desktop.hides("cannot reach"));
    }

    void settingsChosenBeforeAndAfterTheFirstPromptReachTheHost()
    {
        Scratch user;
        const Desktop desktop(user, {"--model=deepseek/maker/scripted"});
        const auto logged = [&] { return desktop.session().conversation().latest("permission/preset"); };
        desktop.pick("Permission: Workspace write", "Read only");
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(user.model.requests.at(0).body.at("model"), "maker/scripted");
        QCOMPARE(logged(), toJson(api::PermissionChoice{api::PermissionPreset::ReadOnly}));
        desktop.pick("Permission: Read only", "Full access");
        QVERIFY(eventually([&] {
            return logged() == toJson(api::PermissionChoice{api::PermissionPreset::DangerFullAccess});
        }));

        const ModelList &models = desktop.tree.service<ModelList>();
        const api::ModelInfo other = models.provider("deepseek")->models.at(0);
        desktop.click("Model: maker/scripted");
        desktop.send(qs(other.id));
        desktop.send("Again");
        QVERIFY(eventually([&] { return user.model.requests.size() == 2; }));
        QCOMPARE(user.model.requests.at(1).body.at("model"), other.id);
    }

    void eachSessionKeepsItsOwnDraft()
    {
        const Scratch user;
        const Desktop desktop(user);
        desktop.send("First");
        QVERIFY(desktop.finishes("DONE"));
        desktop.type("for the old one");
        desktop.press(Qt::Key_N, Qt::ControlModifier);
        QCOMPARE(desktop.draft(), "");
        desktop.type("for the new one");
        openFirstListedSession();
        QCOMPARE(desktop.draft(), "for the old one");
        desktop.click("New session");
        QCOMPARE(desktop.draft(), "for the new one");
        desktop.press(Qt::Key_PageDown, Qt::ControlModifier);
        QCOMPARE(desktop.draft(), "for the old one");
    }

    void wordsThatNeverReachedAHostAreOfferedByTheNextWindowOnly()
    {
        const Scratch user;
        {
            const Desktop desktop(user, {}, user.root / "no-host");
            desktop.send("Sent");
            desktop.type("Typed");
        }
        {
            const Desktop desktop(user);
            QCOMPARE(desktop.draft(), "Sent\n\nTyped");
            desktop.press(Qt::Key_Return);
            QVERIFY(desktop.finishes("DONE"));
            QCOMPARE(user.model.requests.at(0).body.at("model"), "scripted");
        }
        QCOMPARE(Desktop(user).draft(), "");
    }

    void aRetryCountsDownAndAFailedTurnSaysWhy()
    {
        Scratch user({{.status = 429, .headers = {{"retry-after", "25"}}}, {.status = 401}});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.shows("Trying again in 2"));
        desktop.click("Stop");
        QVERIFY(desktop.finishes("Stopped."));
        desktop.send("Again");
        QVERIFY(desktop.finishes("DEEPSEEK_API_KEY"));
    }

    void reasoningIsFoldedAndMarkupInToolTextStaysText()
    {
        Scratch user({{.calls = {{"<b>odd</b>"}}, .reasoning = "Let me ponder."}});
        const Desktop desktop(user);
        desktop.send("<i>Go</i>");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(desktop.shows("<b>odd</b>"));
        for (const QLabel *label : desktop.window()->findChildren<QLabel *>())
            QCOMPARE(label->textFormat(), Qt::PlainText);
        QVERIFY(!desktop.text().contains("Let me ponder."));
        desktop.click("Thought");
        QVERIFY(desktop.shows("Let me ponder."));
    }

    void aBadCommandLineIsRefusedInWords()
    {
        const Scratch user;
        qputenv("QT_QPA_PLATFORM", "offscreen");
        const Outcome outcome = user.graft({"--model", "no-slash"});
        QVERIFY(outcome.code != 0);
        VERIFY_CONTAINS(outcome.err, "a model is named PROVIDER/ID");
    }

    void commandsAndCompactionsShowAsRows()
    {
        const std::string essay = QString("Lorem ipsum. ").repeated(150).toStdString();
        Scratch user({say(essay + "First"), refuse(400, "The prompt is too long."), held("Notes"),
                      say(essay + "Second"), held("Notes")});
        const Desktop desktop(user);
        desktop.send("Begin");
        QVERIFY(desktop.finishes("First"));
        desktop.send("Go on");
        QVERIFY(desktop.shows("Compacting the conversation"));
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        user.model.release();
        QVERIFY(desktop.finishes("Second"));
        QVERIFY(desktop.shows("Compacted the conversation"));

        desktop.send("/compact");
        QVERIFY(desktop.shows("Compacting the conversation"));
        desktop.press(Qt::Key_Escape);
        QVERIFY(desktop.finishes("Stopped."));
        desktop.send("/context");
        QVERIFY(desktop.finishes("Tool definitions"));
        QVERIFY(desktop.session().starting().empty());
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
