#include "../hostplugins/acp-delegation/worker.h"
#include "api/worktrees.h"
#include "client/navigation.h"
#include "client/sessionlist.h"
#include "desktop.h"
#include "support/childscripts.h"

using namespace graft;
using namespace graft::test;

namespace {

void makeRepository(const Scratch &user)
{
    Program shell;
    shell.setWorkingDirectory(qs(user.work.native()));
    shell.start(
        "bash",
        {"-ec",
         "git init -q -b main; git -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m First"});
    QCOMPARE(shell.finish().code, 0);
}

} // namespace

/// Sub-agents and worktrees in the window.
class DelegatingTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aRowShowsWhatAChildDoesAndOpensItWithAWayBack()
    {
        Scratch user({calling({child("Survey")}), say("All surveyed")});
        ChildScripts scripts(user.model);
        scripts["Survey"] = {gate("survey"), say("Three quinces")};
        const Desktop desktop(user);
        Desktop::send("Look around");
        QVERIFY(Desktop::shows("bash touch survey.ready"));
        const std::string root = desktop.session().id();
        Desktop::click("Open Survey");
        QVERIFY(Desktop::shows("has the model and permissions of “Look around”"));
        QVERIFY(!Desktop::find("Permission: Workspace write"));
        user.write("survey.go", "");
        QVERIFY(Desktop::shows("Three quinces"));
        QCOMPARE(desktop.tree.service<SessionList>().byWorkspace().at(0).sessions.size(), 1);

        Desktop::press(Qt::Key_Left, Qt::AltModifier);
        QVERIFY(desktop.finishes("All surveyed") && Desktop::shows("Finished · "));
        QCOMPARE(desktop.session().id(), root);
        QVERIFY(Desktop::find("Permission: Workspace write") && !Desktop::find("Back to the parent session"));
    }

    void eachTaskOfAnExternalAgentHasARowWithItsAgentModelAndFailure()
    {
        Scratch user({delegating("> fail no quota", {{"mode", "wait"}}), say("It failed")});
        const Worker worker(user);
        const Desktop desktop(user);
        Desktop::send("Go");
        QVERIFY(desktop.finishes("It failed") && Desktop::shows("Failed · "));
        QVERIFY(Desktop::shows("Worker\nModel small") && Desktop::shows("no quota"));

        const Json first = parseJson(user.results().at(0));
        user.model.add(
            {callTool("send_message", {{"subagent_id", first.at("subagentId")}, {"message", "> ask launch"}}),
             say("Sent")});
        Desktop::send("Again");
        QVERIFY(Desktop::shows("Waiting for you") && Desktop::shows("Failed · "));
        QTest::mouseClick(Desktop::get("Open job")->parentWidget(), Qt::LeftButton, {}, {4, 4});
        QVERIFY(Desktop::shows("is waiting for your answer"));
    }

    void childrenOfAnIdleSessionAreStoppedOneByOneOrAllAtOnce()
    {
        Scratch user({calling({backgroundChild("One"), backgroundChild("Two")}), say("Under way")});
        ChildScripts scripts(user.model);
        scripts["One"] = scripts["Two"] = {gate("never")};
        const Desktop desktop(user);
        Desktop::send("Go");
        QVERIFY(desktop.finishes("Under way") && Desktop::shows("in the background: 2"));
        QVERIFY(eventually(
            [&] { return desktop.tree.service<SessionList>().hasBusySubagent(desktop.session().id()); }));
        Desktop::press(Qt::Key_J, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(Desktop::shows("Sub-agents") && Desktop::hides("No tasks"));
        Desktop::click("Stop One");
        QVERIFY(Desktop::shows("in the background: 1"));
        Desktop::click("Stop all");
        QVERIFY(eventually([] { return Desktop::text().count("Stopped") == 4; }));
        QVERIFY(Desktop::hides("at work"));
        QVERIFY(eventually(
            [&] { return !desktop.tree.service<SessionList>().hasBusySubagent(desktop.session().id()); }));
        QCOMPARE(scripts.requestsOf({}).size(), 2);
    }

    void aChildsQuestionIsAnsweredInTheRootWhileTurnsComeAndGo()
    {
        Scratch user({calling({backgroundChild("Asker")}), say("Under way"), say("Still here")});
        ChildScripts scripts(user.model);
        scripts["Asker"] = {callTool(
            "ask_user_question",
            parseJson(
                R"({"questions": [{"id": "q", "question": "Which fruit?", "options": [{"label": "Pear"}]}]})"))};
        const Desktop desktop(user);
        Desktop::send("Go");
        QVERIFY(desktop.finishes("Under way") && Desktop::shows("Asked by sub-agent “Asker”"));
        desktop.session().send(api::userMessage("Hello"));
        QVERIFY(desktop.finishes("Still here"));
        Desktop::click("Open Asker");
        QVERIFY(Desktop::shows("“Go” is waiting for your answer"));
        Desktop::click("Go there");
        QVERIFY(Desktop::shows("Which fruit?"));
        QVERIFY(eventually([&] {
            Desktop::press(Qt::Key_1, Qt::AltModifier);
            return !scripts.resultsOf("Asker").empty();
        }));
        VERIFY_CONTAINS(scripts.resultsOf("Asker").at(0), "Pear");
    }

    void aBlankSessionBeginsInAWorktreeWhichSettingsRemovesOnlyWithConsent()
    {
        const Scratch user({bash("touch draft"), say("Drafted")});
        makeRepository(user);
        const Desktop desktop(user);
        Desktop::pick("Work in: This folder", "Worktree");
        Desktop::get("Message")->setFocus();
        Desktop::send("Draft it");
        QVERIFY(desktop.finishes("Drafted"));
        QVERIFY(eventually(
            [&] { return desktop.session().branch().value_or("").starts_with("graft/draft-it-"); }));
        QVERIFY(Desktop::get("Branch: " + qs(*desktop.session().branch())));
        const Path folder = desktop.session().folder();
        QVERIFY(!user.exists("draft") && user.exists(folder / "draft"));
        QCOMPARE(desktop.tree.service<SessionList>().byWorkspace().at(0).folder, user.work.string());

        desktop.tree.root.emit<OpenSettings>("worktrees");
        Desktop::click("Remove " + qs(desktop.session().branch().value()));
        Desktop::click("Discard the work");
        QVERIFY(Desktop::shows("There is none."));
        QVERIFY(!user.exists(folder));
    }

    void aWorktreeThatCannotBeMadeKeepsTheDraft()
    {
        const Scratch user;
        user.write(".git/HEAD", "ref: refs/heads/main\n");
        const Desktop desktop(user);
        Desktop::pick("Work in: This folder", "Worktree");
        Desktop::get("Message")->setFocus();
        Desktop::send("Keep me");
        QVERIFY(Desktop::shows("No worktree was made"));
        QCOMPARE(Desktop::draft(), "Keep me");
        QVERIFY(user.model.requests.empty());
    }
};

QTEST_MAIN(DelegatingTest)
#include "delegating_test.moc"
