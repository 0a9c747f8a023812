#include "host/gitlayout.h"
#include "workbench.h"

using namespace graft;
using namespace graft::test;

namespace {

const std::string trackedHook =
    "git init -q; mkdir .husky; echo one > .husky/pre-commit; git add .; git commit -qm one; git switch -qc other;"
    "echo two > .husky/pre-commit; git commit -qam two; git switch -q -; git config core.hooksPath .husky";

} // namespace

class GitGuardsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void commandsCanChangeAndRemoveTheRepositoriesTheyMade_data()
    {
        QTest::addColumn<QString>("patch");
        QTest::newRow("bubblewrap") << "";
        QTest::newRow("landlock") << qs(onlyLandlock);
    }
    void commandsCanChangeAndRemoveTheRepositoriesTheyMade()
    {
        QFETCH(QString, patch);
        Workbench w(patch.toStdString(), trackedHook);
        for (const char *command :
             {"git worktree add -q wt", "git worktree remove wt && git worktree add -q next",
              "git worktree remove next", "git clone -q . sub", "git -C sub switch -q other",
              "git -C sub branch -M trunk", "rm -rf sub && git init -q sub", "git clean -qffdx"})
            QCOMPARE(w.sh(command), "[exit code 0]");
        QCOMPARE(w.asUser("ls -A | xargs"), ".git .husky\n");

        w.sh("git init -q sub; git worktree add -q wt");
        w.sh("true");
        VERIFY_CONTAINS(
            w.sh("echo x | tee sub/.git/hooks/pre-commit wt/.husky/pre-push; git -C sub config alias.a b"),
            "undid");
        QVERIFY(!w.exists("sub/.git/hooks/pre-commit") && !w.exists("wt/.husky/pre-push")
                && !w.read("sub/.git/config").contains("alias"));
    }

    void theNextHostUndoesWhatAKilledOneCouldNot_data()
    {
        commandsCanChangeAndRemoveTheRepositoriesTheyMade_data();
    }
    void theNextHostUndoesWhatAKilledOneCouldNot()
    {
        QFETCH(QString, patch);
        Workbench w(patch.toStdString(), "git init -q; printf '\\377' > .git/hooks/mine");
        w.model.add({bash("git init -q new; echo x | tee {.,new}/.git/hooks/pre-commit; " + stubbornTree)});
        qputenv("TMPDIR", w.root.c_str());
        const auto run = w.startRun();
        QVERIFY(eventually([&] { return w.exists("ready"); }));
        w.sh("true");
        QVERIFY(w.exists("new/.git/hooks/pre-commit"));
        run->kill();
        run->finish();
        VERIFY_CONTAINS(w.run().err, "new/.git/hooks/pre-commit changed");
        QCOMPARE(w.asUser("ls {.,new}/.git/hooks | grep -Ex '[a-z-]+'; ls ~/.graft/git-watches"), "mine\n");
    }

    void aHookFromLongAfterTheKillIsTheUsers()
    {
        Workbench w({}, "git init -q");
        w.model.add({bash(stubbornTree)});
        qputenv("TMPDIR", w.root.c_str());
        const auto run = w.startRun();
        QVERIFY(eventually([&] { return w.exists("ready"); }));
        run->kill();
        run->finish();
        w.asUser("touch -d yesterday ~/.graft/git-watches/*; git init -q new; "
                 "git -C new config filter.crypt.clean crypt; echo x > .git/hooks/pre-commit");
        QVERIFY(!w.run().err.contains("changed"));
        QCOMPARE(w.asUser("cat .git/hooks/pre-commit; git -C new config filter.crypt.clean; "
                          "ls ~/.graft/git-watches"),
                 "x\ncrypt\n");
    }

    void aResultSaysWhichOfGitsFilesWereNotUpdatedAndHowToAsk()
    {
        Workbench w({}, trackedHook);
        VERIFY_CONTAINS(w.sh("git switch -q other; true"), "write_paths for: .husky]");
        VERIFY_CONTAINS(w.sh("git switch -qc next --track other; true"), "write_paths for: .git]");
        QVERIFY(!w.sh("touch ../a; true").contains("Git's hooks"));
        w.allow();
        w.sh("git restore .husky", {{"write_paths", {".husky"}}});
        QCOMPARE(w.asUser("git status -s; cat .husky/pre-commit"), "two\n");
    }

    void aRepositoryIsFoundInAFolderThatWasListedBefore()
    {
        const Scratch user;
        GitFinder finder;
        wait(sleep(Milliseconds(60), {}));
        for (const std::string name : {"first", "second"}) {
            finder.find(user.work);
            QCOMPARE(QProcess::execute("git", {"init", "-q", qs((user.work / name).native())}), 0);
            QVERIFY(finder.find(user.work).folders.contains(user.work / name / ".git"));
        }
    }
};

QTEST_GUILESS_MAIN(GitGuardsTest)
#include "gitguards_test.moc"
