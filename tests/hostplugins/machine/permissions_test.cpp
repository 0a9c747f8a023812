#include "api/jobs.h"
#include "api/trust.h"
#include "host/approvalrule.h"
#include "host/sandboxpolicy.h"
#include "host/systemprompt.h"
#include "remote/connection.h"
#include "remote/remote.h"
#include "workbench.h"

#include <sys/socket.h>

using namespace graft;
using namespace graft::test;
using enum api::ApprovalOutcome;
using enum api::PermissionPreset;

namespace {

// A client of the workbench's host, for as long as it lives.
class Window
{
public:
    explicit Window(const Workbench &w)
        : m_connection(w.tree->root)
    {
        int ends[2];
        ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends);
        m_tasks.push_back(w.tree->service<Remote>().attach(Descriptor(ends[0]), Descriptor(::dup(ends[0])),
                                                           m_close.get_token()));
        m_tasks.push_back(
            m_connection.attach(Descriptor(ends[1]), Descriptor(::dup(ends[1])), m_close.get_token()));
    }
    ~Window()
    {
        m_close.request_stop();
        wait(allSettled(std::move(m_tasks)));
    }

    template<class M>
    typename M::Result call(typename M::Params params = {})
    {
        return wait(m_connection.call<M>(std::move(params), {}));
    }

    /// Keeps `latest` up to date.
    template<class S>
    void watch(typename S::Params params, typename S::Item &latest)
    {
        m_tasks.push_back(
            m_connection.stream<S>(params, [&latest](auto item) { latest = item; }, m_close.get_token()));
    }

private:
    Connection m_connection;
    std::stop_source m_close;
    std::vector<Task<>> m_tasks;
};

const Json network{{"network", true}};

// Whether the call went ahead with no question.
bool isAllowedUnasked(Workbench &w, const std::string &command, const Json &wants = network)
{
    w.refuse();
    w.sh(command, wants);
    return !w.last.isError;
}

} // namespace

class PermissionsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aConfiguredPathInTheWorkspaceFollowsNoLink()
    {
        Workbench w("- { id: sandbox-policy, config: { readable: [vendor], writable: [build/] } }",
                    "mkdir ~/.ssh ~/bin; echo PRIVATE > ~/.ssh/id; ln -s ~/.ssh vendor; ln -s ~/bin build");
        QVERIFY(!w.sh("cat vendor/id; touch build/planted").contains("PRIVATE"));
        QVERIFY(!w.exists(w.home / "bin/planted"));
    }

    void aSubagentLacksAToolThatOnlyItsParentIsRefused()
    {
        Workbench w;
        w.agent->session().append(api::ModelSelection{"deepseek", "scripted"});
        w.tree->service<Tools>().restrict(w.agent->context(),
                                          [](const std::string &name) { return name != "bash"; });
        w.model.add({bash("touch made")});
        w.call("subagent", {{"description", "Try"}, {"prompt", "Try"}});
        VERIFY_CONTAINS(w.results().at(0), "There is no tool named \"bash\"");
        QCOMPARE(std::ranges::count(w.model.requests.front().toolNames(), "bash"), 0);
    }

    void eachPresetGovernsFileToolsAndCommandsAlike()
    {
        Workbench w("- { id: sandbox-policy, config: { mode: read-only } }");
        api::PermissionChoice byDefault;
        Window window(w);
        window.watch<api::WatchDefaultPermission>({}, byDefault);
        QVERIFY(eventually([&] { return byDefault.preset == ReadOnly; }));

        std::set<std::string> prompts;
        const auto written = [&] {
            w.sh("touch a; touch ../b; cat <<<x");
            w.writeFile("c", "");
            w.writeFile("../d", "");
            prompts.insert(wait(w.tree->service<SystemPrompt>().assemble(w.agent, {})));
            return w.asUser("for f in a ../b c ../d; do rm $f && echo $f; done | xargs");
        };
        const auto choose = [&](api::PermissionPreset preset) {
            window.call<api::ConfigureSession>(
                {w.agent->id(), api::SessionSetting::of(api::PermissionChoice{preset})});
        };
        QCOMPARE(written(), "\n");
        choose(WorkspaceWrite);
        QCOMPARE(written(), "a c\n");
        choose(DangerFullAccess);
        QCOMPARE(written(), "a ../b c ../d\n");
        choose(ReadOnly);
        QCOMPARE(written(), "\n");
        QCOMPARE(w.asked.size(), size_t(5));
        QCOMPARE(prompts.size(), size_t(3));
    }

    void halfAPresetMakesACustomStateAndNeverAsksNobody()
    {
        Workbench w;
        const auto now = [&] { return w.tree->service<SandboxPolicy>().permissionsOf(*w.agent); };
        w.allow();
        w.agent->session().append(api::ApprovalPolicyChoice{api::ApprovalPolicy::Never});
        QVERIFY(!now().preset());
        VERIFY_CONTAINS(w.writeFile("../a", ""), "nobody is there");
        QVERIFY(w.asked.empty());
        w.agent->session().append(api::SandboxModeChoice{DangerFullAccess});
        QVERIFY(now().preset() == DangerFullAccess);
        w.agent->session().append(api::PermissionChoice{ReadOnly});
        QVERIFY(now().preset() == ReadOnly);
    }

    void aPluginCanHoldASessionReadOnly_data()
    {
        QTest::addColumn<QString>("patch");
        QTest::newRow("sandboxed") << "";
        QTest::newRow("no sandbox") << qs(noSandbox);
        QTest::newRow("local") << qs(localShell);
    }
    void aPluginCanHoldASessionReadOnly()
    {
        QFETCH(QString, patch);
        Workbench w(patch.toStdString());
        w.allow();
        w.agent->session().append(api::PermissionChoice{DangerFullAccess});
        w.tree->service<Approval>().allow(w.tree->root, "unconfined *\nwrite / *");
        const Effect hold =
            w.agent->context().on<SandboxReadOnly>([](const AgentPtr &) { return "Plan first."; });
        w.sh("touch a");
        VERIFY_CONTAINS(w.writeFile("a", ""), "Plan first.");
        VERIFY_CONTAINS(w.sh("touch a", {{"unsandboxed", true}}), "Plan first.");
        VERIFY_CONTAINS(w.sh("touch a", {{"write_paths", {"."}}}), "Plan first.");
        QVERIFY(!w.exists("a") && w.asked.empty());
        hold.dispose();
        w.sh("touch a");
        QVERIFY(w.exists("a"));
    }

    void aCommandGetsWhatItAskedForOnceAndNoMore()
    {
        Workbench w({}, "mkdir ~/.ssh; echo hush > ~/.ssh/key");
        w.allow();
        const std::string command = "touch ~/.cache/tool/a ~/b; cat ~/.ssh/key";
        QVERIFY(!w.sh(command, {{"write_paths", {"~/.cache/tool"}}, {"justification", "To cache"}})
                     .contains("hush"));
        QVERIFY(w.exists(w.home / ".cache/tool/a") && !w.exists(w.home / "b"));
        QVERIFY(w.asked.at(0).subject == command && w.asked[0].reason == "To cache");
        VERIFY_CONTAINS(w.asked[0].note, (w.home / ".cache/tool").string());
        QVERIFY(!w.sh(command, {{"write_paths", {"~"}}}).contains("hush"));
        VERIFY_CONTAINS(w.sh(command, {{"read_paths", {"~/.ssh"}}}), "hush");
        QVERIFY(!w.sh(command).contains("hush"));
    }

    void askingForWhatOneHasChangesNothing()
    {
        Workbench w;
        const Json redundant{
            {"network", false},   {"unsandboxed", false},       {"workdir", ""},
            {"timeoutMs", 0},     {"read_paths", {"/usr", ""}}, {"write_paths", {".", "new", "/tmp"}},
            {"justification", ""}};
        QCOMPARE(w.sh("echo ran", redundant), "ran\n");
        w.agent->session().append(api::PermissionChoice{DangerFullAccess});
        QCOMPARE(w.sh("echo ran", {{"network", true}, {"unsandboxed", true}, {"write_paths", {"/"}}}),
                 "ran\n");
        QVERIFY(w.asked.empty());
    }

    void aWindowAnswersEvenIfItAttachesLater()
    {
        Workbench w;
        w.answering.dispose();
        const auto ask = [&](const Stop &stop) {
            const auto before =
                w.agent->session().latest<api::ApprovalAsked>().value_or(api::ApprovalAsked()).id;
            auto call = w.begin("write", {{"file_path", "../a"}, {"content", "x"}}, stop);
            (void)eventually([&] {
                return w.agent->session().latest<api::ApprovalAsked>().value_or(api::ApprovalAsked()).id
                       != before;
            });
            return call;
        };
        const auto decided = [&] { return *w.agent->session().latest<api::ApprovalDecided>(); };
        std::stop_source cancel;
        auto cancelled = ask(cancel.get_token());
        cancel.request_stop();
        QCOMPARE(errorOf([&] { wait(std::move(cancelled)); }), "cancelled");
        QVERIFY(decided().outcome == api::ApprovalOutcome::Cancelled);

        auto call = ask({});
        const std::string id = w.agent->session().latest<api::ApprovalAsked>()->id;
        VERIFY_CONTAINS(errorOf([&] { Window(w).call<api::AnswerApproval>({decided().id, {AllowedOnce}}); }),
                        "already closed");
        QVERIFY(!call.isReady());
        Window window(w);
        window.call<api::AnswerApproval>({id, {AllowedOnce}});
        VERIFY_CONTAINS(errorOf([&] { window.call<api::AnswerApproval>({id, {Rejected}}); }),
                        "already closed");
        QVERIFY(!wait(std::move(call)).isError && w.exists("../a") && decided().id == id
                && decided().outcome == AllowedOnce);
    }

    void anAnswerLastsAsLongAsTheUserSaid()
    {
        Workbench w({}, "mkdir ../other");
        for (const auto &[outcome, command] : {std::pair{AllowedOnce, "echo once"},
                                               {AllowedForSession, "echo session"},
                                               {AllowedAlways, "echo always 2>&1 | cat"}}) {
            w.allow(outcome);
            w.sh(command, network);
        }
        QVERIFY(!isAllowedUnasked(w, "echo once") && isAllowedUnasked(w, "echo session"));
        w.openSession(w.root / "other");
        QVERIFY(!isAllowedUnasked(w, "echo always"));
        w.openSession(w.work);
        QVERIFY(!isAllowedUnasked(w, "echo session") && isAllowedUnasked(w, "echo always"));
        QVERIFY(!isAllowedUnasked(w, "echo always", {{"unsandboxed", true}}));
        QVERIFY(!isAllowedUnasked(w, "echo always", {{"network", true}, {"workdir", "../other"}}));

        Window window(w);
        const api::SavedRules saved = window.call<api::ListRules>();
        QCOMPARE(parseJson(w.read(saved.file)),
                 Json({{w.work.string(), {"network echo always", "network cat"}}}));
        window.call<api::RemoveRule>(saved.rules.at(0));
        QVERIFY(!isAllowedUnasked(w, "echo always") && isAllowedUnasked(w, "cat"));
    }

    void aRuleIsNotFooledByShellSyntax()
    {
        const auto covers = [](const char *rule, const std::string &command) {
            return std::ranges::all_of(
                ApprovalRule::parse(commandRules({{"network"}}, command)),
                [&](const auto &asked) { return ApprovalRule::parse(rule).at(0).covers(asked); });
        };
        for (const char *command :
             {"npm install", "npm  install 'a b' \"c;d\"", "npm install a && npm install b 2>&1\n"})
            QVERIFY2(covers("network npm install *", command), command);
        for (const char *command : {"npm install && x",
                                    "npm install; x",
                                    "npm install | x",
                                    "npm install & x",
                                    "npm install\nx",
                                    "npm install $(x)",
                                    "npm install \"$(x)\"",
                                    "npm install `x`",
                                    "npm install <(x)",
                                    "npm install > ~/.bashrc",
                                    "npm install $X",
                                    "npm installx",
                                    "X=1 npm install",
                                    "npm install \\'; x #'",
                                    "npm install \"\\\"\"; x; \"\\\"\"",
                                    "npm install #'\nx\n'",
                                    "npm install 'a",
                                    "npm install *",
                                    "npm install 2>&1x",
                                    "npm install &>f",
                                    "'npm install'",
                                    ""})
            QVERIFY2(!covers("network npm install *", command), command);
        QVERIFY(!covers("network npm install", "npm install x") && !covers("network echo '*'", "echo x"));
        for (const char *command : {"echo \"$(date)\" 'it'\\''s'\nls *", "echo \"it's\" ''"})
            QVERIFY2(covers(commandRules({{"network"}}, command).c_str(), command), command);
    }

    void aRuleForAFolderLeavesOutItsSecretsAndHooks()
    {
        Workbench w({}, "git init -q; mkdir ~/.ssh ../notes");
        w.tree->service<Approval>().allow(w.tree->root,
                                          fill("write %1/ *\nread / *", shellWord(w.root.native())));
        VERIFY_CONTAINS(w.writeFile("../notes/a", ""), "Created");
        QVERIFY(isAllowedUnasked(w, "true", {{"write_paths", {"../notes"}}}));
        for (const char *path :
             {"~/.ssh/authorized_keys", "~/.bashrc", ".git/hooks/x", "~/.graft/permissions.json"}) {
            VERIFY_CONTAINS(w.writeFile(path, ""), "refused");
            QVERIFY(!isAllowedUnasked(w, "true", {{"write_paths", {path}}}));
        }
        QVERIFY(!isAllowedUnasked(w, "true", {{"read_paths", {"~/.ssh"}}}));
    }

    void aMistakeInTheRulesFileAllowsNothingAndIsNotOverwritten()
    {
        Workbench w;
        const Warnings warnings;
        const Path file = w.graftHome / "permissions.json";
        w.write(file,
                "\xef\xbb\xbf" + dumpJson({{w.work.string(), {"netwrok *", "network echo *"}}}) + "\r\n");
        QVERIFY(isAllowedUnasked(w, "echo edited") && !isAllowedUnasked(w, "true")
                && warnings.count("netwrok") > 0);
        w.write(file, "{\n  oops");
        w.allow(AllowedAlways);
        QCOMPARE(w.sh("printf ran", network), "ran");
        QVERIFY(w.read(file) == "{\n  oops" && warnings.count("not remembered") == 1);
        QVERIFY(warnings.count("line 2") > 0);
    }

    void runRefusesWhatNeedsApprovalUnlessARuleIsGiven()
    {
        Scratch scratch;
        const auto escapes = [&](const std::vector<std::string> &flags) {
            scratch.model.add(
                {callTool("bash", {{"command", "touch ../a"}, {"description", "d"}, {"unsandboxed", true}})});
            return scratch.run(flags).code == 0 && remove(scratch.root / "a");
        };
        QVERIFY(!escapes({}) && !escapes({"--allow", "network *"}));
        QVERIFY(escapes({"--allow", "network *", "--allow", "unconfined touch *"}));
        const Outcome bad = scratch.run({"--allow", "everything"});
        QVERIFY(bad.code != 0 && bad.err.contains("not a rule"));
    }

    void aFoldersOwnRulesWaitForTrustAndLoseItWhenTheyChange()
    {
        Workbench w;
        w.write(".graft/permissions.json", R"({"allow": ["network echo *"]})");
        Window window(w);
        const api::FolderTrust trust = window.call<api::DescribeTrust>({w.work});
        QVERIFY(trust.state == api::TrustState::Untrusted
                && join(trust.gated, " ") == ".graft/permissions.json");
        QVERIFY(!isAllowedUnasked(w, "echo"));
        window.call<api::TrustFolder>({w.work, trust.digest});
        QVERIFY(isAllowedUnasked(w, "echo"));
        QCOMPARE(join(window.call<api::ListTrustedFolders>(), " "), w.work.string());

        w.sh(R"(echo '{"allow": ["network *"]}' > .graft/permissions.json)");
        QVERIFY(!isAllowedUnasked(w, "true"));
        QVERIFY(window.call<api::DescribeTrust>({w.work}).state == api::TrustState::Changed);
        window.call<api::DistrustFolder>({w.work});
        QVERIFY(window.call<api::ListTrustedFolders>().empty());
    }

    void aFoldersGitHelpersStayInTheSandboxUntilItIsTrusted()
    {
        Workbench w(
            {},
            "git init -q; echo '* filter=f' > .gitattributes; git config core.fsmonitor 'touch ~/monitor; false';"
            "git config filter.f.clean 'touch ~/filter; cat'; echo 'touch ~/hook' > .git/hooks/pre-commit;"
            "chmod +x .git/hooks/pre-commit");
        w.allow();
        const auto helpersRun = [&] {
            w.sh("echo $RANDOM > a; git add . && git status -s && git commit -qm a", {{"unsandboxed", true}});
            return w.asUser("ls ~ | xargs");
        };
        QCOMPARE(helpersRun(), "\n");
        QVERIFY(fromJson<api::CommandReport>(w.last.meta).exitCode != 0);
        VERIFY_CONTAINS(api::textOf(w.last.content), "trust this folder in Graft");
        VERIFY_CONTAINS(w.asked.at(0).note, "Git will refuse");
        QCOMPARE(w.asUser("git rev-list --all"), "");
        w.asUser("cp .git/config plain; sed -i '1i [odd.but.valid]' .git/config");
        QCOMPARE(helpersRun(), "\n");
        w.asUser("mv plain .git/config");
        Window window(w);
        const api::FolderTrust trust = window.call<api::DescribeTrust>({w.work});
        QCOMPARE(join(trust.gated, " "), ".git/hooks/pre-commit core.fsmonitor filter.f.clean");
        window.call<api::TrustFolder>({w.work, trust.digest});
        QCOMPARE(helpersRun(), "filter hook monitor\n");
    }

    void aConfinedCommandThatIsAllowedMoreSkipsNoFilterOrHook()
    {
        Workbench w({}, "git init -q; git init -q --bare up.git; echo 'a filter=crypt' > .gitattributes;"
                        "git config filter.crypt.clean 'tr a-z n-za-m'; echo plain > a;"
                        "echo 'touch ~/hook; exit 1' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push");
        w.allow();
        w.sh("git add a && git commit -qm a && git push up.git HEAD", network);
        QVERIFY(fromJson<api::CommandReport>(w.last.meta).exitCode == 1 && !w.exists(w.home / "hook"));
        QCOMPARE(w.asUser("git show HEAD:a; git -C up.git rev-list --all"), "cynva\n");
        VERIFY_CONTAINS(w.asked.at(0).note, "hooks and helpers get the same access");
    }

    void runTrustsTheFolderWhenTold()
    {
        Scratch scratch;
        scratch.write(".graft/permissions.json", R"({"allow": ["unconfined touch *"]})");
        const auto escapes = [&](const std::vector<std::string> &flags) {
            scratch.model.add(
                {callTool("bash", {{"command", "touch ../a"}, {"description", "d"}, {"unsandboxed", true}})});
            return scratch.run(flags).code == 0 && remove(scratch.root / "a");
        };
        QVERIFY(!escapes({}) && escapes({"--trust"}) && escapes({}));
        scratch.write(".graft/permissions.json", R"({"allow": ["unconfined *"]})");
        QVERIFY(!escapes({}));
    }

    void aWindowSeesAJobsOutputAndCanEndIt()
    {
        Workbench w;
        std::vector<api::JobInfo> jobs;
        Window window(w);
        window.watch<api::WatchJobs>({w.agent->id()}, jobs);
        w.sh("sleep 0.3; echo serving; sleep 600", {{"run_in_background", true}});
        QVERIFY(eventually([&] { return jobs.size() == 1 && jobs[0].output == "serving\n"; }));
        window.call<api::KillJob>({w.agent->id(), jobs[0].id});
        QVERIFY(eventually([&] { return jobs[0].state == api::JobState::Killed; }));
        VERIFY_CONTAINS(
            api::textOf(w.agent->session().latest<api::AgentInbox>()->messages.at(0).message.content),
            jobs[0].id);
    }
};

QTEST_GUILESS_MAIN(PermissionsTest)
#include "permissions_test.moc"
