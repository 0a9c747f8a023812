#include "registry/packages.h"
#include "remote/connection.h"
#include "remote/remote.h"
#include "remote/socket.h"
#include "scriptbench.h"

#include <sys/socket.h>

using namespace graft;
using namespace graft::test;
using State = api::ScriptStatus::State;

namespace {

std::string reading(const Path &path)
{
    return fill("return fs.readFileSync(%1, 'utf8')", dumpJson(path.string()));
}

std::string writing(const Path &path)
{
    return fill("await fs.promises.writeFile(%1, 'written'); return 'done'", dumpJson(path.string()));
}

/// What the latest refusal needs, with all that it has.
api::Grants allowingLatest(const ScriptBench &bench)
{
    const api::ScriptStatus status = bench.status();
    return status.refusals.empty() ? status.grants : status.grants.with(status.refusals.back().needs);
}

} // namespace

class ScriptLimitsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void withNoGrantAScriptHasOnlyItsOwnFilesAndHome_data() { addSandboxes(); }
    void withNoGrantAScriptHasOnlyItsOwnFilesAndHome()
    {
        QFETCH(const QString, patch);
        ScriptBench bench(patch.toStdString());
        bench.add(
            "other",
            scriptOf(
                "fs.writeFileSync(process.env.HOME + '/mine', 'private'); tool('home', () => process.env.HOME)"));
        bench.add("own", scriptOf(evaluator));
        for (const Path &path :
             {bench.write(bench.home / "diary", "private"), bench.write("source", "private"),
              Path(bench.use("home")) / "mine", bench.root / "plugins/other.mjs", bench.profilePatch,
              Path(fill("/proc/%1/environ", QCoreApplication::applicationPid()))}) {
            bench.js(reading(path));
            QVERIFY2(bench.last.isError, path.c_str());
        }
        for (const Path &folder : {bench.home, bench.work})
            QVERIFY(!bench.js(fill("return fs.readdirSync(%1)", dumpJson(folder.string())))
                         .contains(folder == bench.home ? "diary" : "source"));
        for (const Path &path : {Path(bench.package), bench.work / "new", bench.home / "new",
                                 bench.profilePatch.parent_path() / "grants.json"}) {
            bench.js(writing(path));
            QVERIFY2(!bench.exists(path) || bench.read(path) != "written", path.c_str());
        }
        QCOMPARE(
            bench.js(
                "return Object.keys(process.env).filter(name => !/PWD|SHLVL|^_$/.test(name)).sort().join(' ')"),
            "DSH_HOME HOME LANG NODE_PATH PATH TMPDIR");

        bench.js(
            "fs.writeFileSync(process.env.DSH_HOME + '/state', 'kept'); fs.writeFileSync((await import('node:os')).tmpdir() + '/t', '')");
        QVERIFY(!bench.last.isError);
        bench.scripts().restart(bench.package);
        bench.settle();
        QCOMPARE(bench.js("return fs.readFileSync(process.env.DSH_HOME + '/state', 'utf8')"), "kept");
        const Path home = bench.js("return process.env.HOME");
        bench.addPatch("- { id: own, disabled: true }");
        wait(bench.scripts().forget(bench.package, {}));
        QVERIFY(!bench.exists(home));
    }

    void aRefusedAttemptNamesTheGrantThatAllowsIt_data() { addSandboxes(); }
    void aRefusedAttemptNamesTheGrantThatAllowsIt()
    {
        QFETCH(const QString, patch);
        ScriptBench bench(patch.toStdString());
        qputenv("WEATHER_API_KEY", "sunny");
        bench.add("own", scriptOf(evaluator, "'tools', 'credentials'"));
        create_directories(bench.home / "notes");
        const std::vector<std::array<std::string, 3>> attempts{
            {reading(bench.write(bench.home / "diary", "dear diary")), "no grant to read", "dear diary"},
            {reading(bench.write("source", "int main")), "no grant to read", "int main"},
            {writing(bench.work / "made"), "no grant to write", "done"},
            {writing(bench.home / "notes/new"), "no grant to write", "done"},
            {fill("return (await fetch('%1/models')).status", bench.model.url()),
             "no grant to use the network (127.0.0.1:", "200"},
            {"return (await import('node:child_process')).execSync('echo -n $((6 * 7))').toString()",
             "no grant to start programs", "42"},
            {"return (await ctx.credentials.resolve('WEATHER_API_KEY')).value + process.env.WEATHER_API_KEY",
             "no grant for the credential WEATHER_API_KEY", "sunnysunny"}};
        for (const auto &[code, refusal, result] : attempts) {
            VERIFY_CONTAINS(bench.js(code), refusal);
            bench.grant(allowingLatest(bench));
            QCOMPARE(bench.js(code), result);
            QCOMPARE(dumpJson(toJson(bench.status().refusals)), "[]");
        }
        const api::Grants expected{true,
                                   api::Grants::Workspace::Write,
                                   {bench.home / "diary"},
                                   {bench.home / "notes"},
                                   true,
                                   {"WEATHER_API_KEY"}};
        QCOMPARE(dumpJson(toJson(bench.status().grants)), dumpJson(toJson(expected)));
        QCOMPARE(bench.read("made") + bench.read(bench.home / "notes/new"), "writtenwritten");
        bench.js(fill("return (await import('node:child_process')).execSync('cat %1').toString()",
                      bench.write(bench.home / "other", "private")));
        QVERIFY(bench.last.isError);

        bench.grant({});
        for (const auto &[code, refusal, result] : attempts)
            QVERIFY2(bench.js(code) != result, code.c_str());
    }

    void aWriteGrantInAWorkspaceFollowsNoLink()
    {
        ScriptBench bench;
        bench.asUser("mkdir ~/bin real; ln -s ~/bin out");
        bench.add("own", scriptOf(evaluator));
        bench.grant({.writePaths = {bench.work / "out", bench.work / "real"}});
        bench.js(writing(bench.work / "real/made"));
        bench.js(writing(bench.home / "bin/planted"));
        QVERIFY(bench.exists("real/made") && !bench.exists(bench.home / "bin/planted"));
    }

    void noGrantOpensGraftsHomeAndAWideOneLeavesKeysHidden_data() { addSandboxes(); }
    void noGrantOpensGraftsHomeAndAWideOneLeavesKeysHidden()
    {
        QFETCH(const QString, patch);
        ScriptBench bench(patch.toStdString());
        const Path key = bench.write(bench.home / ".ssh/id", "private");
        const Path diary = bench.write(bench.home / "diary", "dear diary");
        const Path socket = bench.graftHome / "run/test.sock";
        create_directories(socket.parent_path());
        permissions(socket.parent_path(), std::filesystem::perms::owner_all);
        const auto listener = SocketListener::listen(socket);
        bench.add("own", scriptOf(evaluator));
        bench.grant({.network = true,
                     .writePaths = {"~/", bench.graftHome, bench.profilePatch.parent_path()},
                     .programs = true});
        QCOMPARE(bench.js(reading(diary)), "dear diary");
        const Path grants = bench.profilePatch.parent_path() / "grants.json";
        const std::string connecting = fill(
            "const net = await import('node:net'); await new Promise((resolve, reject) => net.connect('%1', resolve).on('error', reject))",
            socket);
        for (const std::string &code : {reading(key), reading(grants), writing(grants), connecting}) {
            bench.js(code);
            QVERIFY2(bench.last.isError, code.c_str());
        }
        bench.sh(fill("echo {} > %1", grants));
        bench.writeFile(grants, "{}");
        QVERIFY(bench.scripts().grants(bench.package).network);

        create_directory_symlink(key.parent_path(), bench.work / "docs");
        bench.grant({.readPaths = {bench.work / "docs"}});
        QVERIFY(bench.js(reading(key)) != "private");
        bench.grant({.readPaths = {"~/.ssh/"}});
        QCOMPARE(bench.js(reading(key)), "private");
        VERIFY_CONTAINS(errorOf([&] { bench.grant({.readPaths = {"relative"}}); }),
                        "must begin with / or ~/");
    }

    void aWorkspaceGrantFollowsTheSessionsAndAnotherProcessMayChangeIt()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(evaluator));
        const Path second = bench.write(bench.root / "second/file", "text");
        bench.write(bench.profilePatch.parent_path() / "grants.json",
                    dumpJson({{bench.package, {{"workspace", "read"}}}}));
        QVERIFY(eventually([&] { return bench.js("return process.cwd()") == bench.work; }));
        QVERIFY(bench.js(reading(second)) != "text");
        bench.openSession(second.parent_path());
        bench.settle();
        QCOMPARE(bench.js(reading(second)), "text");
    }

    void aStoredCredentialGoesOnlyToThoseGrantedIt()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(evaluator, "'tools', 'credentials'"));
        VERIFY_CONTAINS(bench.js("await ctx.credentials.set('MAP_KEY', 'mine')"),
                        "no grant for the credential MAP_KEY");
        bench.grant({.credentials = {"MAP_KEY"}});
        QCOMPARE(bench.js("return await ctx.credentials.describe('MAP_KEY')"),
                 R"({"configured":false,"writable":true})");
        QCOMPARE(
            bench.js(
                "await ctx.credentials.set('MAP_KEY', 'atlas'); return await ctx.credentials.resolve('MAP_KEY')"),
            R"({"value":"atlas","source":"file"})");
        QCOMPARE(
            bench.js(
                "return `${await ctx.credentials.resolve('DEEPSEEK_API_KEY')} ${process.env.DEEPSEEK_API_KEY}`"),
            "undefined undefined");
        bench.grant({});
        QCOMPARE(bench.js("return `${await ctx.credentials.resolve('MAP_KEY')}`"), "undefined");
    }

    void aClientWatchesGrantsAndStoresACredential()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(evaluator + "console.log('key:', process.env.MAP_KEY)"));
        int ends[2];
        QCOMPARE(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
        const Context ctx = bench.tree->root;
        auto &host = bench.tree->service<Remote>();
        auto &client = ctx.make<Connection>(ctx);
        auto &watched = ctx.make<std::vector<api::ScriptStatus>>();
        ctx.spawn("host",
                  [&](Stop stop) { return host.attach(Descriptor(ends[0]), Descriptor(), std::move(stop)); });
        ctx.spawn("client", [&](Stop stop) {
            return client.attach(Descriptor(ends[1]), Descriptor(), std::move(stop));
        });
        client.watch<api::WatchScripts>(ctx, [&watched](auto all) { watched = std::move(all); });

        QVERIFY(eventually([&] { return watched.size() == 1 && watched[0].refusals.size() == 1; }));
        wait(client.call<api::SetGrants>({bench.package, watched[0].refusals[0].needs}, {}));
        QCOMPARE(join(wait(client.call<api::ReadGrants>({bench.package}, {})).credentials, ","), "MAP_KEY");
        wait(client.call<api::SetScriptCredential>({"MAP_KEY", "atlas"}, {}));
        QVERIFY(eventually([&] {
            return watched[0].refusals.empty() && bench.scripts().log(bench.package).contains("key: atlas");
        }));
        VERIFY_CONTAINS(wait(client.call<api::ReadScriptLog>({bench.package}, {})), "key: undefined");
        QCOMPARE("v" + wait(client.call<api::DescribeNode>({}, {})).version,
                 bench.js("return process.version"));
        VERIFY_CONTAINS(errorOf([&] { wait(client.call<api::RestartScript>({"absent"}, {})); }),
                        "No enabled row");
    }

    void aSchemaCannotExhaustTheHost()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(R"(
            const properties = { text: { type: 'string', pattern: '^(.|\p{L})*$' }, count: { type: 'integer' } }
            tool('measure', ({ text }) => text.length, { parameters: { properties, allOf: [{ $ref: '#' }] } }))"));
        QCOMPARE(bench.call("measure", {{"text", std::string(500'000, 'a')}}), "500000");
        VERIFY_CONTAINS(bench.call("measure", {{"count", "many"}}), "do not fit the tool's schema");
    }

    void aFormatIsOnlyANoteAndATupleIsCheckedByItsPlaces()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(R"(
            const properties = { days: { items: { type: ['string', 'null'], format: 'date' } },
              pair: { prefixItems: [{ type: 'string' }, { type: 'integer' }], items: false } }
            tool('take', () => 'taken', { parameters: { properties } }))"));
        QCOMPARE(bench.call("take", {{"days", {nullptr, std::string(500'000, '1')}}}), "taken");
        QCOMPARE(bench.call("take", {{"pair", Json::array({"a", 1})}}), "taken");
        VERIFY_CONTAINS(bench.call("take", {{"pair", Json::array({"a", "b"})}}), "do not fit");
        VERIFY_CONTAINS(bench.call("take", {{"pair", Json::array({"a", 1, 2})}}), "do not fit");
    }

    void withNoSandboxOrNoNodeNothingRunsAndTheStateSaysWhatToInstall()
    {
        const Warnings warnings;
        for (const auto &[patch, advice] :
             {std::pair{noSandbox, "Install bubblewrap"},
              {"- { id: scripts, config: { node: /missing/node } }", "Install the package nodejs"}}) {
            ScriptBench bench(patch);
            bench.add("own", fill("import fs from 'node:fs'; fs.writeFileSync('%1/ran', '')", bench.root));
            QCOMPARE(bench.status().state, State::NoNode);
            VERIFY_CONTAINS(bench.status().problem, advice);
            VERIFY_CONTAINS(wait(bench.scripts().node({})).problem, advice);
            QVERIFY(!bench.exists(bench.root / "ran"));
        }
    }

    void aFaultyScriptIsRestartedAndThenSetAside_data()
    {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("fault");
        QTest::newRow("exit") << "process.exit(3)" << "it exited with code 3";
        QTest::newRow("uncaught") << "setTimeout(() => { throw new Error('late') })"
                                  << "it exited with code 1";
        QTest::newRow("spin") << "for (;;);" << "it stopped responding";
        QTest::newRow("leak") << "globalThis.kept = Buffer.alloc(250 << 20, 1)"
                              << "it used more than 200 MiB";
        QTest::newRow("flood") << "for (;;) console.log('x'.repeat(65536))" << "it flooded its log";
    }
    void aFaultyScriptIsRestartedAndThenSetAside()
    {
        QFETCH(const QString, code);
        QFETCH(const QString, fault);
        const Warnings warnings;
        ScriptBench bench(impatient);
        bench.add("own", scriptOf(evaluator));
        const std::string misbehaving = code.toStdString() + "; await new Promise(() => {})";
        VERIFY_CONTAINS(bench.js(misbehaving), fault.toStdString());
        QCOMPARE(bench.js("return 'back'"), "back");
        VERIFY_CONTAINS(bench.js(misbehaving), fault.toStdString());
        QCOMPARE(bench.status().state, State::SetAside);
        VERIFY_CONTAINS(bench.problems(), "own failed to load: it is set aside");
        QVERIFY(!bench.hasTool("js") && countScriptProcesses(bench) == 0);
        QVERIFY(bench.scripts().log(bench.package).size() <= 64 << 10);
        VERIFY_CONTAINS(bench.sh("echo $((6 * 7))"), "42");

        bench.scripts().restart(bench.package);
        bench.settle();
        QCOMPARE(bench.js("return 'back'"), "back");
        QCOMPARE(bench.problems(), "");
    }

    void aScriptThatHangsInApplyHoldsUpNeitherTheTreeNorTheRun()
    {
        const Scratch user({bash("echo $((6 * 7))")});
        user.write("hang.mjs", scriptOf("await new Promise(() => {})"));
        const Path rows = user.write("rows.yml", "- insert: [{ id: hang, name: ./hang.mjs }]");
        {
            const Tree tree(Side::Host, {"--patch", rows});
            QCOMPARE(tree.service<Scripts>().list().at(0).state, State::Starting);
        }
        user.write(user.profilePatch, "- { id: scripts, config: { startLimitMs: 1000 } }");
        const Outcome outcome = user.run({"--patch", rows});
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.err, "did not finish loading within 1000 ms");
        VERIFY_CONTAINS(user.results().at(0), "42");
    }

    void aScriptThatSpinsAfterARestIsStillStopped()
    {
        const Warnings warnings;
        ScriptBench bench(impatient);
        bench.add("late", scriptOf("setTimeout(() => { for (;;); }, 1500)"));
        QVERIFY(
            eventually([&] { return bench.scripts().log(bench.package).contains("stopped responding"); }));
    }

    void aCrashLeavesTheNextRequestItsTools()
    {
        const Scratch user(
            {callTool("js", {{"code", "process.exit(3)"}}), callTool("js", {{"code", "return 'back'"}})});
        user.write("own.mjs", scriptOf(evaluator));
        user.write("rows.yml", "- insert: [{ id: own, name: ./own.mjs }]");
        QCOMPARE(user.run({"--patch", "rows.yml"}).code, 0);
        QCOMPARE(user.model.requests.at(1).toolNames(), user.model.requests.at(0).toolNames());
        QCOMPARE(user.results().at(1), "back");
    }

    void aCommandThatRunsNoTurnStartsNoScript()
    {
        const Scratch user;
        user.write(user.graftHome / "own.mjs", scriptOf(""));
        user.write(user.graftHome / "cordis.patch.yml", "- insert: [{ id: own, name: ./own.mjs }]");
        const Path homes = user.profilePatch.parent_path() / "plugin-homes";
        QCOMPARE(user.graft({"session", "list"}).code, 0);
        QVERIFY(!user.exists(homes));
        QCOMPARE(user.run().code, 0);
        QVERIFY(user.exists(homes));
    }

    void stopReturnsWhateverTheScriptDoesAndAbortsItsSignal()
    {
        ScriptBench bench("- { id: scripts, config: { answerLimitMs: 600000 } }");
        bench.add("own", scriptOf(evaluator));
        const auto stopped = [&](const std::string &mark, const std::string &code) {
            std::stop_source source;
            Task<ToolResult> call =
                bench.begin("js", {{"code", fill("console.log('%1'); %2", mark, code)}}, source.get_token());
            const bool hasBegun =
                eventually([&] { return bench.scripts().log(bench.package).contains(mark); });
            source.request_stop();
            return hasBegun && errorOf([&] { wait(std::move(call)); }) == "cancelled";
        };
        QVERIFY(stopped(
            "waiting",
            "await new Promise(resolve => exec.signal.onabort = resolve); globalThis.aborted = true"));
        QVERIFY(eventually([&] { return bench.js("return globalThis.aborted") == "true"; }));
        QVERIFY(stopped("spinning", "for (;;);"));
        bench.addPatch("- { id: own, disabled: true }");
        QCOMPARE(countScriptProcesses(bench), 0);
    }

    void aGuardThatCannotAnswerDenies_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::newRow("crash") << "process.exit(3)";
        QTest::newRow("crash after next") << "{ await next(); process.exit(3) }";
        QTest::newRow("throw") << "throw new Error('bug')";
        QTest::newRow("no decision") << "return";
        QTest::newRow("hang") << "await new Promise(() => {})";
        QTest::newRow("spin") << "for (;;);";
    }
    void aGuardThatCannotAnswerDenies()
    {
        QFETCH(const QString, fault);
        const Warnings warnings;
        ScriptBench bench(impatient);
        bench.add(
            "guard",
            scriptOf(fill(
                "ctx.on('tools/pre-execute', async (exec, next) => { if (exec.name === 'write') %1\n return next() })",
                fault)));
        VERIFY_CONTAINS(bench.writeFile("made", "text"), "The call was denied");
        QVERIFY(!bench.exists("made"));
        QVERIFY(eventually([&] { return bench.sh("echo $((6 * 7))").contains("42"); }));
    }

    void aGuardThatIsRestartingOrSetAsideDeniesUntilItIsDisabled()
    {
        const Warnings warnings;
        ScriptBench bench(impatient);
        bench.add("guard",
                  scriptOf("ctx.tools.guard(exec => { if (exec.name === 'glob') process.exit(3) })"));
        bench.scripts().restart(bench.package);
        QVERIFY(eventually([&] { return bench.status().state == State::Starting; }));
        VERIFY_CONTAINS(bench.writeFile("made", "text"), "is not running: it is restarting");
        for (int crash = 0; crash < 2; ++crash)
            bench.call("glob", {{"pattern", "*"}});
        VERIFY_CONTAINS(bench.writeFile("made", "text"), "it is set aside");
        QVERIFY(!bench.exists("made"));
        bench.addPatch("- { id: guard, disabled: true }");
        bench.writeFile("made", "text");
        QVERIFY(bench.exists("made"));
    }

    void aGuardThatCannotLoadDeniesUntilItIsDisabled()
    {
        Scratch user;
        const std::string guard =
            "export const inject = ['tools']\nexport function apply(ctx) { ctx.tools.guard(() => {}) }";
        const auto command = [&] {
            user.model.add({bash("echo $((6 * 7))")});
            user.run();
            return user.results().back();
        };
        const std::string folder = Package().writeFor(user);
        user.write(folder + "/index.js", guard);
        QCOMPARE(user.graft({"plugin", "add", "--link", folder, "-y"}).code, 0);
        user.write(folder + "/index.js", "throw new Error('out of order')");
        VERIFY_CONTAINS(command(), "is not running: out of order");
        std::filesystem::remove_all(folder);
        VERIFY_CONTAINS(command(), "is not running");
        QCOMPARE(user.graft({"plugin", "disable", "dsh-greet"}).code, 0);
        VERIFY_CONTAINS(command(), "42");

        const Path script = user.write("guard.mjs", guard);
        user.write(user.profilePatch, fill("- insert: [{id: mine, name: '%1'}]", script));
        VERIFY_CONTAINS(command(), "42");
        user.write(script, "export const = 1");
        VERIFY_CONTAINS(command(), "is not running");
    }

    void theRunnerAndEachBridgeReloadInTheMiddleOfACall()
    {
        const Warnings warnings;
        ScriptBench bench;
        bench.add("own", scriptOf(evaluator));
        for (const char *id : {"script-skills", "script-tools", "scripts", "sandbox"}) {
            Task<ToolResult> call = bench.begin("js", {{"code", "await new Promise(() => {})"}});
            bench.tree->loader.fiberOf(id)->restart();
            QVERIFY2(wait(std::move(call)).isError, id);
            wait(bench.tree->kernel.settled());
            bench.settle();
            QVERIFY2(eventually([&] { return bench.js("return 'back'") == "back"; }), id);
            QCOMPARE(countScriptProcesses(bench), 1);
        }
    }
};

QTEST_GUILESS_MAIN(ScriptLimitsTest)
#include "scriptlimits_test.moc"
