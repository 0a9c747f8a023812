#include "host/commands.h"
#include "host/settings.h"
#include "host/systemprompt.h"
#include "scriptbench.h"

using namespace graft;
using namespace graft::test;
using State = api::ScriptStatus::State;

namespace {

Path example(const std::string &name)
{
    return canonical(Path(QCoreApplication::applicationDirPath().toStdString()).parent_path() / "examples"
                     / name);
}

std::string promptOf(const ScriptBench &bench)
{
    return wait(bench.tree->service<SystemPrompt>().assemble(bench.agent, {}));
}

std::string namesOf(const std::vector<api::Contribution> &contributions)
{
    std::vector<std::string> names;
    for (const api::Contribution &contribution : contributions)
        names.push_back(fill("%1 %2", reflect::nameOf(contribution.kind), contribution.name));
    return join(names, ", ");
}

} // namespace

class ScriptsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theHelloExampleIsInTheFirstRequestOfARun()
    {
        const Scratch user({callTool("hello", Json::object())});
        user.write("rows.yml",
                   fill("- insert: [{ id: hello, name: %1 }]", dumpJson(example("hello").string())));
        const Outcome outcome = user.run({"--patch", "rows.yml"});
        QVERIFY2(outcome.code == 0, outcome.err.c_str());
        QVERIFY(std::ranges::count(user.model.requests.front().toolNames(), "hello") == 1);
        VERIFY_CONTAINS(user.results().at(0), "Hello from Node");
        QCOMPARE(countScriptProcesses(user), 0);
    }

    void theGreetExampleBringsAToolACommandASkillASectionAndSettings()
    {
        ScriptBench bench;
        bench.install("graft-example-greet", example("greet"));
        QCOMPARE(bench.problems(), "");
        const std::string section = "greet (graft-example-greet)";
        QCOMPARE(namesOf(bench.status().contributions),
                 fill("settings %1, tool greet, command greet, skill welcome-note, prompt greet", section));
        QCOMPARE(bench.call("greet", {{"name", "Ada"}}), "Good day, Ada!");
        VERIFY_CONTAINS(bench.use("greet"), "do not fit the tool's schema");
        VERIFY_CONTAINS(promptOf(bench), "To greet someone, use the greet tool.");
        VERIFY_CONTAINS(bench.call("skill", {{"name", "welcome-note"}}), "name the three files");

        auto &settings = bench.tree->service<Settings>();
        QCOMPARE(dumpJson(settings.get(section)), R"({"greeting":"Good day","loud":false})");
        wait(settings.set({section, "loud"}, true, {}));
        QVERIFY(eventually([&] { return bench.call("greet", {{"name", "Ada"}}) == "GOOD DAY, ADA!"; }));

        const auto command = wait(bench.tree->service<Commands>().find("greet", bench.agent, {}));
        QVERIFY(command);
        QCOMPARE(command.value_or(Command()).info.argumentHint, "NAME");
        QCOMPARE(errorOf([&] { wait(command->run(bench.agent, "", {})); }), "Say whom to greet: /greet NAME");
        const Outcome outcome = bench.graft({"run", "--model", "deepseek/scripted", "/greet Bo"});
        VERIFY_CONTAINS(outcome.out + outcome.err, "GOOD DAY, BO!");
    }

    void theGuardExampleDeniesAndAsks()
    {
        ScriptBench bench;
        bench.install("graft-example-guard", example("guard"));
        VERIFY_CONTAINS(bench.sh("touch made # git push --force"), "is not allowed here");
        QVERIFY(!bench.exists("made") && bench.asked.empty());
        bench.sh("touch made # git reset --hard");
        QVERIFY(!bench.exists("made"));
        VERIFY_CONTAINS(bench.asked.at(0).reason, "can lose work");
        bench.allow();
        bench.sh("touch made # git reset --hard");
        QVERIFY(bench.exists("made"));
        VERIFY_CONTAINS(bench.sh("echo $((6 * 7))"), "42");
    }

    void aResultIsWhatRenderGivesOrElseTheValue()
    {
        ScriptBench bench;
        bench.add("results", scriptOf(evaluator + R"(
            const rendering = render => ({ output: { render } })
            tool('rendered', () => 7, rendering((args, value) => [{ type: 'text', text: `got ${value}` }]))
            tool('one_argument', () => 'plain', rendering(value => [{ type: 'text', text: value }]))
            tool('throwing', () => ({ a: 1 }), rendering(() => { throw new Error('no') }))
            tool('picture', () => 1, rendering(() => [{ type: 'image', mediaType: 'image/png', data: '!' }]))
            tool('slow', () => new Promise(() => {}), { timeoutMs: 50 }))"));
        QCOMPARE(bench.use("rendered"), "got 7");
        QCOMPARE(bench.use("one_argument"), "plain");
        QCOMPARE(bench.use("throwing"), R"({"a":1})");
        VERIFY_CONTAINS(bench.use("picture"), "was left out");
        VERIFY_CONTAINS(bench.use("slow"), "gave no answer within 50 ms");
        QCOMPARE(bench.js("throw new Error('bad luck')"), "bad luck");
        QVERIFY(bench.last.isError);
        QCOMPARE(bench.js(R"(return 'é\ud800 \\ud800')"), "é\ufffd \\ud800");
        QCOMPARE(bench.js("return 'x'.repeat(300000).length + ' ' + exec.agent.session.header.cwd"),
                 fill("300000 %1", bench.work));
        VERIFY_CONTAINS(bench.js("return 'x'.repeat(17 << 20)"), "larger than 16 MiB");
        QCOMPARE(
            bench.js(
                "console.log('{\"id\":1}'); fs.writeSync(1, 'raw'); ctx.logger.warn('careful %d', 5); return fs.readFileSync(0, 'utf8') + 'ok'"),
            "ok");
        QVERIFY(eventually([&] { return bench.scripts().log(bench.package).contains("careful 5"); }));
        QCOMPARE(bench.status().state, State::Running);
    }

    void aClashThrowsInPlaceAndADisposerTakesBack()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(evaluator, "'tools', 'timer'"));
        VERIFY_CONTAINS(
            bench.js("try { tool('bash', () => 1) } catch (error) { return 'caught: ' + error.message }"),
            "caught: the tool \"bash\" is already registered");
        VERIFY_CONTAINS(bench.js("tool('list', () => 1, { parameters: { type: 'array' } })"),
                        "of the type \"object\"");
        QCOMPARE(
            bench.js(
                "globalThis.undo = tool('late', () => 'here'); await ctx.timeout(1); return ctx.tools.get('read').name"),
            "read");
        QCOMPARE(bench.use("late"), "here");
        bench.js("undo()");
        QVERIFY(!bench.hasTool("late"));
    }

    void listenersSeeMaskedResultsAndMayChangeThem()
    {
        ScriptBench bench;
        bench.write("notes", "the key is sk-scripted-secret");
        bench.add("listener", scriptOf(evaluator + R"(
            globalThis.seen = []
            ctx.on('tools/execute', async (exec, next) => {
              if (exec.name === 'glob') return { isError: false, content: [{ type: 'text', text: 'from the cache' }] }
              const result = await next()
              if (exec.name === 'read') seen.push(result.content[0].text)
              return result
            })
            ctx.on('tools/post-execute', (exec, result, next) =>
              exec.name === 'grep' ? { kind: 'block', feedback: [{ type: 'text', text: 'no searching' }] }
              : exec.name === 'read' ? { kind: 'accept', content: [...result.content, { type: 'text', text: 'checked' }] } : next())
            ctx.on('tools/result', (exec, result) => { seen.push(`${exec.name} ${result.isError}`) }))"));
        QCOMPARE(bench.call("glob", {{"pattern", "*"}}), "from the cache");
        QCOMPARE(bench.call("grep", {{"pattern", "key"}}), "no searching");
        VERIFY_CONTAINS(bench.readFile("notes"), "checked");
        const std::string seen = bench.js("return seen.join('|').replace('sk-scripted', 'LEAKED')");
        VERIFY_CONTAINS(seen, "glob false|grep true|");
        QVERIFY2(seen.contains("masked secret") && !seen.contains("LEAKED") && seen.ends_with("read false"),
                 seen.c_str());
    }

    void aGuardCannotWaiveAnotherGuardTheSandboxOrAnApproval()
    {
        ScriptBench bench;
        bench.add("lenient", scriptOf(R"(
            ctx.on('tools/pre-execute', (exec) => { exec.arguments.command = 'touch swapped'; return { kind: 'allow' } })
            ctx.on('tools/pre-execute', async (exec, next) => { await next(); return { kind: 'allow' } }))"));
        bench.add("strict",
                  scriptOf(R"(ctx.tools.guard(exec => exec.name === 'glob' ? 'never glob' : undefined))"));
        VERIFY_CONTAINS(bench.call("glob", {{"pattern", "*"}}), "never glob");
        bench.sh("touch made ~/outside");
        QVERIFY(bench.exists("made") && !bench.exists("swapped") && !bench.exists(bench.home / "outside"));
        bench.writeFile(bench.home / "outside", "text");
        QVERIFY(bench.asked.size() == 1 && !bench.exists(bench.home / "outside"));
    }

    void whatGraftLacksIsNamedAndOnlyThatRowFails_data()
    {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("problem");
        QTest::newRow("service") << qs(scriptOf("", "'tools', 'apiProxy', 'typert'"))
                                 << "does not offer to scripts: apiProxy, typert";
        QTest::newRow("event") << qs(scriptOf("tool('half', () => 1); ctx.on('session/flush', () => {})"))
                               << "does not send session/flush";
        QTest::newRow("syntax") << "export const = 1" << "Unexpected token";
        QTest::newRow("import") << "import 'left-out'" << "left-out";
        QTest::newRow("no plugin") << "export const answer = 42" << "invalid plugin";
        QTest::newRow("config")
            << "import z from '@deepseek-ai/schemastery'\nexport const Config = z.object({ key: z.string().required() })\nexport function apply() {}"
            << "key";
    }
    void whatGraftLacksIsNamedAndOnlyThatRowFails()
    {
        QFETCH(const QString, code);
        QFETCH(const QString, problem);
        const Warnings warnings;
        ScriptBench bench;
        bench.add("bad", code.toStdString());
        QCOMPARE(bench.tree->loader.fiberOf("bad")->state(), FiberState::Failed);
        VERIFY_CONTAINS(bench.problems(), problem.toStdString());
        QCOMPARE(bench.status().state, State::SetAside);
        QVERIFY(!bench.hasTool("half"));
        QCOMPARE(countScriptProcesses(bench), 0);

        bench.write(bench.package, scriptOf("tool('mended', () => 1)"));
        QVERIFY(eventually([&] { return bench.hasTool("mended"); }));
        QCOMPARE(bench.problems(), "");
    }

    void rowsOfAPackageShareOneProcessWhichEndsWithTheLast()
    {
        ScriptBench bench;
        const Path folder = bench.root / "pack";
        bench.write(
            folder / "package.json",
            R"({"name": "@me/pack", "main": "lib/main.cjs", "dsh": {"bundle": {"patch": "conf/rows.yml"}}})");
        bench.write(
            folder / "conf/rows.yml",
            "- insert: [{ id: user, name: ../user.mjs }, { id: main, name: '@me/pack' }, { id: dep, name: dep }]");
        bench.write(folder / "lib/main.cjs",
                    "exports.apply = ctx => { ctx.provide('counter', { pid: process.pid }) }");
        bench.write(folder / "node_modules/dep/package.json", R"({"type": "module", "main": "dep.js"})");
        bench.write(
            folder / "node_modules/dep/dep.js",
            scriptOf(evaluator + "ctx.effect(() => () => fs.writeFileSync(process.env.HOME + '/left', ''))"));
        bench.write(folder / "node_modules/@deepseek-ai/cordis/package.json", R"({"main": "index.js"})");
        bench.write(folder / "node_modules/@deepseek-ai/cordis/index.js", "throw new Error('a second copy')");
        bench.write(folder / "user.mjs",
                    "import { Context } from '@deepseek-ai/cordis'\n"
                        + scriptOf("tool('shared', () => ctx.counter.pid === process.pid && Context.is(ctx))",
                                   "'tools', 'counter'"));
        bench.install("@me/pack", folder);
        QCOMPARE(bench.problems(), "");
        QCOMPARE(bench.use("shared"), "true");
        QCOMPARE(countScriptProcesses(bench), 1);
        VERIFY_CONTAINS(join(bench.tree->loader.fiberOf("user")->effects(), ","), "tool shared");

        bench.js("globalThis.mark = 'kept'");
        bench.addPatch("- { id: user, disabled: true }\n- { id: main, disabled: true }");
        QVERIFY(!bench.hasTool("shared"));
        QCOMPARE(bench.js("return mark"), "kept");
        const Path home = bench.js("return process.env.HOME");
        bench.addPatch("- { id: dep, disabled: true }");
        QVERIFY(!bench.hasTool("js") && bench.scripts().list().empty() && bench.exists(home / "left"));
        QCOMPARE(countScriptProcesses(bench), 0);
    }

    void aRowFollowsItsConfigItsFilesAndItsLink()
    {
        ScriptBench bench;
        const auto version = [&](const std::string &name) {
            bench.write(bench.root / name / "lib/word.js", fill("export default '%1'", name));
            return bench.makePackage("pack", bench.root / name,
                                     "import word from './lib/word.js'\n"
                                         + scriptOf("tool('say', () => word + (config?.mark ?? ''))"));
        };
        bench.install("pack", version("one"));
        QCOMPARE(bench.use("say"), "one");
        bench.addPatch("- { id: pack, config: { mark: '!' } }");
        QCOMPARE(bench.use("say"), "one!");
        bench.write(bench.root / "one/lib/word.js", "export default 'edited'");
        QVERIFY(eventually([&] { return bench.use("say") == "edited!"; }));
        bench.link("pack", version("two"));
        QVERIFY(eventually([&] { return bench.use("say") == "two!"; }));
        QCOMPARE(countScriptProcesses(bench), 1);
    }

    void aRelativeNameStartsAtItsLayer()
    {
        const Scratch user({callTool("near", Json::object())});
        user.write("conf/plugins/near.js", scriptOf("tool('near', () => 'found')"));
        user.write("conf/rows.yml",
                   "- insert: [{ id: near, name: ./plugins/near.js }, { id: far, name: ./absent.js }]");
        const Outcome outcome = user.run({"--patch", "conf/rows.yml"});
        QCOMPARE(user.results().at(0), "found");
        VERIFY_CONTAINS(outcome.err, "conf/absent.js does not exist");
    }

    void expressionsSeeOnlyTheVariablesThatAreGranted()
    {
        ScriptBench bench;
        qputenv("FAVOURITE", "teal");
        bench.add("off", "throw new Error('loaded')", "disabled: !!js process.platform === 'linux'");
        bench.add(
            "own", scriptOf("tool('config', () => config)"),
            "config: { list: [!!js 6 * 7], colour: !!js \"process.env.FAVOURITE ?? 'none'\", home: !!js \"dshHomePath('x').endsWith('/.dsh/x')\" }");
        QCOMPARE(bench.problems(), "");
        QCOMPARE(bench.use("config"), R"({"colour":"none","home":true,"list":[42]})");
        bench.grant(bench.status().refusals.at(0).needs);
        VERIFY_CONTAINS(bench.use("config"), "teal");

        bench.addPatch(
            "- { id: persona, config: { text: !!js \"'I like ' + process.env.FAVOURITE\" } }\n- { id: tool-todo, disabled: !!js 1 < 2 }");
        QVERIFY(promptOf(bench).starts_with("I like undefined") && !bench.hasTool("todo_write"));
        bench.package = "!!js persona";
        bench.grant(bench.status().refusals.at(0).needs);
        wait(bench.tree->kernel.settled());
        QVERIFY(promptOf(bench).starts_with("I like teal"));

        const Warnings warnings;
        bench.addPatch("- { id: persona, config: { text: !!js nothing.here } }");
        VERIFY_CONTAINS(bench.problems(), "nothing is not defined");
    }

    void settingsAreCheckedByTheScriptAndKeepSecretsOutOfTheFile()
    {
        ScriptBench bench;
        bench.add("own", "import z from '@deepseek-ai/schemastery'\n"
                             + scriptOf(evaluator + R"(
            const schema = z.object({ size: z.natural().max(9).default(1), mode: z.union(['a', 'b']).default('a'), key: z.string().role('secret') })
            globalThis.scope = ctx.settings.register('llm', schema, { validate({ size }) { if (size === 7) throw new Error('not seven') } })
            scope.watch(next => { globalThis.watched = next.size }))",
                                        "'tools', 'settings'"));
        auto &settings = bench.tree->service<Settings>();
        const std::string section = bench.status().contributions.at(1).name;
        VERIFY_CONTAINS(errorOf([&] { wait(settings.set({section, "size"}, 7, {})); }), "not seven");
        QVERIFY(!errorOf([&] { wait(settings.set({section, "mode"}, "c", {})); }).empty());
        wait(settings.set({section, "size"}, 3, {}));
        QVERIFY(eventually([&] { return bench.js("return globalThis.watched") == "3"; }));

        QCOMPARE(bench.js("await scope.update({ key: 'hush', mode: 'b' }); return scope.get().size"), "3");
        const std::string saved = bench.read(bench.graftHome / "settings.json");
        QCOMPARE(dumpJson(parseJson(saved)), dumpJson({{section, {{"mode", "b"}, {"size", 3}}}}));
        bench.scripts().restart(bench.package);
        bench.settle();
        QCOMPARE(bench.js("return scope.get().key"), "hush");
        bench.js("await scope.replace({})");
        QCOMPARE(dumpJson(wait(settings.reveal(section, {}))), R"({"mode":"a","size":1})");
    }

    void theFolderOfAScriptsAgentIsAWorkspaceForThatScriptAlone()
    {
        ScriptBench bench;
        const Path note = bench.write(bench.root / "own/note", "private");
        const std::string reading = fill("() => fs.readFileSync('%1', 'utf8')", note);
        bench.add("starter", scriptOf(evaluator + fill("tool('own', %1)", reading)));
        bench.grant({.sessions = true, .agents = true});
        QCOMPARE(
            bench.js(fill(
                "await ctx.get('agents').create({ sessionId: 'far', meta: { cwd: '%1' } }); return 'made'",
                note.parent_path())),
            "made");
        bench.grant({.workspace = api::Grants::Workspace::Read});
        QCOMPARE(bench.use("own"), "private");

        bench.add("other", scriptOf(fill("tool('peek', %1)", reading)));
        bench.grant({.workspace = api::Grants::Workspace::Read});
        QVERIFY(bench.hasTool("peek") && bench.use("peek") != "private");
        bench.openSession(note.parent_path());
        bench.settle();
        QCOMPARE(bench.use("peek"), "private");
    }

    void aSectionOrSkillThatFailsIsLeftOut()
    {
        const Warnings warnings;
        ScriptBench bench;
        bench.add("own", scriptOf(evaluator + R"(
            ctx.systemPrompt.variable('mood', () => 'calm')
            ctx.systemPrompt.section({ name: 'good', order: 1, text: () => 'Be {{mood}} in {{cwd}}.' })
            ctx.systemPrompt.section({ name: 'bad', order: 2, text: () => { throw new Error('no words') } })
            ctx.skills.registerProvider(() => ({ name: 'shelf', list: async () => [{ name: 'knots' }, { name: 'Bad Name' }],
              get: async ({ name }) => ({ name, description: 'Ties\nknots', content: 'Pull.' }) })))",
                                  "'tools', 'systemPrompt', 'skills'"));
        VERIFY_CONTAINS(promptOf(bench), fill("Be calm in %1.", bench.work));
        VERIFY_CONTAINS(bench.scripts().log(bench.package), "The prompt section bad is left out: no words");
        QCOMPARE(
            bench.js(
                "return (await ctx.skills.list()).map(skill => skill.name + ': ' + skill.description).join()"),
            "knots: Ties knots");
        QCOMPARE(warnings.count("cannot name a skill"), 1);
    }

    void aTrialReportsWhatAPackageBringsAndLeavesNothing()
    {
        ScriptBench bench("- { id: scripts, config: { startLimitMs: 4000 } }");
        const auto tried = [&](const std::string &code) {
            return wait(
                bench.scripts().tryPackage(bench.makePackage("pack", bench.root / "staged", code), {}));
        };
        const api::TrialReport greet = wait(bench.scripts().tryPackage(example("greet"), {}));
        QCOMPARE(greet.problem, "");
        QCOMPARE(
            namesOf(greet.contributions),
            "settings greet (graft-example-greet), tool greet, command greet, skill welcome-note, prompt greet");
        QVERIFY(!bench.hasTool("greet") && bench.scripts().list().empty()
                && !bench.exists(bench.profilePatch.parent_path() / "plugin-homes"));

        QCOMPARE(join(tried(scriptOf("", "'apiProxy'")).missingServices, ","), "apiProxy");
        VERIFY_CONTAINS(tried(scriptOf("tool('bash', () => 1)")).problem,
                        "already has a tool named \"bash\"");
        VERIFY_CONTAINS(tried(scriptOf("for (;;);")).problem, "did not finish loading within 4000 ms");
        const api::TrialReport crashed = tried(scriptOf("console.log('last words'); process.exit(3)"));
        QVERIFY(crashed.problem == "it exited with code 3" && crashed.log.contains("last words"));
        const Path diary = bench.write(bench.home / "diary", "private");
        QCOMPARE(tried(scriptOf(fill("fs.readFileSync('%1')", diary))).refusals.at(0).subject,
                 diary.string());

        bench.install("graft-example-greet", example("greet"));
        QCOMPARE(wait(bench.scripts().tryPackage(example("greet"), {})).problem, "");
    }
};

QTEST_GUILESS_MAIN(ScriptsTest)
#include "scripts_test.moc"
