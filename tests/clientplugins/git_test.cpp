#include "api/git.h"
#include "clientplugins/lists.h"
#include "support/asuser.h"
#include "widgets/diffview.h"

using namespace graft;
using namespace graft::test;
using enum api::GitGroup;

namespace {

struct Developer : Scratch
{
    explicit Developer(const std::string &script, std::vector<Reply> replies = {})
        : Scratch(std::move(replies))
    {
        setGitIdentity(*this);
        sh("git init -q; " + script);
    }

    std::string sh(const std::string &script) const { return shell(*this, script); }
    [[nodiscard]] bool comesTo(const std::string &script, const std::string &output) const
    {
        const bool cameTrue = eventually([&] { return sh(script) == output; });
        if (!cameTrue)
            qWarning("%s\n%s", sh(script).c_str(), qUtf8Printable(Desktop::text()));
        return cameTrue;
    }
};

template<class M>
typename M::Result ask(const Desktop &desktop, typename M::Params params)
{
    return wait(desktop.connection().call<M>(std::move(params), {}));
}

std::string pathsOf(const api::ChangedFiles &files)
{
    std::vector<std::string> paths;
    std::ranges::transform(files.listed, std::back_inserter(paths), &api::ChangedFile::path);
    return join(paths, "|");
}

void openTab()
{
    Desktop::press(Qt::Key_G, Qt::AltModifier);
}

QPlainTextEdit *messageField()
{
    return Desktop::get<QPlainTextEdit>("Commit message");
}

void writeMessage(const QString &text)
{
    messageField()->setFocus();
    Desktop::type(text);
}

void pickBranch(const QString &from, const QString &typed)
{
    Desktop::click("Branch: " + from);
    Desktop::get<QLineEdit>("Switch to a branch, or name a new one");
    Desktop::send(typed);
}

} // namespace

class GitTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theTitleFollowsWhatIsDoneElsewhere()
    {
        const Scratch user;
        setGitIdentity(user);
        const Desktop desktop(user);
        openTab();
        QVERIFY(Desktop::shows("Not a repository"));
        Desktop::press(Qt::Key_J, Qt::ControlModifier);
        shell(user, "git init -qb trunk");
        QVERIFY(Desktop::get("Branch: trunk"));
        shell(user, "git commit -qm a --allow-empty; git switch -qc 'a&b'");
        QVERIFY(Desktop::get("Branch: a&b"));
        const std::string id = shell(user, "git switch -q --detach; git rev-parse --short=8 HEAD");
        QVERIFY(Desktop::get("Branch: Detached at " + qs(id)));
    }

    void theFirstCommitIsMadeFromTheKeyboardWithASuggestedMessage()
    {
        Developer user("echo 1 > a; echo 3 > c", {say("```\nAdd two\n```")});
        qputenv("MY_TOKEN", "very-secret-value");
        user.write("b", "token=very-secret-value\n");
        const Desktop desktop(user);
        openTab();
        QVERIFY(comesToList("Untracked files", {"a", "b", "c"}));
        QVERIFY(Desktop::get("Untracked files")->hasFocus());
        Desktop::press(Qt::Key_Home);
        Desktop::press(Qt::Key_Space);
        QVERIFY(comesToList("Staged files", {"a"}));
        Desktop::press(Qt::Key_Space);
        QVERIFY(comesToList("Staged files", {"a", "b"}));

        writeMessage("My words");
        Desktop::click("Suggest");
        QVERIFY(eventually([] { return messageField()->toPlainText() == "Add two\n\nMy words"; }));
        const std::string request = user.model.requests.back().text();
        VERIFY_CONTAINS(request, "+token=[masked secret: MY_TOKEN]");
        QVERIFY(!request.contains("very-secret") && !request.contains("+3"));
        Desktop::type(" files");
        Desktop::press(Qt::Key_Return, Qt::ControlModifier);
        QVERIFY(eventually([] { return messageField()->toPlainText().isEmpty(); }));
        QCOMPARE(user.sh("git log --format=%B; git status --short"), "Add two files\n\nMy words\n\n?? c");
    }

    void oneHunkMovesToItsOwnPlaceAmongLinesThatAreAllAlike()
    {
        const Developer user(R"(yes $'same\r' | head -60 > 'a b'; git add .; git commit -qm 1
            sed -i -e '2a one\ntwo\nthree' -e '40a late' 'a b'; chmod +x 'a b'; git config diff.noprefix true)");
        const Desktop desktop(user);
        const api::GitChange change{user.work, "a%20b", Unstaged};
        const auto ids = ask<api::DescribeGitChange>(desktop, change).hunkIds;
        QCOMPARE(ids.size(), size_t(2));
        ask<api::MoveGitChanges>(desktop, {user.work, Unstaged, change.key, ids[1]});
        QCOMPARE(user.sh("git show ':a b' | grep -nv $'same\\r'; git diff --cached --summary"), "41:late");
        VERIFY_CONTAINS(
            errorOf([&] { ask<api::MoveGitChanges>(desktop, {user.work, Unstaged, change.key, ids[1]}); }),
            "has changed since");

        openTab();
        clickLine("Unstaged files", "a b");
        Desktop::click("Stage hunk");
        QVERIFY(user.comesTo("git show ':a b' | grep -cv same", "4"));
        clickLine("Staged files", "a b");
        Desktop::click("Unstage hunk");
        QVERIFY(user.comesTo("git show ':a b' | grep -nv same", "41:late"));
        QCOMPARE(user.sh("grep -cv same 'a b'"), "4");
    }

    void namesStayText()
    {
        const Developer user(R"(git commit -qm 0 --allow-empty; git update-ref refs/heads/-f HEAD
            for name in -A '*' ':(top)x' $'new\nline' $'bad\xff' x; do echo 1 > "./$name"; done)");
        const Desktop desktop(user);
        const auto status = [&] { return ask<api::ReadGitStatus>(desktop, {user.work}); };
        const auto files = status().files.untracked.listed;
        QCOMPARE(files.size(), size_t(6));
        for (const api::ChangedFile &file : files) {
            ask<api::MoveGitChanges>(desktop, {user.work, Untracked, file.key});
            QCOMPARE(pathsOf(status().files.staged), file.path);
            QCOMPARE(ask<api::DescribeGitChange>(desktop, {user.work, file.key, Staged}).detail.diff.added,
                     1);
            ask<api::MoveGitChanges>(desktop, {user.work, Staged, file.key});
        }
        QCOMPARE(status().files.staged.count, 0);
        VERIFY_CONTAINS(
            errorOf([&] { ask<api::DescribeGitChange>(desktop, {user.work, "../x", Untracked}); }),
            "not in the repository");
        VERIFY_CONTAINS(errorOf([&] { ask<api::ReadGitLog>(desktop, {user.work, "--output=x"}); }),
                        "not the id");
        for (const char *name : {"--orphan", "a b", "@{-1}"})
            VERIFY_CONTAINS(errorOf([&] { ask<api::CreateGitBranch>(desktop, {user.work, name}); }), name);
        ask<api::SwitchGitBranch>(desktop, {user.work, "refs/heads/-f"});
        QCOMPARE(status().head.branch.value_or(""), "-f");
        // Qt cannot remove a file whose name is not UTF-8.
        user.sh("rm bad*");
    }

    void aRepositorysProgramsWaitForTrustAndThenRun()
    {
        const Developer user(
            R"(echo '*.txt filter=f diff=d' > .gitattributes; echo a > a.txt; git add .; git commit -qm 1
            echo b > a.txt; git config filter.f.clean "touch $HOME/ran; tr a-z A-Z"; git config filter.f.required true
            for key in core.fsmonitor diff.d.textconv diff.external gpg.program; do git config $key "touch $HOME/ran"; done
            git config log.showSignature true; mkdir -p .git/hooks
            printf '#!/bin/sh\ntest -f fine || { echo The check failed; exit 1; }' > .git/hooks/pre-commit
            chmod +x .git/hooks/pre-commit)");
        const std::string before = user.sh("find .git -type f -exec md5sum {} +");
        const Desktop desktop(user);
        openTab();
        QVERIFY(Desktop::shows("wait until you trust the folder"));
        clickLine("Unstaged files", "a.txt");
        VERIFY_CONTAINS(Desktop::get<DiffView>("Changes to a.txt")->text().toStdString(), "a\nb");
        VERIFY_CONTAINS(errorOf([&] { ask<api::MoveGitChanges>(desktop, {user.work, Unstaged}); }),
                        "Trust the folder");
        VERIFY_CONTAINS(errorOf([&] { ask<api::CommitToGit>(desktop, {user.work, "x"}); }),
                        "Trust the folder");
        QVERIFY(!user.exists(user.home / "ran"));
        QCOMPARE(user.sh("find .git -type f -exec md5sum {} +"), before);

        user.sh("git config --unset core.fsmonitor; git config --unset log.showSignature");
        Desktop::click("Review and trust…");
        QVERIFY(Desktop::shows(".git/hooks/pre-commit"));
        Desktop::click("Trust");
        Desktop::click("Stage all");
        writeMessage("Shout");
        Desktop::click("Commit");
        QVERIFY(Desktop::shows("The check failed"));
        QCOMPARE(messageField()->toPlainText(), "Shout");
        user.write("fine", "");
        Desktop::click("Commit");
        QVERIFY(user.comesTo("git log -1 --format=%s; git cat-file blob HEAD:a.txt", "Shout\nB"));
    }

    void gitWritesThroughNoLinkThatACommandCouldLeave()
    {
        const Developer user("echo one > file; git add .; git commit -qm First; echo two > file; git add .;"
                             "echo mine > ~/.bashrc; mkdir ~/info; rm -r .git/info; ln -s ~/info .git/info");
        const Desktop desktop(user);
        for (const char *planted : {"COMMIT_EDITMSG", "logs/HEAD", "logs/refs/heads/hooks"}) {
            user.sh(fill("ln -sf ~/.bashrc .git/%1", planted));
            VERIFY_CONTAINS(errorOf([&] { ask<api::CommitToGit>(desktop, {user.work, "touch ran"}); }),
                            fill("%1 is a link", planted));
            user.sh(fill("rm .git/%1", planted));
        }
        ask<api::CommitToGit>(desktop, {user.work, "Second"});
        QCOMPARE(user.sh("git log -1 --format=%s; cat ~/.bashrc"), "Second\nmine");
    }

    void aPrivateRepositoryIsNeitherDescribedToTheModelNorWritten()
    {
        const Developer user("git init -q ~/.password-store; cd ~/.password-store; echo PRIVATE > file;"
                             "git add .; cd -; rm -rf .git; echo gitdir: ~/.password-store/.git > .git");
        const Desktop desktop(user);
        VERIFY_CONTAINS(errorOf([&] { ask<api::SuggestGitMessage>(desktop, {user.work}); }), "Git failed");
        QVERIFY(user.model.requests.empty());
        VERIFY_CONTAINS(errorOf([&] { ask<api::CommitToGit>(desktop, {user.work, "First"}); }), "private");
    }

    void everyWayToNameAProgramWaitsForTrust()
    {
        const Developer user("true");
        const Desktop desktop(user);
        const auto waits = [&] { return ask<api::ReadGitStatus>(desktop, {user.work}).waitsForTrust; };
        for (const char *key :
             {"core.hooksPath", "hook.a.command", "lfs.extension.a.clean", "gpg.ssh.program"}) {
            QVERIFY(!waits());
            user.sh(fill("git config %1 .", key));
            QVERIFY2(waits(), key);
            user.sh(fill("git config --unset %1", key));
        }
        user.sh("git config core.worktree ~");
        VERIFY_CONTAINS(errorOf(waits), "keeps its files in another folder");
    }

    void aHookCanBeCancelledAndWhatItLeavesRunningHoldsNothingUp()
    {
        const Developer user(
            R"(echo 1 > a; git add a; mkdir ~/hooks; git config --global core.hooksPath ~/hooks
            printf '#!/bin/sh\ntest -f began || { touch began; sleep 600; }; sleep 600 &' > ~/hooks/pre-commit
            chmod +x ~/hooks/pre-commit)");
        const Desktop desktop(user);
        openTab();
        writeMessage("Slow");
        Desktop::click("Commit");
        QVERIFY(eventually([&] { return user.exists("began"); }));
        Desktop::click("Cancel");
        QCOMPARE(messageField()->toPlainText(), "Slow");
        Desktop::click("Commit");
        QVERIFY(eventually([] { return messageField()->toPlainText().isEmpty(); }));
        QCOMPARE(user.sh("git log --format=%s"), "Slow");
    }

    void aMessageThatCouldNotBeCommittedOutlastsTheWindow()
    {
        const Developer user("echo 1 > a; git add a; printf '[user]\\nuseConfigOnly = true' > ~/.gitconfig");
        {
            const Desktop desktop(user);
            openTab();
            writeMessage("Keep me");
            Desktop::click("Commit");
            QVERIFY(Desktop::shows("git config --global user.email"));
            // Also if the window were to crash.
            const Path saved = user.graftHome / "commit-messages.json";
            QVERIFY(eventually([&] { return user.exists(saved) && user.read(saved).contains("Keep me"); }));
        }
        const Desktop desktop(user);
        openTab();
        QCOMPARE(messageField()->toPlainText(), "Keep me");
    }

    void aSwitchNeverOverwritesWork()
    {
        const Developer user(
            R"(echo 1 > a; git add a; git commit -qm 1; git switch -qc other; echo 2 | tee a secret
            git add .; git commit -qm 2; git remote add origin ../none; git update-ref refs/remotes/origin/far HEAD
            git switch -q main; echo mine > a)");
        const Desktop desktop(user);
        pickBranch("main", "other");
        QVERIFY(Desktop::shows("would be overwritten"));
        user.sh(
            "test $(cat a) = mine; git checkout -q a; echo secret > .git/info/exclude; echo mine > secret");
        VERIFY_CONTAINS(errorOf([&] { ask<api::SwitchGitBranch>(desktop, {user.work, "refs/heads/other"}); }),
                        "secret");
        user.sh("test $(cat secret) = mine; rm secret");
        pickBranch("main", "origin/far");
        QVERIFY(Desktop::shows("Level with origin/far"));
        pickBranch("far", "topic/new");
        QVERIFY(Desktop::get("Branch: topic/new"));
    }

    void aMergeIsResolvedAndCommitted()
    {
        const Developer user(
            R"(echo 1 > a; git add a; git commit -qm 1; git switch -qc other; echo 2 | tee a b; git add .
            git commit -qm 2; git switch -q main; echo 3 > a; git commit -qam 3; git merge other || true; echo c > c)");
        const Desktop desktop(user);
        openTab();
        QVERIFY(Desktop::shows("A merge is in progress"));
        QCOMPARE(messageField()->toPlainText(), "Merge branch 'other'");
        Desktop::click("Unstage all");
        QVERIFY(comesToList("Untracked files", {"b", "c"}));
        runCommand("Git: stage all");
        QVERIFY(comesToList("Staged files", {"b", "c"}));
        QVERIFY(!Desktop::find("Commit")->isEnabled());
        clickLine("Files in conflict", "a");
        VERIFY_CONTAINS(Desktop::get<DiffView>("Changes to a")->text().toStdString(), "<<<<<<<");
        user.write("a", "both\n");
        Desktop::click("Mark as resolved");
        Desktop::click("Commit");
        QVERIFY(Desktop::shows("Nothing to commit"));
        QCOMPARE(user.sh("git show -s --format=%p | wc -w"), "2");
        const auto merge = ask<api::DescribeGitCommit>(desktop, {user.work, user.sh("git rev-parse HEAD")});
        QCOMPARE(pathsOf(merge.files), "a|b|c");
    }

    void whatIsInProgressIsReadAsGitKeepsIt()
    {
        // A git that does not know reftable ignores the variable.
        const Developer user(R"(rm -r .git; GIT_DEFAULT_REF_FORMAT=reftable git init -q
            git config core.commentChar ';'; echo 1 > a; git add a; git commit -qm 1; git switch -qc other
            echo 2 > a; git commit -qam '#7 Fix'; git switch -q main; echo 3 > a; git commit -qam 3
            git cherry-pick other || true)");
        const Desktop desktop(user);
        const api::GitStatus picking = ask<api::ReadGitStatus>(desktop, {user.work});
        QVERIFY(picking.operation == api::GitOperation::CherryPick);
        QCOMPARE(picking.preparedMessage, "#7 Fix");
        user.sh("git cherry-pick --abort; git merge --squash other || true");
        const std::string squashed = ask<api::ReadGitStatus>(desktop, {user.work}).preparedMessage;
        QVERIFY2(squashed.ends_with("#7 Fix"), squashed.c_str());
    }

    void theHistoryComesInPagesWithEachCommitsDiffs()
    {
        const Developer user(R"(for n in $(seq 130); do
            printf 'commit refs/heads/main\ncommitter T <t@example.org> 1 +0000\ndata <<E\nStep %s\nE\n' $n
            printf 'M 644 inline f%s\ndata <<E\nline %s\nE\n' $n $n; done | git fast-import --quiet; git reset -q --hard)");
        const Desktop desktop(user);
        Desktop::get("Branch: main");
        runCommand("Git: show the history");
        QVERIFY(comesToList("Files of the commit", {"f130"}));
        QVERIFY(Desktop::shows("Step 130") && Desktop::shows(" · T · "));
        QCOMPARE(linesOf("Commits").size(), 100);
        Desktop::press(Qt::Key_End);
        QVERIFY(eventually([] { return linesOf("Commits").size() == 130; }));
        QVERIFY(comesToList("Files of the commit", {"f31"}));
        Desktop::press(Qt::Key_End);
        clickLine("Files of the commit", "f1");
        QCOMPARE(Desktop::get<DiffView>("Changes to f1")->text(), "line 1");
    }

    void aFolderInAWorktreeListsAllThatACommitWouldTake()
    {
        const Developer user(R"(mkdir sub; echo 1 | tee top other sub/a; git add .; git commit -qm 1
            git worktree add -qb side ../tree; cd ../tree; echo 2 | tee top other sub/a; git add top
            mkdir sub/many; cd sub/many; seq 10000 | xargs touch)");
        const Desktop desktop(user);
        const Path folder = user.work.parent_path() / "tree/sub";
        const api::GitStatus status = ask<api::ReadGitStatus>(desktop, {folder});
        QCOMPARE(fill("%1 %2 %3 %4", status.head.branch.value_or(""), pathsOf(status.files.staged),
                      pathsOf(status.files.unstaged), status.files.untracked.count),
                 "side ../top a 10000");
        ask<api::MoveGitChanges>(desktop, {folder, Untracked});
        QCOMPARE(ask<api::ReadGitStatus>(desktop, {folder}).files.staged.count, 10'001);
        ask<api::MoveGitChanges>(desktop, {folder, Staged});
        QCOMPARE(user.sh("git -C ../tree diff --cached --name-only; git status --short"), "");
    }
};

QTEST_MAIN(GitTest)
#include "git_test.moc"
