#include "api/approvals.h"
#include "project.h"

using namespace graft;
using namespace graft::test;

namespace {

std::string randomFile(const std::string &name, int kilobytes)
{
    return fill("head -c %1K /dev/urandom > %2", kilobytes, name);
}

// On the database in $f.
QString sql(const QString &statement)
{
    return "python3 -c \"import sqlite3; c = sqlite3.connect('$f'); c.execute('" + statement
           + "'); c.close()\"";
}

} // namespace

class CheckpointsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void whateverACommandDidIsListedAndTakenBackExactlyAndThenAgain()
    {
        Project project(R"(printf 'one\ntwo\n' > text; printf 'a\0b' > binary; echo x > script; echo x > gone
                           ln -s text link; mkdir -p old/deep empty folder; echo x > old/deep/f; echo x > folder/f
                           echo x > file; chmod 750 old; printf '\xff\xfea\0\n\0' > wide)");
        const std::string before = project.picture();
        const int64_t turn =
            project.turn("Change", {bash(R"(printf 'one\n2\n3\n' > text; printf 'c\0' > binary
            chmod 755 script; rm gone; ln -sfn binary link; mv old new; rmdir empty; rm -r folder file; echo x > folder
            mkdir file; echo x > file/f; echo x > $'-odd \n\xff'; printf 'b\0\n\0' >> wide)")});
        const std::string after = project.picture();
        QCOMPARE(project.changes(),
                 "+-odd%20%0A%FF +1 -0; ~binary +0 -0; -file +0 -1; +file/f +1 -0; +folder +1 -0; "
                 "-folder/f +0 -1; -gone +0 -1; ~link +1 -1; +new/deep/f +1 -0; -old/deep/f +0 -1; "
                 "~script +0 -0; ~text +2 -1; ~wide +1 -0");
        const auto describe = [&](const std::string &key) {
            return dumpJson(toJson(project.call<api::DescribeChange>({project.id, {turn, turn}, key})));
        };
        VERIFY_CONTAINS(describe("text"), R"([" one","-two","+2","+3"])");
        VERIFY_CONTAINS(describe("script"), "to 755");
        VERIFY_CONTAINS(describe("binary"), "binary file");

        QCOMPARE(project.rewind(api::ToTurn{turn}).left, 0);
        QCOMPARE(project.picture(), before);
        project.startHost();
        QCOMPARE(project.rewind(api::UndoRewind()).left, 0);
        QCOMPARE(project.picture(), after);
        project.rewind(api::UndoRewind());
        QCOMPARE(project.picture(), before);
    }

    void aTurnThatOnlyLooksStoresNothing()
    {
        Project project("echo a > a");
        project.turn("Look", {callTool("read", {{"file_path", "a"}}), callTool("grep", {{"pattern", "a"}})});
        QVERIFY(!project.exists(project.graftHome / "checkpoints"));
    }

    void theUsersEditsBetweenTurnsAreNotTheAgentsAndAreNotOverwrittenUnasked()
    {
        Project project("echo 0 > shared; echo 0 > mine");
        const int64_t first = project.turn("One", {bash("echo 1 >> shared")});
        project.asUser("echo user >> shared; echo user >> mine; echo user > new");
        project.turn("Two", {bash("echo 2 >> shared")});
        QCOMPARE(project.changes(), "~shared +1 -0");
        QCOMPARE(project.changes(api::wholeSession), "~shared +3 -0 doubtful");

        QCOMPARE(project.rewind(api::ToTurn{first}, api::Restoring::Files).left, 1);
        QCOMPARE(project.read("shared"), "0\n1\nuser\n2\n");
        project.rewind(api::ToTurn{first}, api::Restoring::Files, true);
        QCOMPARE(project.read("shared") + project.read("mine") + project.read("new"), "0\n0\nuser\nuser\n");
        project.rewind(api::UndoRewind());
        QCOMPARE(project.read("shared"), "0\n1\nuser\n2\n");
    }

    void anEditInMidTurnOutsideAnyCommandNeedsConsent()
    {
        Project project("echo 0 > mine");
        project.prompt("Go", {bash("echo 1 > theirs"), holding()});
        QVERIFY(eventually([&] { return project.model.isHolding(); }));
        QCOMPARE(project.changes(), "+theirs +1 -0");
        project.asUser("echo user >> mine");
        project.model.release();
        project.finish();
        QCOMPARE(project.changes(), "~mine +1 -0 doubtful; +theirs +1 -0");
        project.rewind(api::ToMessage());
        QCOMPARE(project.read("mine"), "0\nuser\n");
        QVERIFY(!project.exists("theirs"));
    }

    void anEditWhileALongCommandRunsNeedsConsent()
    {
        Project project("echo 0 > mine", "{ sureSeconds: 2 }");
        project.prompt("Go", {bash("echo 1 > theirs; until grep -q user mine; do sleep 0.05; done")});
        QVERIFY(eventually([&] { return project.exists("theirs"); }));
        project.asUser("sleep 2; echo user >> mine");
        project.finish();
        QCOMPARE(project.changes(), "~mine +1 -0 doubtful; +theirs +1 -0");
        project.rewind(api::ToMessage());
        QCOMPARE(project.asUser("ls; cat mine"), "mine\n0\nuser\n");
    }

    void anEditWhileACommandAwaitsApprovalNeedsConsentEvenIfItThenChangesThatFile()
    {
        Project project("echo 0 > mine; echo 0 > shared", "{ sureSeconds: 2 }");
        project.prompt("Go", {callTool("bash", {{"command", "echo 1 | tee -a shared theirs"},
                                                {"description", "Add"},
                                                {"network", true}})});
        std::string approval;
        project.first<api::FollowSession>({project.id}, [&](const api::EventPage &page) {
            for (const api::SessionEvent &event : page.events)
                approval += event.as<api::ApprovalAsked>().value_or(api::ApprovalAsked()).id;
            return !approval.empty();
        });
        project.asUser("sleep 0.2; echo user | tee -a mine shared; sleep 2");
        project.call<api::AnswerApproval>({approval, {api::ApprovalOutcome::AllowedOnce}});
        project.finish();
        QCOMPARE(project.changes(), "~mine +1 -0 doubtful; ~shared +2 -0 doubtful; +theirs +1 -0");
    }

    void anEditBetweenTwoCommandsNeedsConsentEvenIfTheSecondChangesThatFile()
    {
        Project project("echo 0 > shared");
        Reply second = bash("echo 1 >> shared");
        second.hold = true;
        project.prompt("Go", {bash("true"), second});
        QVERIFY(eventually([&] { return project.model.isHolding(); }));
        project.asUser("echo user >> shared; sleep 1");
        project.model.release();
        project.finish();
        QCOMPARE(project.rewind(api::ToMessage()).left, 1);
        QCOMPARE(project.read("shared"), "0\nuser\n1\n");
    }

    void consentIsForTheVersionThatWasShown()
    {
        Project project("echo 0 > a; echo 0 > b");
        project.turn("Go", {bash("echo 1 > a; echo 1 > b")});
        project.asUser("echo seen > a");
        const api::RewindPreview shown = project.preview(api::ToMessage());
        QCOMPARE(summaryOf(shown.files), "~a +1 -1 changed-since; ~b +1 -1");
        project.asUser("echo unseen > a; echo unseen > b");
        const auto outcome = project.call<api::Rewind>({project.id,
                                                        shown.target,
                                                        api::Restoring::Both,
                                                        {{"a", shown.files.listed[0].version.value_or("")}}});
        QCOMPARE(outcome.left, 2);
        QCOMPARE(project.read("a") + project.read("b"), "unseen\nunseen\n");
    }

    void aLinkInPlaceOfAFolderOrAFileIsNeverFollowed()
    {
        Project project(
            "mkdir sub ../outside; echo 0 > sub/a; echo 0 > b; echo 1 > ../outside/a; echo 1 > ../outside/b");
        project.turn("Go", {bash("echo 1 > sub/a; echo 1 > b; echo 1 > sub/c")});
        project.asUser("echo 1 > ../outside/c; rm -r sub b; ln -s ../outside sub; ln -s ../outside/b b");
        const std::string outside = project.picture("../outside");
        const api::RewindOutcome outcome = project.rewind(api::ToMessage(), api::Restoring::Both, true);
        QCOMPARE(project.picture("../outside"), outside);
        QCOMPARE(project.read("b"), "0\n");
        VERIFY_CONTAINS(join(outcome.reasons, ""), "sub/a was not restored");
    }

    void ignoreFilesAreReadAsGitReadsThem()
    {
        Project project(
            R"(git init -q ../main; git -C ../main commit -q --allow-empty -m 1; git -C ../main worktree add -qb b "$PWD"
            git config --global core.excludesFile '~/mine'; echo y > ~/mine
            mkdir sub; echo excluded > ../main/.git/info/exclude; echo '!b.log' > sub/.gitignore
            printf '\xef\xbb\xbf*.log\r\n# note\n!keep.log\n/top\nout/\ndoc/**/x\n**/cache/*\n\\#odd  \nall/**\n' > .gitignore)");
        project.turn(
            "Go",
            {bash(
                R"(for f in a.log keep.log sub/{a,b}.log top sub/top out/f sub/out doc/x doc/a/b/x doc/{y,z} cache/f \
            sub/cache/f '#odd' '# note' excluded all/a/b; do install -D /dev/null "$f"; done)")});
        std::string listed;
        for (const api::ChangedFile &file : project.report().files.listed)
            listed += file.path + "\n";
        QCOMPARE(listed, project.asUser("git ls-files -o --exclude-standard | grep -v gitignore"));
    }

    void whatAFileToolWritesIsCoveredEvenIfIgnoredOrOutside()
    {
        Project project("echo '*.env' > .gitignore; echo 0 > a.env; mkdir ../notes");
        project.permission = api::PermissionPreset::DangerFullAccess;
        const std::string before = project.picture() + project.picture("../notes");
        project.turn("Go", {callTool("read", {{"file_path", "a.env"}}), writing("a.env", "1\n"),
                            bash("echo 2 >> a.env"), writing("new/deep/b.env", "1\n"),
                            writing("../notes/n", "1\n")});
        VERIFY_CONTAINS(project.changes(), "/notes/n +1 -0; ~a.env +2 -1; +new/deep/b.env +1 -0");
        project.rewind(api::ToMessage());
        QCOMPARE(project.picture() + project.picture("../notes"), before);
    }

    void anIgnoredFileThatACommandReplacedIsNeverDeletedAsIfItWereNew()
    {
        Project project("printf '*.env\\nout/\\n' > .gitignore; mkdir out; echo 0 | tee a.env b.env out/c");
        project.turn("Go", {bash("sed -i s/0/1/ a.env b.env out/c; echo 1 > new.env"),
                            callTool("read", {{"file_path", "a.env"}}), writing("a.env", "2\n"),
                            bash(": > .gitignore")});
        project.rewind(api::ToMessage());
        QCOMPARE(project.asUser("grep . *.env out/*"), "a.env:1\nb.env:1\nout/c:1\n");
    }

    void anEditAfterACommandMovedOrChangedTheFileIsTakenBackAsFarAsIsKnown()
    {
        Project project("echo ignored > .gitignore; echo 0 > ignored; echo 0 > old");
        project.turn("Go", {bash("mv old new; echo 1 > ignored"), callTool("read", {{"file_path", "new"}}),
                            writing("new", "2\n"), callTool("read", {{"file_path", "ignored"}}),
                            writing("ignored", "2\n")});
        QCOMPARE(project.changes(), "~ignored +1 -1; +new +1 -0; -old +0 -1");
        project.rewind(api::ToMessage());
        QCOMPARE(project.asUser("grep . *"), "ignored:1\nold:0\n");
    }

    void aFileThatOnlyCameIntoViewOrLeftItIsNeitherCreatedNorDeleted()
    {
        Project project(
            "printf 'kept\\nmoved\\nedited\\n' > .gitignore; for f in kept moved edited shown; do echo $f > $f; done");
        project.turn("Go", {bash("echo shown > .gitignore; mv moved here; echo more >> edited")});
        QCOMPARE(project.changes(), "~.gitignore +1 -3; ~edited +0 -0 uncovered; ~here +0 -0 uncovered");
        project.rewind(api::ToMessage(), api::Restoring::Both, true);
        QCOMPARE(project.asUser("cat kept here edited shown"), "kept\nmoved\nedited\nmore\nshown\n");
    }

    void noRepositoryIsTouchedAndNoHelperRuns()
    {
        Project project(
            R"(for r in . nested; do git init -q $r; echo 0 > $r/a; git -C $r add a; git -C $r commit -qm a
                           git -C $r config core.fsmonitor "touch $HOME/ran"; done)");
        project.turn("Go", {bash("echo 1 > a; echo 1 > nested/a")});
        QCOMPARE(project.changes(), "~a +1 -1; ~nested/a +1 -1");
        const std::string repositories = project.picture(".git") + project.picture("nested/.git");
        QCOMPARE(project.rewind(api::ToMessage()).restored, 2);
        QCOMPARE(project.picture(".git") + project.picture("nested/.git"), repositories);
        QVERIFY(!project.exists(project.home / "ran"));
    }

    void privatePathsAreNeverCopied()
    {
        Project project("mkdir vault; " + randomFile("vault/key", 900));
        project.write(project.profilePatch, "- { id: sandbox-policy, config: { hidden: [vault] } }");
        project.startHost();
        project.permission = api::PermissionPreset::DangerFullAccess;
        project.turn("Go", {bash("echo >> vault/key"), writing("vault/token", "secret")});
        QCOMPARE(project.changes(), "+vault/token +0 -0 uncovered");
        QVERIFY(project.storedBytes() < 500'000);
    }

    void inAHomeOrAHugeFolderOnlyFileToolsAreCoveredAndTheUserIsTold_data()
    {
        QTest::addColumn<bool>("isHome");
        QTest::newRow("home") << true;
        QTest::newRow("too many files") << false;
    }

    void inAHomeOrAHugeFolderOnlyFileToolsAreCoveredAndTheUserIsTold()
    {
        QFETCH(bool, isHome);
        Project project("touch {1..20}; " + randomFile("~/photo", 900), "{ maxFiles: 10 }");
        project.cwd = isHome ? project.home : project.work;
        project.turn("Go", {bash("echo 1 > a"), writing("b", "1\n")});
        QCOMPARE(project.changes(), "+b +1 -0");
        VERIFY_CONTAINS(project.gaps(), isHome ? "home or system folder" : "too many files");
        QVERIFY(project.storedBytes() < 500'000);
    }

    void knownFilesStayCoveredWhenACommandMakesTooManyMore()
    {
        Project project("echo 0 > a", "{ maxFiles: 10 }");
        project.turn("Go", {bash("rm a; touch {1..20}")});
        QCOMPARE(project.changes(), "-a +0 -1");
        VERIFY_CONTAINS(project.gaps(), "too many files");
    }

    void aFileWithNoCopyIsListedAndNeverDestroyed()
    {
        Project project(randomFile("large", 1100), "{ maxFileMiB: 1 }");
        project.turn("Go", {bash("echo >> large; truncate -s 20M huge")});
        QCOMPARE(project.changes(), "+huge +0 -0 uncovered; ~large +0 -0 uncovered");
        const std::string after = project.picture();
        QCOMPARE(project.rewind(api::ToMessage(), api::Restoring::Both, true).left, 2);
        QCOMPARE(project.picture(), after);
    }

    void theOldestChangesGoWhenAWorkspaceOrAllTogetherAreFull()
    {
        Project project("mkdir a b", "{ maxWorkspaceMiB: 3, maxTotalMiB: 4 }");
        for (const char *folder : {"a", "b"}) {
            project.cwd = project.work / folder;
            for (int turn = 0; turn < 6; ++turn)
                project.turn("Go", {bash(randomFile("f", 800))});
            VERIFY_CONTAINS(project.gaps(), "dropped to make room");
            QCOMPARE(project.preview(api::ToMessage()).files.count, 1);
            project.id = api::newId();
        }
        QVERIFY(eventually([&] { return project.storedBytes() < 4.2 * (1 << 20); }));
    }

    void removingASessionRemovesItsCopies()
    {
        Project project(randomFile("old", 900));
        project.turn("Go", {bash("rm old; " + randomFile("new", 900))});
        QVERIFY(project.storedBytes() > 1'800'000);
        project.call<api::RemoveSession>({project.id});
        QVERIFY(project.storedBytes() < 100'000);
    }

    void aTurnThatTheHostDidNotSurviveCanBeTakenBackWithConsent()
    {
        Project project("echo 0 > a; echo 0 > b");
        project.prompt("Go", {bash("rm a"), holding()});
        QVERIFY(eventually([&] { return project.model.isHolding(); }));
        project.startHost();
        project.asUser("echo user > b");
        VERIFY_CONTAINS(project.gaps(), "Graft stopped");
        QCOMPARE(summaryOf(project.preview(api::ToMessage()).files), "+a +1 -0 doubtful; ~b +1 -1 doubtful");
        project.rewind(api::UndoFile{api::wholeSession, "a"}, api::Restoring::Files, true);
        QCOMPARE(project.read("a") + project.read("b"), "0\nuser\n");
    }

    void anotherProcessInTheSameFolderLosesNothingToARewind()
    {
        Project project;
        project.prompt("Go", {bash("echo 1 > first"), holding()});
        QVERIFY(eventually([&] { return project.model.isHolding(); }));
        QCOMPARE(project.changes(), "+first +1 -0");
        project.model.add({writing("written", "1\n"), bash("echo 1 > made")});
        QCOMPARE(project.run().code, 0);
        project.model.release();
        project.finish();
        QCOMPARE(project.changes(), "+first +1 -0; +made +1 -0 doubtful");
        project.rewind(api::ToMessage());
        QCOMPARE(project.asUser("ls"), "made\nwritten\n");
    }

    void aRunWithNoWindowIsRecordedBeforeItExits()
    {
        Project project;
        project.model.add({bash("echo 1 > made")});
        QCOMPARE(project.run().code, 0);
        project.id =
            project.first<api::WatchSessions>({}, [](const auto &list) { return !list.changed.empty(); })
                .changed[0]
                .id;
        QCOMPARE(project.changes() + project.gaps(), "+made +1 -0");
    }

    void aDamagedStoreIsSetAsideAndBegunAgain_data()
    {
        QTest::addColumn<QString>("damage");
        QTest::newRow("a power cut") << "rm *-wal; head -c 4096 /dev/zero > $f";
        QTest::newRow("a table") << sql("VACUUM")
                                        + "; dd if=/dev/zero of=$f bs=4096 seek=2 count=4 conv=notrunc";
        QTest::newRow("a name") << sql("ALTER TABLE known RENAME TO knowm");
    }
    void aDamagedStoreIsSetAsideAndBegunAgain()
    {
        QFETCH(QString, damage);
        Project project;
        const int64_t first = project.turn("One", {bash("echo 1 > a")});
        project.host.reset();
        project.asUser(fill("cd %1/checkpoints; f=$(ls *.db); %2", project.graftHome, damage));
        project.startHost();
        project.turn("Two", {bash("echo 2 > a")});
        QCOMPARE(project.changes(), "~a +1 -1");
        VERIFY_CONTAINS(project.gaps(), project.asUser(fill("printf %s %1/*/*.damaged", project.graftHome)));
        project.turn("Three", {writing("b", "3\n")});
        QVERIFY(project.preview(api::ToMessage()).files.gaps.empty());
        VERIFY_CONTAINS(join(project.report(api::SeqRange{first, first}).files.gaps, ""), "was damaged");
        project.rewind(api::ToMessage());
        project.rewind(api::ToMessage());
        QCOMPARE(project.asUser("grep . * /dev/null"), "a:1\n");
        project.id = api::newId();
        project.turn("Another session");
        QCOMPARE(project.gaps(), "");
    }

    void aTurnWhoseStoreAnotherProcessSetsAsideTakesNoFileForNew()
    {
        Project project("echo 0 > a");
        project.prompt("Go", {bash("true"), holding()});
        QVERIFY(eventually([&] { return project.model.isHolding(); }));
        project.report();
        project.asUser(
            fill("cd %1/checkpoints; f=$(ls *.db); %2", project.graftHome, sql("DROP TABLE known")));
        project.model.add({bash("true")});
        VERIFY_CONTAINS(project.run().err, "was damaged");
        project.asUser("sed -i s/0/1/ a");
        project.model.release();
        project.finish();
        QCOMPARE(project.changes(), "");
        VERIFY_CONTAINS(project.gaps(), "could not be recorded");
        project.turn("Next", {bash("echo 2 > a")});
        project.startHost();
        project.rewind(api::ToMessage());
        QCOMPARE(project.read("a"), "1\n");
    }

    void aStoreThatCannotBeOpenedStopsNeitherTheTurnNorTheRewindOfTheChat()
    {
        Project project;
        project.turn("One", {bash("echo 1 > a")});
        project.host.reset();
        project.asUser(fill("cd %1/checkpoints; f=$(ls *.db); rm $f*; mkdir $f", project.graftHome));
        project.startHost();
        project.prompt("Second", {bash("echo 2 > a"), writing("b", "2\n")});
        QVERIFY(eventually([&] { return project.model.requests.size() == 5; }));
        VERIFY_CONTAINS(join(project.preview(api::ToMessage()).files.gaps, ""), ".db: unable to open");
        project.rewind(api::ToMessage(), api::Restoring::Chat);
        QCOMPARE(project.read("a") + project.read("b"), "2\n2\n");
        project.prompt("Third");
        QVERIFY(eventually([&] { return project.model.requests.size() == 6; }));
        QVERIFY(!project.model.requests.back().text().contains("Second"));
    }

    void oneFileIsUndoneWithItsNewFoldersAndTheModelIsTold()
    {
        Project project;
        const int64_t turn = project.turn("Go", {bash("mkdir -p a/b; echo 1 > a/b/c; echo 1 > d")});
        QCOMPARE(project.rewind(api::UndoFile{{turn, turn}, "a/b/c"}).restored, 1);
        QCOMPARE(project.asUser("ls"), "d\n");
        QCOMPARE(project.changes(), "+a/b/c +1 -0 undone; +d +1 -0");
        QCOMPARE(project.changes(api::wholeSession), "+d +1 -0");
        VERIFY_CONTAINS(project.nextRequest(),
                        "kept the conversation. Read them again before you rely on them:\\na/b/c");
        project.rewind(api::UndoRewind());
        QCOMPARE(project.read("a/b/c"), "1\n");
    }

    void theChatAloneGoesBackAndTheModelIsToldWhatStayed()
    {
        Project project;
        project.turn("Kept words");
        project.turn("Dropped words", {bash("echo 1 > made")});
        project.rewind(api::ToMessage(), api::Restoring::Chat);
        QVERIFY(project.exists("made"));
        const std::string request = project.nextRequest();
        VERIFY_CONTAINS(request, "Kept words");
        VERIFY_CONTAINS(request, "were not restored with it");
        QVERIFY(!request.contains("Dropped words"));
    }

    void resendingStopsTheTurnAndAnUndoBringsBackBothHalves()
    {
        Project project("echo 0 > a");
        project.prompt("Original", {bash("echo 1 > a"), holding()});
        QVERIFY(eventually([&] { return project.model.isHolding(); }));
        const api::RewindPreview shown = project.preview(api::ToMessage());
        QVERIFY(project.model.isHolding());
        project.model.add({bash("cp a b")});
        project.call<api::Rewind>(
            {.sessionId = project.id, .target = shown.target, .message = api::userMessage("Edited")});
        project.finish();
        QCOMPARE(project.read("a") + project.read("b"), "0\n0\n");
        QVERIFY(!project.model.requests.back().text().contains("Original"));
        VERIFY_CONTAINS(errorOf([&] { project.call<api::Rewind>({project.id, shown.target}); }),
                        "no message");

        project.rewind(api::UndoRewind());
        QCOMPARE(project.asUser("ls; cat a"), "a\n1\n");
        const std::string request = project.nextRequest();
        QVERIFY(request.contains("Original") && !request.contains("Edited"));
    }

    void aMessageInMidTurnIsAPointOfItsOwn()
    {
        Project project;
        project.prompt("Begin", {bash("echo 1 > early"), holding()});
        QVERIFY(eventually([&] { return project.model.isHolding(); }));
        project.prompt("Steer", {bash("echo 1 > late")});
        project.model.release();
        project.finish();
        QCOMPARE(project.changes(), "+early +1 -0; +late +1 -0");
        project.rewind(api::ToMessage());
        QCOMPARE(project.asUser("ls"), "early\n");
        project.startHost();
        const std::string request = project.nextRequest();
        QVERIFY(request.contains("Begin") && !request.contains("Steer"));
    }
};

QTEST_GUILESS_MAIN(CheckpointsTest)
#include "checkpoints_test.moc"
