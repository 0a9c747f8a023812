#include "../machine/workbench.h"
#include "../rewind/project.h"
#include "api/turns.h"

using namespace graft;
using namespace graft::test;

namespace {

std::string withCode(std::string_view config = "{}")
{
    return fill("- insert: [{ id: tool-code, name: tool-code, config: %1 }]\n", config);
}

Json codeCall(const std::string &code)
{
    return {{"code", code}, {"description", "Try it"}};
}

class Coder : public Workbench
{
public:
    explicit Coder(const std::string &patch = withCode())
        : Workbench(patch)
    {}

    std::string run(const std::string &code) { return call("run_code", codeCall(code)); }

    template<class Event>
    std::vector<Event> logged() const
    {
        std::vector<Event> found;
        const api::EventQuery query{.sessionId = agent->id(), .types = {std::string(Event::type)}};
        for (const api::SessionEvent &event : wait(tree->service<Sessions>().read(query, {})))
            found.push_back(event.as<Event>().value_or(Event()));
        return found;
    }

    /// A tool that takes `ms`, and notes "+" and "-" with its `tag` as it begins and ends.
    void addSlow(const std::string &name, bool isSafe, Exposure exposure = Exposure::Listed)
    {
        tree->service<Tools>().add(
            tree->root, {{name, "Waits.", R"({"type":"object"})"},
                         isSafe,
                         [this](ToolCallPtr made, Stop stop) -> Task<ToolResult> {
                             const std::string tag = made->arguments.value("tag", "");
                             trace += "+" + tag;
                             const auto ended = qScopeGuard([&] { trace += "-" + tag; });
                             co_await sleep(Milliseconds(made->arguments.value("ms", 0)), stop);
                             while (std::ranges::count(trace, '+') < made->arguments.value("after", 0))
                                 co_await sleep(Milliseconds(1), stop);
                             co_return ToolResult::text(tag);
                         },
                         exposure});
    }

    std::string trace;
};

} // namespace

class CodeTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theModelGetsWhatCodePrintsAndReturns_data()
    {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("result");
        QTest::newRow("text") << "return 'a\\nb'" << "a\nb";
        QTest::newRow("data") << "return { a: [1, null], s: new Set([2]), n: 3n }"
                              << R"({"a":[1,null],"s":[2],"n":"3"})";
        QTest::newRow("prints") << "console.log('%d%%', 5, { a: 1 }); console.error('e'); return 0"
                                << "5% { a: 1 }\ne\n0";
        QTest::newRow("nothing") << "// only a comment" << "[The code returned nothing and printed nothing.]";
        QTest::newRow("a circle") << "const a = {}; a.a = a; return a" << "<ref *1> { a: [Circular *1] }";
        QTest::newRow("half a character") << "return '😀'.slice(0, 1)" << "\uFFFD";
        QTest::newRow("a timer") << "return new Promise(done => setTimeout(done, 5, 'late'))" << "late";
        QTest::newRow("no Node") << "return [typeof process, typeof require, typeof fetch].join()"
                                 << "undefined,undefined,undefined";
    }
    void theModelGetsWhatCodePrintsAndReturns()
    {
        QFETCH(QString, code);
        QFETCH(QString, result);
        Coder coder;
        QCOMPARE(coder.run(code.toStdString()), result.toStdString());
        QVERIFY(!coder.last.isError);
    }

    void anErrorNamesItsLine()
    {
        Coder coder;
        QCOMPARE(coder.run("console.log('first')\r\n\r\n  null.x"),
                 "first\nTypeError: Cannot read properties of null (reading 'x')\n    at line 3: null.x");
        QVERIFY(coder.last.isError);
        VERIFY_CONTAINS(coder.run("let a\nlet b = = 1"), "\n    at line 2: let b = = 1");
        VERIFY_CONTAINS(coder.run("if (1) {"), "SyntaxError");
        VERIFY_CONTAINS(
            coder.run("1\nawait tools.read({ file_path: 'absent' })"),
            "\n    at line 2: await tools.read({ file_path: 'absent' })\n[Calls made before that: 1.");
        VERIFY_CONTAINS(coder.run("const p = tools.read({})\nawait tools.glob({ pattern: '*' })"),
                        "at line 1:");
        VERIFY_CONTAINS(coder.run("await tools.read('a')"), "takes one object");
        VERIFY_CONTAINS(coder.run("await import('node:fs')"), "there are no modules to import");
        VERIFY_CONTAINS(coder.run("await new Promise(() => {})"), "nothing can settle");
        QCOMPARE(coder.run("throw 'plain'"), "Uncaught plain");
    }

    void nothingIsLeftFromAnEarlierRun()
    {
        Coder coder;
        coder.run("globalThis.kept = 1; Array.prototype.kept = 1");
        QCOMPARE(coder.run("return typeof kept + typeof [].kept"), "undefinedundefined");
    }

    void toolsGiveNaturalValues()
    {
        Coder coder;
        coder.write("a.txt", "\xEF\xBB\xBFone\r\ntwo: 2\r\n");
        coder.write("long.txt", join(std::vector<std::string>(3000, std::string(3000, 'x')), "\n"));
        for (int number = 0; number < 300; ++number)
            coder.write(fill("many/%1.md", number), "");
        coder.write("binary", std::string("\0\1", 2));
        const auto value = [&](const std::string &expression) {
            return coder.run("return [await " + expression + "]");
        };
        QCOMPARE(value("tools.read({ file_path: 'a.txt' })"), R"(["one\ntwo: 2\n"])");
        QCOMPARE(value("tools.read({ file_path: 'a.txt', offset: 2, limit: 1 })"), R"(["two: 2\n"])");
        QCOMPARE(value("tools.read({ file_path: 'many/0.md' })"), R"([""])");
        QCOMPARE(value("tools.read({ file_path: 'long.txt' }).then(text => text.length)"), "[9002999]");
        VERIFY_CONTAINS(value("tools.read({ file_path: 'binary' })"), "is a binary file");
        QCOMPARE(value("tools.glob({ pattern: '*.txt' })"), R"([["a.txt","long.txt"]])");
        QCOMPARE(value("tools.glob({ pattern: '*.md' }).then(paths => paths.length)"), "[300]");
        QCOMPARE(value("tools.grep({ pattern: 'two' })"), R"([[{"line":2,"path":"a.txt","text":"two: 2"}]])");
        QCOMPARE(value("tools.grep({ pattern: 'absent' })"), "[[]]");
        QCOMPARE(value("tools.bash({ command: 'echo hi; exit 3', description: 'd' })"),
                 R"([{"exitCode":3,"notes":"[exit code 3]","output":"hi\n","timedOut":false}])");
        QCOMPARE(value("tools.edit({ file_path: 'a.txt', old_string: 'one', new_string: '1' })"),
                 R"([{"added":1,"created":false,"path":"a.txt","removed":1}])");
        QCOMPARE(value("tools.todo_write({ todos: [] })"), R"(["0 of 0 done."])");
        coder.write("lines", join(std::vector<std::string>(30'000, "y"), "\n"));
        VERIFY_CONTAINS(value("tools.grep({ pattern: 'y', path: 'lines' })"), "There are more");
        QVERIFY(coder.last.isError);
    }

    void callsPassTheOrdinaryPipeline()
    {
        Coder coder;
        coder.write("seen", "old");
        const std::string outside = "await tools.write({ file_path: '../out', content: 'x' })";
        QCOMPARE(coder.run("try { " + outside + " } catch { return 'refused' }"), "refused");
        QVERIFY(!coder.exists("../out"));
        QCOMPARE(coder.asked.size(), 1u);
        QCOMPARE(coder.asked[0].callId, coder.logged<api::NestedCall>().at(0).subCallId);
        coder.allow();
        coder.run(outside);
        QCOMPARE(coder.read("../out"), "x");
        VERIFY_CONTAINS(coder.run("await tools.write({ file_path: 'seen', content: '' })"),
                        "Read the file before");
    }

    void unlistedToolsAreCallableButNotThoseOfAppsNorRunCode()
    {
        Coder coder;
        coder.addSlow("un-listed", true, Exposure::Unlisted);
        coder.addSlow("for_apps", true, Exposure::AppsOnly);
        QCOMPARE(
            coder.run(
                "return [await tools['un-listed']({ tag: 'u' }), 'for_apps' in tools, 'run_code' in tools]"),
            R"(["u",false,false])");
    }

    void codeNeverGetsASecret()
    {
        Coder coder;
        coder.write("key", "is " + qgetenv("DEEPSEEK_API_KEY").toStdString());
        QCOMPARE(
            coder.run(
                "const seen = [await tools.read({ file_path: 'key' }), await tools.grep({ pattern: '^is' }),"
                "await tools.bash({ command: 'cat key', description: 'd' })]\n"
                "return seen.map(one => /is .masked/.test(JSON.stringify(one)))"),
            "[true,true,true]");
    }

    void aScriptsToolGivesItsValueAndAListenersChangeHolds()
    {
        Coder coder;
        coder.write(coder.graftHome / "pair.mjs", R"(export const inject = ['tools']
            export function apply(ctx) {
              ctx.tools.register({ name: 'pair', description: 'Two.', parameters: {}, execute: () => ({ a: 1 }) })
              ctx.on('tools/post-execute', (call, result, next) => call.name === 'bash' ? { kind: 'accept', value: 'hidden' } : next())
            })");
        coder.write(coder.profilePatch,
                    withCode() + fill("- insert: [{ id: pair, name: %1 }]", coder.graftHome / "pair.mjs"));
        coder.tree->reload();
        coder.run("");
        QCOMPARE(
            coder.run(
                "return [(await tools.pair()).a, await tools.bash({ command: 'echo x', description: 'd' })]"),
            R"([1,"hidden"])");
    }

    void callsThatChangeNothingOverlapAndOthersRunAloneInOrder()
    {
        Coder coder(withCode("{ maxParallelCalls: 2 }"));
        coder.addSlow("look", true);
        coder.addSlow("change", false);
        QCOMPARE(
            coder.run(
                "return Promise.all([tools.look({ tag: 'a', after: 3 }), tools.look({ tag: 'b', after: 2 }),"
                "tools.look({ tag: 'c', ms: 50 }), tools.change({ tag: 'D', ms: 20 }), tools.change({ tag: 'E' }),"
                "tools.look({ tag: 'f' })])"),
            R"(["a","b","c","D","E","f"])");
        QVERIFY2(coder.trace.starts_with("+a+b-b+c") && coder.trace.ends_with("+D-D+E-E+f-f"),
                 coder.trace.c_str());
    }

    void theLogHasEveryCallAndLittleOfEachResult()
    {
        Coder coder;
        coder.write("big", std::string(1 << 20, 'x'));
        QCOMPARE(
            coder.run(
                "const texts = await Promise.all(Array.from({ length: 30 }, () => tools.read({ file_path: 'big' })))\n"
                "return texts.every(text => text.length === 1 << 20)"),
            "true");
        QCOMPARE(coder.logged<api::NestedCall>().size(), 30u);
        const auto results = coder.logged<api::NestedResult>();
        QCOMPARE(results.size(), 30u);
        QVERIFY(dumpJson(toJson(results)).size() < 30 * 3000);
    }

    void aLimitEndsTheCode_data()
    {
        QTest::addColumn<QString>("config");
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("fault");
        QTest::newRow("a loop") << "{ timeoutMs: 300 }" << "for (;;);" << "time limit of 300 ms";
        QTest::newRow("a sleep") << "{ timeoutMs: 300 }" << "await new Promise(done => setTimeout(done, 1e6))"
                                 << "time limit";
        QTest::newRow("a loop beside a call")
            << "{ timeoutMs: 900 }" << "tools.look({ ms: 1e6 }); for (;;);" << "time limit";
        QTest::newRow("memory") << "{ memoryMiB: 50 }" << "for (const all = []; ;) all.push([all.length])"
                                << "50 MiB of memory";
        QTest::newRow("prints") << "{}" << "for (;;) console.log('x'.repeat(1000))" << "1024 KiB of output";
        QTest::newRow("a value") << "{ maxOutputKiB: 1 }" << "return 'x'.repeat(2000)" << "1 KiB of output";
        QTest::newRow("calls") << "{ maxCalls: 5 }" << "for (;;) await tools.look().catch(() => {})"
                               << "limit of 5 calls";
        QTest::newRow("a message") << "{}" << "await tools.look({ tag: 'x'.repeat(17 << 20) })"
                                   << "larger than 16 MiB";
        QTest::newRow("depth") << "{}"
                               << "let a = {}; for (let n = 0; n < 300; ++n) a = { a }; await tools.look(a)"
                               << "could not read";
    }
    void aLimitEndsTheCode()
    {
        QFETCH(QString, config);
        QFETCH(QString, code);
        QFETCH(QString, fault);
        Coder coder(withCode(config.toStdString()));
        coder.addSlow("look", true);
        VERIFY_CONTAINS(coder.run(code.toStdString()), fault.toStdString());
        QVERIFY(coder.last.isError);
        QCOMPARE(coder.logged<api::NestedResult>().size(), coder.logged<api::NestedCall>().size());
    }

    void buffersCountTowardsTheMemoryLimit()
    {
        Coder coder(withCode("{ memoryMiB: 50 }"));
        const auto keep = [&](int mebibytes) {
            return coder.run(
                fill("return Array.from({ length: %1 }, () => new Uint8Array(1 << 20)).length", mebibytes));
        };
        QCOMPARE(keep(40), "40");
        const std::string refused = keep(130);
        QVERIFY2(refused.contains("50 MiB of memory") || refused.contains("allocation failed"),
                 refused.c_str());
    }

    void theTimeOfACallDoesNotCount()
    {
        Coder coder(withCode("{ timeoutMs: 3000 }"));
        coder.addSlow("look", true);
        QCOMPARE(coder.run("return tools.look({ tag: 'slow', ms: 3500 })"), "slow");
    }

    void callsLeftUnawaitedAreEnded()
    {
        Coder coder;
        coder.addSlow("look", true);
        VERIFY_CONTAINS(
            coder.run("tools.look({ tag: 'a', ms: 1e6 }); await tools.look({ tag: 'b', after: 2 })\n"
                      "tools.write({ file_path: 'late', content: '' }); return 'early'"),
            "early\n[Calls still open at the end: 2.");
        QCOMPARE(coder.trace, "+a+b-b-a");
        QVERIFY(!coder.exists("late"));
    }

    void aStopOrAnUnloadEndsTheCodeAndItsCalls()
    {
        Coder coder;
        for (const bool unloads : {false, true}) {
            std::filesystem::remove(coder.work / "ready");
            std::stop_source stop;
            Task<ToolResult> running =
                coder.begin("run_code",
                            codeCall(fill("tools.bash({ command: %1, description: 'd' }); for (;;);",
                                          dumpJson(stubbornTree))),
                            stop.get_token());
            QVERIFY(eventually([&] { return coder.exists("ready"); }));
            if (unloads) {
                coder.write(coder.profilePatch, "");
                coder.tree->reload();
                QVERIFY(wait(std::move(running)).isError);
            } else {
                stop.request_stop();
                QCOMPARE(errorOf([&] { wait(std::move(running)); }), "cancelled");
            }
            QVERIFY(hasEnded(coder));
            VERIFY_CONTAINS(api::textOf(coder.logged<api::NestedResult>().back().content), "Stopped before");
        }
    }

    void withoutNodeTheToolSaysWhatToInstall()
    {
        Coder coder(withCode() + "- { id: scripts, config: { node: /missing/node } }");
        VERIFY_CONTAINS(coder.run("return 1"), "Install the package nodejs");
    }

    void codeRunsUnderLandlockToo()
    {
        Coder coder(withCode() + std::string(onlyLandlock));
        QCOMPARE(coder.run("return 6 * 7"), "42");
    }

    void aRunShowsAndExportsTheCallsAndTheModelSeesNone()
    {
        Scratch user({callTool(
            "run_code", codeCall("await tools.read({ file_path: 'a' })\n"
                                 "await tools.read({ file_path: 'b' }).catch(() => {}); return 'ok'"))});
        user.write("a", "for code alone");
        const Outcome outcome = user.run({"--preset", "ptc"});
        QCOMPARE(outcome.out, "DONE\n");
        VERIFY_CONTAINS(outcome.err, "› run_code Try it\n  › read a\n  › read b\n    ✗ ");
        QCOMPARE(user.results(), std::vector<std::string>{"ok"});
        QVERIFY(!user.model.requests.back().text().contains("for code alone"));
        const std::string id = user.graft({"session", "list"}).out.substr(0, 8);
        VERIFY_CONTAINS(user.graft({"session", "export", id}).out, "- **read** {\"file\\_path\":\"a\"}");
    }

    void whatCodeChangesIsListedAndTakenBack()
    {
        Project project("echo old > a");
        project.write(project.profilePatch, withCode());
        project.startHost();
        const std::string before = project.picture();
        const int64_t turn = project.turn(
            "Go", {callTool("run_code",
                            codeCall("await tools.write({ file_path: 'b', content: 'x' })\n"
                                     "await tools.bash({ command: 'echo new > a', description: 'd' })"))});
        QCOMPARE(project.changes(), "~a +1 -1; +b +1 -0");
        QCOMPARE(project.rewind(api::ToTurn{turn}).left, 0);
        QCOMPARE(project.picture(), before);
    }

    void aCrashLeavesNoCallOpen()
    {
        Scratch user({callTool(
            "run_code",
            codeCall("await tools.bash({ command: 'touch ready; sleep 600', description: 'd' })"))});
        const auto run = user.startRun({"--preset", "ptc"});
        QVERIFY(eventually([&] { return user.exists("ready"); }));
        run->kill();
        run->finish();
        QCOMPARE(user.run({"--continue"}).out, "DONE\n");
        VERIFY_CONTAINS(user.results().at(0), "Interrupted before it finished.");
        const Tree tree(Side::Host);
        auto &sessions = tree.service<Sessions>();
        const auto results = wait(sessions.read(
            {.sessionId = wait(sessions.list()).at(0).id, .types = {std::string(api::NestedResult::type)}},
            {}));
        QCOMPARE(results.size(), 1u);
        VERIFY_CONTAINS(dumpJson(results[0].data), "Interrupted before it finished.");
    }
};

QTEST_GUILESS_MAIN(CodeTest)
#include "code_test.moc"
