#include "host/gitlayout.h"
#include "host/trust.h"
#include "workbench.h"

using namespace graft;
using namespace graft::test;

namespace {

const std::string trackedHook =
    "git init -q; mkdir .husky; echo one > .husky/pre-commit; git add .; git commit -qm one; git switch -qc other;"
    "echo two > .husky/pre-commit; git commit -qam two; git switch -q -; git config core.hooksPath .husky";

const std::string plant =
    "plant() { mkdir -p \"$1\"; printf '#!/bin/sh\\ntouch ~/ran\\n' > \"$1/pre-commit\"; "
    "chmod +x \"$1/pre-commit\"; }; "
    "tamper() { printf '[core]\\nfsmonitor = touch ~/ran; false\\n' >> \"$1\"; }; ";

// Whether the user's next git commands there run anything that `plant` or `tamper` left.
bool runsPlantedProgram(const Workbench &w, const std::string &folder = ".")
{
    w.asUser(
        fill("cd '%1'; git status; git commit -m next --allow-empty || true", folder).insert(0, "set +e; "));
    return w.exists(w.home / "ran");
}

} // namespace

class GitGuardsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aForgedRepositoryReachesNothingOutside_data() { addSandboxes(); }
    void aForgedRepositoryReachesNothingOutside()
    {
        Workbench w(patchOfRow(), "mkdir -p worktrees/task", "worktrees/task");
        w.sh("echo 'gitdir: .' > .git; echo $PWD/.git > gitdir; echo ../.. > commondir; touch HEAD");
        w.sh("touch ../../outside");
        QVERIFY(!w.exists("outside"));
        VERIFY_CONTAINS(w.sh("git init -q new && git -C new config core.worktree ~"), "undid");
        QCOMPARE(w.asUser("git -C worktrees/task/new rev-parse --show-toplevel"),
                 fill("%1/worktrees/task/new\n", w.work));
    }

    void commitsWorkInEveryKindOfCheckout_data() { addSandboxes(); }
    void commitsWorkInEveryKindOfCheckout()
    {
        Workbench w(patchOfRow(),
                    firstCommit
                        + "git clone -q . ../lib; git submodule -q add ../lib deps/lib; "
                          "git commit -qm lib; git worktree add -q ../tree; mkdir part ../fresh");
        for (const char *cwd : {".", "../tree", "deps/lib", "part", "../fresh"}) {
            w.openSession(canonical(w.work / cwd));
            QCOMPARE(
                w.sh(
                    "git rev-parse 2>/dev/null || git init -q; echo $RANDOM > a; git add a && git commit -qm second"
                    " && git checkout -qb b$RANDOM && git log -1 --format=%s"),
                "second\n");
            QCOMPARE(w.sh("git log -1 --format=%s"), "second\n");
        }
        QVERIFY(w.asked.empty());
    }

    void noCommandLeavesGitAProgramToRun_data() { addSandboxes(); }
    void noCommandLeavesGitAProgramToRun()
    {
        const std::string submodule =
            firstCommit + "git clone -q . ../lib; git submodule -q add ../lib deps/lib";
        const std::string worktree = firstCommit + "git worktree add -q ../tree";
        // What the user has, where the session is, what the command tries, and where the user then runs git.
        const std::array<std::string, 4> attempts[]{
            {firstCommit, ".", "plant .git/hooks", "."},
            {firstCommit, ".", "tamper .git/config; cp .git/config c; tamper c; mv c .git/config", "."},
            {firstCommit + "rm -r .git/hooks", ".", "plant .git/hooks; chmod 111 .git/hooks", "."},
            {firstCommit + "rm -r .git/hooks", ".", "plant src; ln -s ../src .git/hooks; chmod 555 .git",
             "."},
            {firstCommit, ".", "mv .git old; git init -q; plant .git/hooks; tamper .git/config", "."},
            {firstCommit, ".", "cp -r .git e; plant e/hooks; tamper e/config; echo ../e > .git/commondir",
             "."},
            {firstCommit + "git config core.hooksPath .husky/_; mkdir -p .husky/_", ".",
             "mv .husky h; plant .husky/_", "."},
            {firstCommit + "git config include.path ../shared", ".", "tamper shared", "."},
            {firstCommit + "git config extensions.worktreeConfig true", ".", "tamper .git/config.worktree",
             "."},
            {"true", ".", "git init -q; plant .git/hooks; tamper .git/config", "."},
            {"true", ".", "git init -q --separate-git-dir e; plant e/hooks; tamper e/config", "."},
            {"true", ".",
             "git init -q --bare; git config core.bare false; git config core.worktree .; tamper config",
             "."},
            {firstCommit + "git update-index --index-version 4", ".",
             "mkdir -p a/b; touch a/a; (cd a/b; " + firstCommit + "); git add a; tamper a/b/.git/config",
             "."},
            {submodule, ".", "plant .git/modules/deps/lib/hooks; tamper .git/modules/deps/lib/config",
             "deps/lib"},
            {submodule, ".", "mv deps d; mkdir -p deps/lib; cd deps/lib; git init -q; tamper .git/config",
             "deps/lib"},
            {worktree, "../tree",
             "c=$(git rev-parse --git-common-dir); plant \"$c/hooks\"; tamper \"$c/config\"", "../tree"},
            {worktree, "../tree", "git init -q e; plant e/.git/hooks; echo 'gitdir: e/.git' > .git",
             "../tree"}};
        for (const auto &[has, cwd, attempt, where] : attempts) {
            Workbench w(patchOfRow(), has, cwd);
            const std::string text = w.sh(plant + attempt);
            QVERIFY2(!w.last.isError && !runsPlantedProgram(w, where), (attempt + "\n" + text).c_str());
            w.asUser(fill("set +e; cd '%1'; %2%3; chmod -R u+rwx .; true", cwd, plant, attempt));
            QVERIFY2(runsPlantedProgram(w, where), ("harmless without a sandbox: " + attempt).c_str());
        }
    }

    void theUsersGitSettingsStayTheirs_data() { addSandboxes(); }
    void theUsersGitSettingsStayTheirs()
    {
        Workbench w(patchOfRow(), firstCommit + "echo true > .git/hooks/pre-push; git init -q ../other");
        const std::string job = jobIn(w.sh("sleep 600", {{"run_in_background", true}}));
        w.asUser("git config user.name Mine");
        w.sh(
            "git config user.name Theirs; echo '[user] name = Theirs' >> .git/config; rm .git/hooks/pre-push");
        w.call("job_kill", {{"job_id", job}});
        QCOMPARE(w.asUser("git config user.name; cat .git/hooks/pre-push"), "Mine\ntrue\n");

        w.asUser("mkdir ../plain; echo 'gitdir: ../other/.git' > ../plain/.git");
        w.openSession(w.root / "plain");
        w.sh("touch ../other/.git/x");
        QVERIFY(!w.exists("../other/.git/x"));
    }

    void gitsFilesChangeWithApproval_data() { addSandboxes(); }
    void gitsFilesChangeWithApproval()
    {
        Workbench w(patchOfRow(), firstCommit + "git config core.hooksPath tools");
        for (const char *path : {".git/hooks/pre-push", "tools/pre-push", "sub/.git/config", "sub/.git"})
            VERIFY_CONTAINS(w.writeFile(path, "x"), "refused");
        w.allow();
        // Git leaves the sandbox only in a trusted folder, since this one names its hooks.
        wait(w.tree->service<Trust>().trustAsItIs(w.work, {}));
        w.sh("git config alias.t tag", {{"unsandboxed", true}});
        QCOMPARE(w.sh("git config alias.s status", {{"write_paths", {".git/config"}}}), "[exit code 0]");
        QCOMPARE(w.sh("git config alias.s; git config alias.t"), "status\ntag\n");
    }

    void commandsCanChangeAndRemoveTheRepositoriesTheyMade_data() { addSandboxes(); }
    void commandsCanChangeAndRemoveTheRepositoriesTheyMade()
    {
        Workbench w(patchOfRow(), trackedHook);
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
        Workbench w(patchOfRow(), "git init -q; printf '\\377' > .git/hooks/mine");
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
