#include "api/commands.h"
#include "api/trust.h"
#include "api/worktrees.h"
#include "family.h"

using namespace graft;
using namespace graft::test;

namespace {

const std::string repository =
    "git init -q; mkdir src; echo one > src/file; git add .; git commit -qm First\n";

} // namespace

class WorktreesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void isolatedChildrenCommitOnTheirOwnBranchesAndTheParentMerges()
    {
        Family f({}, repository);
        for (const char *name : {"a", "b"})
            f.scripts[name] = {writing(name, "made"), bash("git add .; git commit -qm Made"),
                               bash(fill("touch '%1/out'", f.work))};
        f.turn("Go", {calling({child("a", {{"worktree", true}}), child("b", {{"worktree", true}})})});
        const api::SubagentInfo a = f.named("a");
        VERIFY_CONTAINS(f.results().at(0), fill("worktree %1, on the branch %2", a.checkout.value().folder,
                                                a.checkout.value().branch));
        QVERIFY(!f.exists("a") && !f.exists("out"));
        f.turn("Merge", {callTool("read", {{"file_path", a.checkout->folder + "/a"}}),
                         bash(fill("git merge -q %1 && git merge -q --no-edit %2", a.checkout->branch,
                                   f.named("b").checkout.value().branch))});
        VERIFY_CONTAINS(f.results().at(2), "made");
        QCOMPARE(f.read("a") + f.read("b"), "mademade");
    }

    void aWorkflowsIsolatedChildrenWorkApartAndItNamesTheirBranches()
    {
        Family f({}, repository);
        f.write(f.graftHome / "workflows/apart.js",
                "return pipeline(['a', 'b'], name => agent(name, { isolation: 'worktree' }))");
        for (const char *name : {"a", "b"})
            f.scripts[name] = {writing("made", name), bash("git add .; git commit -qm Made")};
        f.prompt("/apart");
        const std::string output = f.awaited<api::CommandDone>().text;
        for (const std::string name : {"a", "b"}) {
            const std::string branch = f.named(name).checkout.value().branch;
            VERIFY_CONTAINS(output, branch);
            QCOMPARE(f.asUser(fill("git show %1:made", branch)), name);
        }
        QVERIFY(!f.exists("made"));
    }

    void nothingOfTheRepositoryRunsOnMakingListingOrRemovingOne()
    {
        Family f(
            {},
            "git init -q; echo '* filter=both\nfile filter=late' > .gitattributes; echo one | tee file > other\n"
            "git add .; git commit -qm First\n"
            "printf '#!/bin/sh\\ntouch \"%s/ran\"\\n' \"$PWD\" > .git/trap; chmod +x .git/trap; T=\"'$PWD/.git/trap'\"\n"
            "for hook in post-checkout reference-transaction post-index-change; do cp .git/trap .git/hooks/$hook; done\n"
            "for key in core.fsmonitor filter.both.smudge filter.both.clean; do git config $key \"$T\"; done\n"
            "for key in smudge clean; do git config -f .git/late filter.late.$key \"$T\"; done\n"
            "git config 'includeIf.onbranch:graft/**.path' late");
        const auto made = f.call<api::CreateWorktree>({f.work, "Fix; the --bug!"});
        QVERIFY(made.branch.starts_with("graft/fix-the-bug-"));
        QCOMPARE(f.read(made.cwd + "/file"), "one\n");
        f.write(made.cwd + "/file", "one\n");
        QVERIFY(!f.call<api::ListWorktrees>({}).at(0).holdsWork);
        f.call<api::RemoveWorktree>({made.cwd});
        QVERIFY(!f.exists("ran"));
        f.asUser("git status");
        QVERIFY(f.exists("ran"));
    }

    void linksInTheRepositoryBringNothingPrivateIntoOne_data()
    {
        QTest::addColumn<QString>("patch");
        QTest::newRow("bubblewrap") << "";
        QTest::newRow("landlock") << "- { id: sandbox, config: { bubblewrap: /missing/bwrap } }";
    }
    void linksInTheRepositoryBringNothingPrivateIntoOne()
    {
        QFETCH(const QString, patch);
        Family f(patch.toStdString(), repository);
        f.call<api::RemoveWorktree>({f.call<api::CreateWorktree>({f.work, "sound"}).cwd});
        QCOMPARE(f.asUser("git worktree list | wc -l; git branch --list 'graft/*'"), "1\n");

        f.asUser("B=$(git symbolic-ref HEAD); P=~/.password-store; git init -q $P;"
                 "(cd $P; echo PRIVATE > key; git add .; git commit -qm Key);"
                 "echo $P/.git/objects > .git/objects/info/alternates; ln -sf $P/.git/$B .git/$B");
        QCOMPARE(f.asUser("git show HEAD:key"), "PRIVATE\n");
        QVERIFY(!errorOf([&] { f.call<api::CreateWorktree>({f.work, "forged"}); }).empty());
        QVERIFY(f.call<api::ListWorktrees>({}).empty());
    }

    void startedFromAHookOfGitItLeavesThatRepositorysIndexAloneAndKeepsTheUsersSettings()
    {
        Family f({}, repository + "echo two > src/file; git add .");
        const std::map<std::string, std::string> given{{"GIT_DIR", f.work / ".git"},
                                                       {"GIT_INDEX_FILE", f.work / ".git/index"},
                                                       {"GIT_CONFIG_COUNT", "1"},
                                                       {"GIT_CONFIG_KEY_0", "core.autocrlf"},
                                                       {"GIT_CONFIG_VALUE_0", "true"}};
        for (const auto &[name, value] : given)
            qputenv(name.c_str(), value.c_str());
        f.startHost();
        const auto made = f.call<api::CreateWorktree>({f.work, "apart"});
        QCOMPARE(f.asUser("git show :src/file"), "two\n");
        QCOMPARE(f.read(made.cwd + "/src/file"), "one\r\n");
    }

    void uncommittedWorkGoesOnlyWhenAskedAndCommitsNever()
    {
        Family f({}, repository);
        const auto idle = f.call<api::CreateWorktree>({f.work, "idle"});
        const auto busy = f.call<api::CreateWorktree>({f.work, "busy"});
        f.cwd = busy.cwd;
        f.prompt("Go", {bash("git commit -q --allow-empty -m Kept; touch draft"), holding()});
        QVERIFY(eventually([&] { return f.model.isHolding(); }));
        const auto removing = [&](api::RemoveWorktreeParams params) {
            return errorOf([&] { f.call<api::RemoveWorktree>(params); });
        };
        VERIFY_CONTAINS(removing({busy.cwd, true}), "is at work");
        f.model.release();
        f.finish();
        QCOMPARE(f.changes(), "+draft +0 -0");
        f.call<api::RemoveSession>({f.id});
        VERIFY_CONTAINS(removing({busy.cwd}), "not committed");
        VERIFY_CONTAINS(removing({f.work, true}), "not a worktree that Graft made");
        QVERIFY(f.exists(busy.cwd + "/draft"));
        QCOMPARE(removing({busy.cwd, true}) + removing({idle.cwd}), "");
        QVERIFY(f.call<api::ListWorktrees>({}).empty());
        QCOMPARE(f.asUser("git worktree list | wc -l; git branch --format='%(refname:short)'"),
                 fill("1\n%1\nmain\n", busy.branch));
    }

    void whatCanHaveNoWorktreeIsToldWhy()
    {
        Family f({}, "mkdir plain pointing; git init -q empty; mkdir real; cd real; " + repository
                         + "echo \"gitdir: $PWD/.git\" > ../pointing/.git");
        const auto making = [&](const char *folder) {
            return errorOf([&] { f.call<api::CreateWorktree>({f.work / folder}); });
        };
        VERIFY_CONTAINS(making("plain"), "not in a git repository");
        VERIFY_CONTAINS(making("pointing"), "not in a git repository");
        VERIFY_CONTAINS(making("empty"), "no commit yet");
        f.asUser("git -C real branch graft");
        VERIFY_CONTAINS(making("real"), "Git failed");
        QVERIFY(f.call<api::ListWorktrees>({}).empty());

        f.cwd = f.work / "real";
        f.permission = api::PermissionPreset::ReadOnly;
        f.turn("Go", {calling({child("a", {{"worktree", true}})})});
        VERIFY_CONTAINS(f.results().at(0), "read-only");
    }

    void aWorktreeHasItsOriginsTrustWhileTheirSettingsAreAlike()
    {
        Family f({}, "mkdir .graft; echo '{}' > .graft/permissions.json; " + repository);
        const std::string cwd = f.call<api::CreateWorktree>({f.work}).cwd;
        const auto trust = [&] { return f.call<api::DescribeTrust>({cwd}); };
        QCOMPARE(trust().state, api::TrustState::Untrusted);
        f.call<api::TrustFolder>({f.work, trust().digest});
        QCOMPARE(trust().state, api::TrustState::Trusted);
        f.write(cwd + "/.graft/permissions.json", R"({"allow": ["unconfined *"]})");
        QCOMPARE(trust().state, api::TrustState::Changed);
    }

    void aRunWorksInTheSameSubfolderOfItsWorktree()
    {
        Family f({}, repository);
        f.work /= "src";
        f.model.add({bash("echo two > file; git commit -qam Second")});
        const Outcome outcome = f.run({"--worktree"});
        const auto session =
            fromJson<api::SessionInfo>(parseJson(f.graft({"session", "list", "--json"}).out));
        VERIFY_CONTAINS(outcome.err, fill("Working in %1, on the branch graft/do-the-task-", session.cwd));
        QCOMPARE(session.origin, f.work.string());
        QCOMPARE(f.read("file") + f.read(session.cwd + "/file"), "one\ntwo\n");
        QCOMPARE(f.asUser("git log --format=%s --branches=graft -1"), "Second\n");
        QCOMPARE(f.run({"--worktree", "--continue"}).code, 2);
    }
};

QTEST_GUILESS_MAIN(WorktreesTest)
#include "worktrees_test.moc"
