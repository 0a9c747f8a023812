#include "lists.h"
#include "settingspage.h"
#include "support/childscripts.h"

#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

bool hasGrep(const Scratch &user)
{
    return std::ranges::count(user.model.requests.back().toolNames(), "grep") > 0;
}

} // namespace

class PresetViewsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aBlankSessionPicksItsPresetAndThenOnlyShowsIt()
    {
        const Scratch user({say("Small"), say("Whole")});
        const Desktop desktop(user);
        Desktop::pick("Preset: Standard", "Minimal");
        Desktop::get("Message")->setFocus();
        Desktop::send("Go");
        QVERIFY(desktop.finishes("Small"));
        QVERIFY(!hasGrep(user));

        Desktop::click("Preset: Minimal");
        QVERIFY(Desktop::shows("With the preset Minimal"));
        Desktop::type("tool edit");
        QVERIFY(comesToList("Capabilities", {"edit"}));
        QVERIFY(Desktop::shows("tool-fs, in the profile") && Desktop::shows("in each request"));
        Desktop::press(Qt::Key_Escape);

        Desktop::press(Qt::Key_N, Qt::ControlModifier);
        Desktop::get("Preset: Standard");
        Desktop::send("Go");
        QVERIFY(desktop.finishes("Whole"));
        QVERIFY(hasGrep(user));
    }

    void aPresetThatCannotStartGivesTheDraftBack()
    {
        const Scratch user;
        user.write(user.graftHome / "presets/bad/agent.cordis.yml", "- name: absent");
        const Desktop desktop(user);
        Desktop::pick("Preset: Standard", "bad");
        Desktop::get("Message")->setFocus();
        Desktop::send("Go");
        QVERIFY(Desktop::shows("no plugin named \"absent\""));
        QCOMPARE(Desktop::draft(), "Go");
        runCommand("Show what the agent has");
        QVERIFY(Desktop::shows("cannot be inspected"));
        Desktop::press(Qt::Key_Escape);
        Desktop::pick("Preset: bad", "Standard");
        Desktop::click("Send");
        QVERIFY(desktop.finishes("DONE"));
    }

    void aPresetIsCopiedEditedMadeTheDefaultAndDeleted()
    {
        const Scratch user;
        const Path file = user.graftHome / "presets/mine/agent.cordis.yml";
        const Desktop desktop(user);
        openSettings(desktop, "presets");
        Desktop::click("Copy Minimal");
        enter("Copy Minimal", "mine");
        auto *rows = Desktop::get<QPlainTextEdit>("Rows of the preset");
        QVERIFY(rows->toPlainText().contains("tool-filter"));
        rows->setPlainText("- name: persona\n- { id: secret-mask, disabled: true }");
        Desktop::click("Save");
        QVERIFY(Desktop::shows("Line 2: a preset cannot leave out secret-mask"));
        QCOMPARE(rows->textCursor().blockNumber(), 1);
        VERIFY_CONTAINS(user.read(file), "tool-filter");

        // Leaving Settings keeps the edit.
        rows->setPlainText("- { id: tool-fs-search, disabled: true }");
        desktop.tree.root.emit<ClosePages>();
        openSettings(desktop, "presets");
        Desktop::click("Save");
        Desktop::click("Make mine the default");
        Desktop::get("Make Standard the default");
        desktop.tree.root.emit<ClosePages>();
        Desktop::get("Preset: mine");
        Desktop::get("Message")->setFocus();
        Desktop::send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(!hasGrep(user));

        openSettings(desktop, "presets");
        Desktop::click("Delete mine");
        Desktop::click("Delete the preset");
        QVERIFY(eventually([&] { return !Desktop::find("Edit mine") && !user.exists(file); }));
        desktop.tree.root.emit<ClosePages>();
        Desktop::get("Preset: mine");
    }

    void theStripPausesResumesAndClearsAGoal()
    {
        Scratch user({say("Some"), heldReply("Second"), say("Third"), heldReply("Fourth")});
        const Desktop desktop(user);
        Desktop::send("/goal --rounds 3 Count the quinces");
        QVERIFY(Desktop::shows("Second") && Desktop::shows("Round 2 of 3"));
        Desktop::click("Pause the goal");
        QVERIFY(Desktop::shows("Goal paused"));
        Desktop::click("Resume the goal");
        QVERIFY(Desktop::shows("Budget used up"));
        Desktop::click("Resume the goal");
        QVERIFY(Desktop::shows("Fourth") && Desktop::shows("Round 1 of 3"));
        Desktop::click("Clear the goal");
        QVERIFY(desktop.finishes("The goal is cleared."));
        QVERIFY(!Desktop::find("Goal"));
        QCOMPARE(user.model.requests.size(), 4);
    }

    void aGoalThatWaitsForASubagentIsNotShownAsPausedWhenItsSessionIsOpenedAgain()
    {
        Scratch user({calling({backgroundChild("a")}), say("Waiting")});
        ChildScripts scripts(user.model);
        scripts["a"] = {gate("a")};
        const Desktop desktop(user);
        Desktop::send("/goal Count the quinces");
        QVERIFY(desktop.finishes("Waiting"));
        const std::string id = desktop.session().id();
        Desktop::press(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(Desktop::hides("Waiting"));
        desktop.session().open(id, user.work);
        QVERIFY(Desktop::shows("Waiting") && Desktop::shows("Sub-agents at work"));
        Desktop::click("Pause the goal");
        QVERIFY(Desktop::shows("Goal paused") && Desktop::hides("Sub-agents at work"));
        QCOMPARE(scripts.requestsOf({}).size(), 2);
    }

    void aKilledHostLeavesNoGoalOrSubagentShownAtWork_data()
    {
        QTest::addColumn<bool>("isInTurn");
        QTest::newRow("in a turn") << true;
        QTest::newRow("while the goal waits") << false;
    }
    void aKilledHostLeavesNoGoalOrSubagentShownAtWork()
    {
        QFETCH(bool, isInTurn);
        Scratch user({calling({backgroundChild("a")}), isInTurn ? heldReply("Waiting") : say("Waiting")});
        ChildScripts scripts(user.model);
        scripts["a"] = {gate("a")};
        const Desktop desktop(user);
        Desktop::send("/goal Count the quinces");
        QVERIFY(isInTurn ? Desktop::shows("Waiting") : desktop.finishes("Waiting"));
        QVERIFY(eventually([&] { return user.exists("a.ready"); }));
        ::kill(pid_t(desktop.connection().hostProcessId()), SIGKILL);
        QVERIFY(Desktop::shows("Goal paused") && Desktop::hides("Sub-agents at work"));
    }

    void theDialogSchedulesListsAndRemovesPrompts()
    {
        const Scratch user({say("Counted")});
        const Desktop desktop(user);
        runCommand("Show scheduled prompts");
        QVERIFY(Desktop::shows("Nothing is scheduled."));
        enter("Prompt", "Report");
        enter("When", "tomorrow");
        QVERIFY(Desktop::shows("Say when"));
        enter("When", "every 1d at 09:00");
        QVERIFY(Desktop::shows("09:00 · This session"));
        enter("Prompt", "Count the quinces");
        enter("When", "in 1s");
        QVERIFY(desktop.finishes("Counted") && Desktop::hides("Once, at"));
        Desktop::press(Qt::Key_Escape);
        Desktop::click("Show scheduled prompts");
        Desktop::click("Remove");
        QVERIFY(Desktop::shows("Nothing is scheduled."));
        QVERIFY(!Desktop::find("Show scheduled prompts"));
    }
};

QTEST_MAIN(PresetViewsTest)
#include "presetviews_test.moc"
