#include "clientplugins/switching.h"

#include "widgets/pluginslots.h"

using namespace graft;
using namespace graft::test;

namespace {

const std::string echoPatch =
    "- {id: agent-loop, disabled: true}\n- insert: [{id: echo, name: agent-loop-echo}]\n";

Path patchOf(const Scratch &user, const std::string &profile)
{
    return user.graftHome / "profiles" / profile / "cordis.patch.yml";
}

std::string profiles(const Scratch &user)
{
    return user.graft({"profile", "list"}).out;
}

} // namespace

class ProfilesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theCommandMakesCopiesRenamesChoosesAndRemoves()
    {
        const Scratch user;
        QCOMPARE(user.graft({"profile", "create", "work"}).code, 0);
        user.write(patchOf(user, "work"), echoPatch);
        create_symlink(Path("cordis.patch.yml"), user.graftHome / "profiles/work/link");
        QCOMPARE(user.graft({"profile", "copy", "work", "工作 2"}).code, 0);
        QCOMPARE(read_symlink(user.graftHome / "profiles/工作 2/link").string(), "cordis.patch.yml");
        QCOMPARE(user.graft({"profile", "use", "工作 2"}).code, 0);
        QVERIFY(user.run().out.contains("Do the task."));

        QCOMPARE(user.graft({"profile", "rename", "工作 2", "home"}).code, 0);
        QCOMPARE(profiles(user), "  default\n* home\n  work\n");
        QCOMPARE(user.graft({"profile", "remove", "home"}).code, 0);
        QCOMPARE(profiles(user), "* default\n  work\n");
        QCOMPARE(std::ranges::distance(std::filesystem::directory_iterator(user.graftHome / "profiles")), 2);
    }

    void aBadRequestNamesTheCauseAndChangesNothing()
    {
        const Scratch user;
        user.graft({"profile", "create", "work"});
        const std::map<std::vector<std::string>, std::string> requests{
            {{"profile", "create", "work"}, "already"},
            {{"profile", "create", "../out"}, "cannot be the name"},
            {{"profile", "create", "two\nlines"}, "one line"},
            {{"profile", "copy", "none", "new"}, "no profile"},
            {{"profile", "rename", "work", "default"}, "already"},
            {{"profile", "remove", "default"}, "cannot be renamed or removed"},
            {{"profile", "remove", ".."}, "cannot be the name"},
            {{"profile", "use", "none"}, "no profile"}};
        for (const auto &[words, cause] : requests) {
            const Outcome outcome = user.graft(words);
            QVERIFY2(outcome.code == 1 && outcome.err.contains(cause), outcome.err.c_str());
        }
        QCOMPARE(profiles(user), "* default\n  work\n");
    }

    void aProfileThatCannotStartCanBeLeftOrRunInSafeMode()
    {
        const Scratch user({say("Safe")});
        user.write(patchOf(user, "broken"),
                   "- {id: session, disabled: true}\n- {id: profiles, disabled: true}");
        user.write(user.graftHome / "profile", "\xEF\xBB\xBF"
                                               "broken\r\n");
        QVERIFY(user.run().code != 0);
        QCOMPARE(user.run({"--safe-mode"}).out, "Safe\n");
        QCOMPARE(profiles(user), "  default\n* broken\n");
        QCOMPARE(user.graft({"profile", "use", "default"}).code, 0);
    }

    void safeModeKeepsTheConfigOfShippedRows()
    {
        const Scratch user;
        user.write(user.profilePatch,
                   echoPatch + "- {id: persona, config: {text: Be brief.}}\n- {id: tools, config: {x: 1}}");
        const Outcome outcome = user.graft({"--safe-mode", "--dump-config"});
        QCOMPARE(outcome.code, 0);
        QVERIFY(outcome.out.contains("Be brief.") && !outcome.out.contains("agent-loop-echo"));
    }

    void safeModeSaysSoInTheOnlyWindowThatItShows()
    {
        struct : QObject
        {
            bool eventFilter(QObject *object, QEvent *event) override
            {
                if (event->type() == QEvent::Show && object->isWindowType())
                    ++shown;
                return false;
            }
            int shown = 0;
        } windows;
        qApp->installEventFilter(&windows);
        const Scratch user;
        const Desktop desktop(user, {"--model", "deepseek/scripted", "--safe-mode"});
        QVERIFY(Desktop::shows("Safe mode: only"));
        QCOMPARE(windows.shown, 1);
    }

    void theWindowStaysWhileBothTreesSwitch()
    {
        const Scratch user({say("From the model")});
        user.write(patchOf(user, "work"), echoPatch + "- {id: ui-model-selection, disabled: true}");
        const Desktop desktop(user);
        const QPointer<QWidget> window = Desktop::window();
        Desktop::send("First");
        QVERIFY(desktop.finishes("From the model"));
        const auto oldHost = pid_t(desktop.connection().hostProcessId());
        Desktop::type("Second");

        switchTo(desktop, "work");
        QVERIFY(window && window == Desktop::window());
        QVERIFY(!desktop.tree.loader.fiberOf("ui-model-selection"));
        QCOMPARE(Desktop::draft(), "Second");
        QVERIFY(eventually([&] { return profiles(user).contains("* work"); }));
        Desktop::press(Qt::Key_Return);
        QVERIFY(eventually([] { return Desktop::text().count("Second") >= 2; }));
        QCOMPARE(user.model.requests.size(), 1U);
        QVERIFY(eventually([&] { return !QFile::exists(qs(fill("/proc/%1/fd/0", oldHost))); }));
        QVERIFY(user.graft({"profile", "remove", "work"}).err.contains("in use"));
    }

    void aRunningTurnFinishesInTheProfileThatBeganIt()
    {
        const Scratch user({bash("touch begun; until [ -e go ]; do sleep 0.01; done"), say("All done")});
        user.write(patchOf(user, "work"), echoPatch);
        const Desktop desktop(user);
        Desktop::send("Go");
        QVERIFY(eventually([&] { return user.exists("begun"); }));
        switchTo(desktop, "work");
        QVERIFY(Desktop::shows("This turn goes on in the profile “default”"));
        user.write("go", "");
        QVERIFY(desktop.finishes("All done"));
        QVERIFY(Desktop::hides("This turn goes on"));
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::send("Again");
        QVERIFY(eventually([] { return Desktop::text().count("Again") >= 2; }));
    }

    void anApprovalOfAnotherProfileSaysWhyItCannotBeAnswered()
    {
        const Scratch user({callTool("bash", {{"command", "true"},
                                              {"description", "Try"},
                                              {"network", true},
                                              {"justification", "To try"}}),
                            say("All done")});
        user.write(patchOf(user, "work"), echoPatch);
        const Desktop desktop(user);
        Desktop::send("Go");
        Desktop::get("Allow once");
        switchTo(desktop, "work");
        QVERIFY(Desktop::shows("This turn goes on"));
        Desktop::click("Allow once");
        QVERIFY(Desktop::shows("or another profile"));
        switchTo(desktop, "default");
        QVERIFY(Desktop::hides("This turn goes on"));
        Desktop::click("Allow once");
        QVERIFY(desktop.finishes("All done"));
        QVERIFY(Desktop::hides("or another profile"));
    }

    void aProfileThatFailsToStartLeavesTheOldOne_data()
    {
        QTest::addColumn<QString>("patch");
        QTest::addColumn<QString>("cause");
        QTest::newRow("syntax") << "- {id: " << "cordis.patch.yml";
        QTest::newRow("host") << "- {id: remote, disabled: true}" << "its host did not start";
        QTest::newRow("window") << "- {id: ui-layout, config: {x: 1}}" << "ui-layout";
    }
    void aProfileThatFailsToStartLeavesTheOldOne()
    {
        QFETCH(QString, patch);
        QFETCH(QString, cause);
        const Warnings warnings;
        const Scratch user({say("Still here")});
        user.write(patchOf(user, "bad"), patch.toStdString());
        const Desktop desktop(user);
        pickProfile("bad");
        QVERIFY(eventually(
            [] { return Desktop::window() && Desktop::text().contains("stays in the profile “default”"); }));
        QVERIFY(Desktop::shows(cause));
        desktop.ready();
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::send("Hello");
        QVERIFY(desktop.finishes("Still here"));
        QCOMPARE(profiles(user), "* default\n  bad\n");
    }

    void settingsMakeCopyRenameAndRemoveProfiles()
    {
        const Scratch user;
        const Desktop desktop(user);
        const auto answer = [](const QString &text) {
            QVERIFY(eventually([] { return qobject_cast<QLineEdit *>(Desktop::window()->focusWidget()); }));
            Desktop::press(Qt::Key_A, Qt::ControlModifier);
            Desktop::send(text);
        };
        Desktop::pick("Profile", "Manage profiles");
        Desktop::click("Copy default");
        answer("spare");
        Desktop::click("Rename spare");
        answer("extra");
        Desktop::click("Remove extra");
        QVERIFY(Desktop::shows("deleted for good"));
        for (auto *button : Desktop::window()->findChildren<QAbstractButton *>()) {
            if (button->isVisible() && button->text() == "Remove" && button->accessibleName().isEmpty())
                QTest::mouseClick(button, Qt::LeftButton);
        }
        QVERIFY(eventually([] { return !Desktop::find("Remove extra"); }));
        Desktop::click("New profile…");
        answer("work");
        QVERIFY(eventually([&] { return profiles(user) == "  default\n* work\n"; }));
    }

    void theInspectorFollowsBothTrees()
    {
        const Scratch user;
        const Desktop desktop(user);
        Desktop::press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        Desktop::send("inspector");
        auto *filter = Desktop::get<QLineEdit>("Filter rows");
        QVERIFY(Desktop::shows("bundle base:"));
        filter->setText("host tool-todo");
        QVERIFY(Desktop::shows("tool todo_write") && Desktop::shows("bundle base:"));
        user.write(user.profilePatch, "- {id: tool-todo, inject: [nothing]}");
        QVERIFY(Desktop::shows("Waits for\nnothing") && Desktop::shows("cordis.patch.yml:1"));
        filter->setText("window ui-slots");
        QVERIFY(Desktop::shows("Provides\nslots"));
    }
};

QTEST_MAIN(ProfilesTest)
#include "profiles_test.moc"
