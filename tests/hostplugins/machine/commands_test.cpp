#include "api/tools.h"
#include "host/paths.h"
#include "host/sandbox.h"
#include "host/trust.h"
#include "workbench.h"

#include <QLocalServer>

using namespace graft;
using namespace graft::test;

namespace {

void addShells()
{
    addSandboxes();
    QTest::newRow("local") << qs(localShell);
}

} // namespace

class CommandsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aCommandGivesItsOutputAndHowItEnded()
    {
        Workbench w({}, "mkdir sub");
        QCOMPARE(w.sh("echo out; echo err >&2; exit 3"), "out\nerr\n[exit code 3]");
        const auto report = fromJson<api::CommandReport>(w.last.meta);
        QVERIFY(report.exitCode == 3 && !report.timedOut && report.output == "out\nerr\n");
        QCOMPARE(w.sh("true"), "[exit code 0]");
        QCOMPARE(w.sh("kill -9 $$"), "[killed by signal 9]");
        QCOMPARE(w.sh("pwd", {{"workdir", "sub"}}), fill("%1/sub\n", w.work));
        QCOMPARE(w.sh(R"(printf '10%%\r\033[1;32mdone\033[0m\r\n\033]0;title\a\0')"), "done\n\\0");
        QCOMPARE(w.sh("yes | head -1; ls /proc/self/fd | xargs"), "y\n0 1 2 3\n");
        VERIFY_CONTAINS(w.sh("pwd", {{"workdir", "missing"}}), "No such file");
        VERIFY_CONTAINS(w.sh(std::string(200'000, ':')), "over the limit");
        VERIFY_CONTAINS(w.sh(std::string("a\0b", 3)), "NUL");
    }

    void nothingWaitsForAPerson_data() { addShells(); }
    void nothingWaitsForAPerson()
    {
        Workbench w(patchOfRow(),
                    firstCommit + "git config core.editor 'sleep 600;'; git config core.pager 'sleep 600;'");
        const std::string text =
            w.sh("cat; read -r x </dev/tty; git commit -q --amend --allow-empty; git -p log; echo end");
        QVERIFY2(text.contains("/dev/tty") && text.contains("first") && text.ends_with("end\n"),
                 text.c_str());
    }

    void longOutputKeepsItsEndsAndSpillsToAFileThatCanBeRead()
    {
        Workbench w;
        const std::string text = w.sh("printf x; yes 🙂🙂🙂 | head -n 2000000; echo the end");
        QVERIFY(text.size() < 30'000 && text.starts_with("x🙂") && text.ends_with("the end\n"));
        QVERIFY(QByteArrayView(text).isValidUtf8());
        QVERIFY(QByteArrayView(fromJson<api::CommandReport>(w.last.meta).output).isValidUtf8());
        const auto spilled = statusOf(captured(text, "are in (.*)\\]"))->st_size;
        QVERIFY(spilled <= 8 << 20 && spilled > (8 << 20) - 4);

        const std::string spill = captured(w.sh("seq 20000"), "are in (.*)\\]");
        QCOMPARE(w.sh(fill("seq 20000 | cmp - %1", spill)), "[exit code 0]");
        VERIFY_CONTAINS(w.call("read", {{"file_path", spill}, {"offset", 9000}}), "9000\t9000\n");
        w.agent.reset();
        w.tree.reset();
        QVERIFY(!statusOf(Path(spill).parent_path()));
    }

    void outputIsShownWhileTheCommandRuns()
    {
        Workbench w;
        w.tree->root.on<SessionAppended>([&](Session *, const api::SessionEvent &event) {
            if (const auto draft = event.as<api::ToolOutput>(); draft && draft->text == "early\n")
                w.write("seen", "");
        });
        QCOMPARE(w.sh("echo early; until [ -e seen ]; do sleep 0.05; done; echo late"), "early\nlate\n");
    }

    void aTimeoutOrCancelEndsTheWholeTree_data() { addShells(); }
    void aTimeoutOrCancelEndsTheWholeTree()
    {
        Workbench w(patchOfRow());
        std::stop_source cancel;
        auto call =
            w.begin("bash", {{"command", "trap 'touch polite' TERM; " + stubbornTree}, {"description", "d"}},
                    cancel.get_token());
        QVERIFY(eventually([&] { return w.exists("ready"); }) && !hasEnded(w));
        cancel.request_stop();
        QCOMPARE(errorOf([&] { wait(std::move(call)); }), "cancelled");
        QVERIFY(hasEnded(w) && w.exists("polite"));

        VERIFY_CONTAINS(w.sh(stubbornTree, {{"timeoutMs", 300}}), "Timed out after 300 ms");
        const auto report = fromJson<api::CommandReport>(w.last.meta);
        QVERIFY(hasEnded(w) && report.timedOut && !report.exitCode);
    }

    void commandsDieWithAKilledHost_data() { addShells(); }
    void commandsDieWithAKilledHost()
    {
        Scratch scratch({bash(stubbornTree)});
        qputenv("TMPDIR", scratch.root.c_str());
        scratch.write(scratch.profilePatch, patchOfRow());
        const auto run = scratch.startRun();
        QVERIFY(eventually([&] { return scratch.exists("ready"); }) && !hasEnded(scratch));
        run->kill();
        QVERIFY(eventually([&] { return hasEnded(scratch); }));
    }

    void theNextHostRemovesTheTemporaryFolderOfAKilledOneOnly()
    {
        Scratch scratch(
            {bash("echo -n $TMPDIR > where; mkdir -p $TMPDIR/a/b; chmod 500 $TMPDIR/a; " + stubbornTree)});
        const auto run = scratch.startRun();
        QVERIFY(eventually([&] { return scratch.exists("ready"); }));
        const Path folder = scratch.read("where");
        QCOMPARE(scratch.run().code, 0);
        QVERIFY(statusOf(folder));
        run->kill();
        run->finish();
        QCOMPARE(scratch.run().code, 0);
        QVERIFY(!statusOf(folder) && entriesIn(scratch.graftHome / "temporary-folders").empty());
    }

    void aKeeperServesTheNextCommandWithNothingOfTheLast_data() { addShells(); }
    void aKeeperServesTheNextCommandWithNothingOfTheLast()
    {
        Workbench w(patchOfRow(), "mkdir sub");
        const std::string state = "echo $PPID $PWD; ls /proc/self/fd; env; umask";
        const std::string first = w.sh(state);
        w.sh("export LEFT=1; umask 0; exec 7>file", {{"workdir", "sub"}});
        VERIFY_CONTAINS(w.sh("pwd", {{"workdir", "missing"}}), "No such file");
        QCOMPARE(w.sh(state), first);

        const std::string job = jobIn(w.sh("exec 9>alive; flock 9; setsid sleep 600 & echo ok"));
        QVERIFY(w.sh(state) != first);
        VERIFY_CONTAINS(w.sh("sleep 600", {{"timeoutMs", 50}}), "Timed out");
        QVERIFY(!hasEnded(w));
        w.call("job_kill", {{"job_id", job}});
        QVERIFY(hasEnded(w));
    }

    void aCommandThatKillsItsKeeperLeavesNothingBehind_data() { addShells(); }
    void aCommandThatKillsItsKeeperLeavesNothingBehind()
    {
        Workbench w(patchOfRow());
        VERIFY_CONTAINS(w.sh("exec 9>alive; flock 9; sleep 600 & kill -9 $PPID; wait"), "killed");
        QVERIFY(eventually([&] { return hasEnded(w); }));
        QCOMPARE(w.sh("echo again"), "again\n");
    }

    void unloadingAPluginEndsItsCommandsAndReloadingWorks()
    {
        Workbench w;
        const Warnings aboutWaitingRows;
        for (const char *row :
             {"subprocess", "sandbox", "sandbox-policy", "bash-sandbox", "jobs", "tool-bash"}) {
            auto call = w.begin("bash", {{"command", stubbornTree}, {"description", "d"}});
            QVERIFY(eventually([&] { return w.exists("ready"); }));
            w.write(w.profilePatch, fill("- { id: %1, disabled: true }", row));
            w.tree->reload();
            QVERIFY(wait(std::move(call)).isError && hasEnded(w));
            w.write(w.profilePatch, "");
            w.tree->reload();
            QCOMPARE(w.sh("rm ready"), "[exit code 0]");
        }
    }

    void survivorsOfACommandBecomeAJob_data() { addShells(); }
    void survivorsOfACommandBecomeAJob()
    {
        Workbench w(patchOfRow());
        const std::string job = jobIn(w.sh("exec 9>alive; flock 9; setsid sleep 600 & echo ok"));
        VERIFY_CONTAINS(w.call("job_list", Json::object()), job + " (running): exec");
        QVERIFY(!hasEnded(w));
        VERIFY_CONTAINS(w.call("job_kill", {{"job_id", job}}), "[killed]");
        QVERIFY(hasEnded(w));
    }

    void aJobGivesItsOutputOnceAndInBoundedSize()
    {
        Workbench w;
        const Json background{{"run_in_background", true}};
        const std::string job =
            jobIn(w.sh(R"(printf 'one\n\360\237'; touch ready; until [ -e go ]; do sleep 0.02; done;)"
                       R"(printf '\231\202'; exit 4)",
                       background));
        QVERIFY(eventually([&] { return w.exists("ready"); }));
        QCOMPARE(w.call("job_output", {{"job_id", job}, {"wait", true}, {"timeout_ms", 10}}),
                 "[running]\none\n");
        w.write("go", "");
        QCOMPARE(w.call("job_output", {{"job_id", job}, {"wait", true}}), "[exit code 4]\n🙂");

        const std::string flood = jobIn(w.sh("yes | head -c 30000000; touch flooded; yes", background));
        QVERIFY(eventually([&] { return w.exists("flooded"); }));
        const std::string text = w.call("job_kill", {{"job_id", flood}});
        QVERIFY(text.size() < 30'000 && text.contains("bytes left out"));
        w.openSession(w.work);
        VERIFY_CONTAINS(w.call("job_output", {{"job_id", job}}), "no job");
    }

    void childrenGetNeitherSecretsNorTheBundlesLibraries_data() { addShells(); }
    void childrenGetNeitherSecretsNorTheBundlesLibraries()
    {
        Scratch scratch({bash("env")});
        for (const char *name :
             {"GH_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "my_api_key", "NPM_TOKEN"})
            qputenv(name, "sk-scripted-secret");
        qputenv("NPM_TOKEN", "chosen");
        qputenv("APPDIR", "/opt/bundle");
        qputenv("LD_LIBRARY_PATH", "/opt/bundle/lib:/opt/mine:");
        qputenv("QT_PLUGIN_PATH", "/opt/bundle/plugins");
        scratch.write(scratch.profilePatch,
                      patchOfRow() + "\n- { id: subprocess, config: { passEnv: [NPM_TOKEN] } }");
        scratch.run();
        const std::string text = scratch.results().at(0);
        QVERIFY2(!text.contains("secret") && !text.contains("/opt/bundle")
                     && text.contains("NPM_TOKEN=chosen") && text.contains("LD_LIBRARY_PATH=/opt/mine\n"),
                 text.c_str());
    }

    void aDesktopLaunchHasTheLoginShellsPath()
    {
        const Scratch scratch;
        const auto pathWith = [&](const std::string &startUp) {
            const Path shell = scratch.write("shell", fill("#!/bin/sh\n%1\nexec sh -c \"$4\"\n", startUp));
            permissions(shell, std::filesystem::perms::owner_all);
            qputenv("SHELL", shell.c_str());
            const Tree tree(Side::Host);
            return wait(tree.service<Subprocess>().environment("/", {}))["PATH"];
        };
        qputenv("PATH", "/usr/bin:/bin");
        QCOMPARE(pathWith("echo Welcome; sleep 600 & PATH=/opt/tools:/bin"), "/opt/tools:/bin:/usr/bin");
        QCOMPARE(pathWith("exit 1"), "/usr/bin:/bin");
        QCOMPARE(pathWith("sleep 600"), "/usr/bin:/bin");
        qputenv("TERM", "xterm");
        QCOMPARE(pathWith("PATH=/opt/tools:/bin"), "/usr/bin:/bin");
    }

    void aPatchReplacesTheSandboxedShellWithTheLocalOne()
    {
        Scratch scratch({bash("echo x > ../outside")});
        QCOMPARE(scratch.run().code, 0);
        QVERIFY(!scratch.exists("../outside") && scratch.model.requests[0].text().contains("unsandboxed"));
        scratch.model.add({bash("echo x > ../outside")});
        QCOMPARE(scratch.run({"--patch", scratch.write("../local.yml", localShell)}).code, 0);
        QVERIFY(scratch.exists("../outside")
                && !scratch.model.requests.back().text().contains("unsandboxed"));
    }

    void aCommandWritesOnlyTheWorkspaceAndReadsNoCredentials_data() { addSandboxes(); }
    void aCommandWritesOnlyTheWorkspaceAndReadsNoCredentials()
    {
        Workbench w(patchOfRow(),
                    "ln -s ~ out; echo open > ~/notes; echo hush > ~/.graft/key; echo hush > ~/.netrc");
        const std::string text = w.sh(
            "echo x > ../a; echo x > out/b; : > ~/notes; ln ~/notes hard && : > hard; "
            "mkdir -p d/e; echo x > d/e/f; mv d/e/f inside; echo x > $TMPDIR/t; cat ~/notes ~/.netrc ~/.graft/key");
        QVERIFY2(text.contains("open") && !text.contains("hush") && text.contains("sandbox may be"),
                 text.c_str());
        QVERIFY(w.exists("inside") && !w.exists("../a") && !w.exists("out/b"));
        w.asUser("mkdir ~/.aws; echo hush > ~/.aws/key; echo hush > ~/new; mv ~/new ~/.netrc");
        QVERIFY(!w.sh("cat ~/.aws/key ~/.netrc").contains("hush"));
        QVERIFY(!w.sh(fill("cat /proc/%1/environ", QCoreApplication::applicationPid())).contains("DEEPSEEK"));
    }

    void aSessionKeepsOneSandboxWithItsOwnTmpAndProcesses()
    {
        Workbench w;
        const QTemporaryDir other("/tmp/other-XXXXXX");
        const std::string name = fill("/tmp/%1", api::newId());
        Task<ToolResult> meanwhile =
            w.begin("bash", {{"command", "readlink /proc/self/ns/pid"}, {"description", "Race"}});
        const std::string sandbox = w.sh("readlink /proc/self/ns/pid");
        QCOMPARE(api::textOf(wait(std::move(meanwhile)).content), sandbox);
        QVERIFY(sandbox != w.asUser("readlink /proc/self/ns/pid"));
        VERIFY_CONTAINS(w.sh(fill("ls %1", other.path())), "No such file");
        w.writeFile(name, "from the tool\n");
        QCOMPARE(w.sh(fill("cat %1; echo from the command > %1", name)), "from the tool\n");
        QCOMPARE(w.readFile(name), "1\tfrom the command\n");
        QCOMPARE(w.sh("readlink /proc/self/ns/pid"), sandbox);
        QVERIFY(!w.exists(name) && w.asked.empty());
        w.openSession(w.work);
        VERIFY_CONTAINS(w.sh("cat " + name), "No such file");
    }

    void aHiddenFileInTheWorkspaceCannotBeMovedIntoView_data() { addSandboxes(); }
    void aHiddenFileInTheWorkspaceCannotBeMovedIntoView()
    {
        Workbench w(patchOfRow() + "\n- { id: sandbox-policy, config: { hidden: [a/b/.env] } }",
                    "mkdir -p a/b; echo hush > a/b/.env");
        w.sh("ln a/b/.env link; mv a/b/.env moved; mv a/b b; mv a c");
        QVERIFY(!w.sh("grep -r . .").contains("hush") && w.read("a/b/.env") == "hush\n");
    }

    void aPluginsProgramHasPipesOfItsOwn()
    {
        const Workbench w;
        const ProcessPtr process =
            wait(w.tree->service<Subprocess>().spawn({.arguments = {"sh", "-c", "cat; echo $WORD >&2"},
                                                      .environment = {{"WORD", "given"}},
                                                      .pipesInput = true,
                                                      .pipesErrors = true},
                                                     {}));
        QVERIFY(writeAll(std::exchange(process->input, Descriptor()), "typed"));
        std::string text;
        for (const Descriptor *pipe : {&process->errors, &process->output})
            wait(readPipe(pipe->number(), [&](std::string_view more) { return !text.append(more).empty(); },
                          {}));
        QCOMPARE(text, "given\ntyped");
    }

    void aHomeAsTheWorkspaceKeepsItsSettings()
    {
        Workbench w({}, "echo mine > ~/.bashrc", "../home");
        w.sh("echo x >> .bashrc; mv .bashrc old; echo x > .graft/trust.json; echo x > notes");
        VERIFY_CONTAINS(w.writeFile(".profile", "x"), "refused");
        QVERIFY(w.read(w.home / ".bashrc") == "mine\n" && w.exists(w.home / "notes")
                && !w.exists(w.graftHome / "trust.json"));
    }

    void theNetworkNeedsApprovalAndLocalSocketsStayShut_data()
    {
        addSandboxes();
        QTest::newRow("bubblewrap, filter") << "- { id: sandbox, config: { ownSockets: false } }";
    }
    void theNetworkNeedsApprovalAndLocalSocketsStayShut()
    {
        Workbench w(patchOfRow());
        const std::string reach =
            fill("exec 3<>/dev/tcp/127.0.0.1/%1 && echo reached", QUrl(qs(w.model.url())).port());
        QVERIFY(!w.sh(reach).contains("reached"));
        w.allow();
        QCOMPARE(w.sh(reach, {{"network", true}}), "reached\n");
        QVERIFY(!w.sh(reach).contains("reached"));

        QLocalServer named;
        QLocalServer abstract;
        abstract.setSocketOptions(QLocalServer::AbstractNamespaceOption);
        QVERIFY(named.listen(qs((w.root / "bus").native())) && abstract.listen(qs(api::newId())));
        for (const std::string &address :
             {(w.root / "bus").string(), fill("\\x00%1", abstract.fullServerName())}) {
            const std::string dial = fill(R"(perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0); )"
                                          R"(print connect(S, pack_sockaddr_un("%1")) ? "open" : "shut"')",
                                          address);
            QCOMPARE(w.asUser(dial), "open");
            QCOMPARE(w.sh(dial, {{"network", true}}), "shut");
        }
    }

    void withoutASandboxACommandNeedsApproval()
    {
        Workbench w(noSandbox);
        VERIFY_CONTAINS(w.sh("touch ran"), "refused");
        QVERIFY(!w.exists("ran") && w.asked.at(0).need == api::Need::Unconfined);
        w.allow();
        w.sh("touch ran");
        QVERIFY(w.exists("ran"));
    }

    void doctorSaysWhichSandboxIsInForceAndWhatIsMissing()
    {
        const Scratch scratch;
        const auto doctorWith = [&](std::string_view patch) {
            return scratch.graft({"doctor", "--patch", scratch.write("patch.yml", patch)});
        };
        VERIFY_CONTAINS(doctorWith("").out, "Sandbox: bubblewrap");
        VERIFY_CONTAINS(doctorWith(localShell).out, "not in force");
        const Path restricted =
            scratch.write("bwrap", "#!/bin/sh\necho 'setting up uid map: denied' >&2; exit 1\n");
        permissions(restricted, std::filesystem::perms::owner_all);
        const Outcome fallback =
            doctorWith(fill("- { id: sandbox, config: { bubblewrap: %1 } }", restricted));
        QVERIFY(fallback.code == 0 && fallback.out.contains("Sandbox: landlock")
                && fallback.out.contains("uid map"));
        qputenv("PATH", "/missing");
        const Outcome bare = doctorWith(noSandbox);
        QVERIFY(bare.code == 1 && bare.out.contains("Sandbox: none") && bare.out.contains("package ripgrep"));
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "commands_test.moc"
