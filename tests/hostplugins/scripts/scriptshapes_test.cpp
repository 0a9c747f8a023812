#include "api/presented.h"
#include "host/presets.h"
#include "host/settings.h"
#include "host/systemprompt.h"
#include "scriptbench.h"

using namespace graft;
using namespace graft::test;

namespace {

using Kind = api::Contribution::Kind;

std::string namesOf(const std::vector<api::Contribution> &contributions, Kind kind)
{
    std::vector<std::string> names;
    for (const api::Contribution &contribution : contributions) {
        if (contribution.kind == kind)
            names.push_back(contribution.name);
    }
    return join(names, ", ");
}

std::string configured(std::string_view fields, std::string_view body)
{
    return fill("import z from '@deepseek-ai/schemastery'\nexport const Config = z.object({ %1 })\n%2",
                fields, scriptOf(body, "'tools', 'settings'"));
}

} // namespace

class ScriptShapesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void whatAPluginCanDoWithoutIsNamedIfGraftLacksIt()
    {
        ScriptBench bench;
        const Path folder = bench.makePackage("pack", bench.root / "pack", scriptOf(evaluator + R"(
            ctx.get('skills'); ctx.get('jukebox'); ctx.get('own'); ctx.provide('own', {})
            ctx.inject(['kettle'], () => {})
            ctx.plugin(inner => inner.on('workflow/unheard', () => {})))"));
        const api::TrialReport report = wait(bench.scripts().tryPackage(folder, {}));
        QCOMPARE(report.problem, "");
        QCOMPARE(namesOf(report.contributions, Kind::Missing), "jukebox, kettle, workflow/unheard");

        bench.install("pack", folder);
        VERIFY_CONTAINS(bench.js("ctx.get('late'); ctx.tools.presentAs('code')"),
                        "does not offer tools.presentAs");
        QVERIFY(eventually([&] {
            return namesOf(bench.status().contributions, Kind::Missing).contains("late, tools.presentAs");
        }));
    }

    void aRowsConfigIsAFormThatCanMendTheRow()
    {
        const Warnings warnings;
        ScriptBench bench;
        bench.add("own",
                  configured("key: z.string().role('secret').required(), size: z.natural().default(1), "
                             "box: z.object({ wide: z.number(), token: z.string().role('secret') })",
                             "tool('config', () => config)"),
                  "config: { size: 2, box: { token: kept } }");
        QVERIFY(!bench.hasTool("config"));
        auto &settings = bench.tree->service<Settings>();
        const std::string section = fill("own.config (%1)", bench.package);
        QCOMPARE(settings.get(section)["size"], 2);

        wait(settings.set({section, "box", "wide"}, 3, {}));
        wait(settings.set({section, "key"}, "hush", {}));
        QVERIFY(eventually([&] { return bench.hasTool("config"); }));
        QCOMPARE(bench.use("config"), R"({"key":"hush","size":2,"box":{"wide":3,"token":"kept"}})");
        QVERIFY(!bench.read(bench.graftHome / "settings.json").contains("hush"));

        bench.addPatch("- { id: own, disabled: true }");
        QVERIFY(eventually([&] { return !settings.get(section).contains("size"); }));
    }

    void aConfigThatIsAlsoANamespaceHasOneForm()
    {
        ScriptBench bench;
        bench.add("own",
                  configured("size: z.natural()", "ctx.settings.register('own', Config, { base: config })"));
        QCOMPARE(namesOf(bench.status().contributions, Kind::Settings), fill("own (%1)", bench.package));
    }

    void aDefinitionShapesItsResultAndItsCard()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(R"(
            const text = words => [{ type: 'text', text: words }]
            tool('shown', () => 'raw', { presentCall: () => ({ card: 'generic', title: 'Counting' }),
              presentResult: (args, { content }) => ({ card: 'generic', content: text(`${content[0].text}!`) }) })
            tool('failing', () => { throw new Error('inner') },
              { finalizeContent: (exec, result) => text(`${result.isError} ${result.error.message}`) })
            tool('misfit', () => 7, { output: { schema: { type: 'string' } } })
            tool('picture', () => 1, { output: { render: () => [{ type: 'image', mediaType: 'image/png',
              data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==' }] } }))"));
        QCOMPARE(bench.use("shown"), "raw");
        QCOMPARE(dumpJson(toJson(fromJson<api::Presented>(bench.last.meta).presented)),
                 R"({"text":"raw!","title":"Counting"})");
        QCOMPARE(bench.use("failing"), "true inner");
        QVERIFY(bench.last.isError);
        QCOMPARE(bench.use("misfit"), "7");
        QVERIFY(
            eventually([&] { return bench.scripts().log(bench.package).contains("not fit output.schema"); }));
        bench.use("picture");
        QVERIFY(std::holds_alternative<api::ImageBlock>(bench.last.content.at(0)));
    }

    void callsOverlapOnlyIfTheirArgumentsAndTheGrantsAllowIt()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(evaluator + R"(
            let running = 0
            globalThis.release = () => {}
            const gate = new Promise(resolve => release = resolve)
            globalThis.seen = []
            tool('look', async () => { seen.push(++running); await gate; --running }, { isConcurrencySafe: args => args.safe }))"));
        auto &tools = bench.tree->service<Tools>();
        QVERIFY(tools.isConcurrencySafe("look", {}) && !tools.isConcurrencySafe("js", {}));
        std::vector<Task<ToolResult>> calls;
        for (const bool isSafe : {true, true, false, true})
            calls.push_back(
                tools.execute({api::newId(), "look", dumpJson({{"safe", isSafe}})}, bench.agent, {}));
        QVERIFY(eventually([&] { return bench.js("return seen.join()") == "1,2"; }));
        bench.js("release()");
        for (Task<ToolResult> &call : calls)
            wait(std::move(call));
        QCOMPARE(bench.js("return seen.join()"), "1,2,1,1");

        bench.grant({.workspace = api::Grants::Workspace::Write});
        QVERIFY(bench.hasTool("look") && !tools.isConcurrencySafe("look", {}));
    }

    void aRestrictionHoldsForItsAgentUntilItIsLifted()
    {
        ScriptBench bench;
        bench.add("own", scriptOf(evaluator));
        bench.grant({.sessions = true, .agents = true});
        QCOMPARE(bench.js("globalThis.lift = exec.agent.ctx.tools.restrict({ deny: ['bash'] }); return 1"),
                 "1");
        QVERIFY(!bench.hasTool("bash") && bench.tree->service<Tools>().isAllowed("bash", {}));
        bench.js("lift()");
        QVERIFY(eventually([&] { return bench.hasTool("bash"); }));
    }

    void aToolCanConcludeTheTurn()
    {
        const Scratch user({callTool("finish", Json::object())});
        user.write("finish.mjs",
                   scriptOf("tool('finish', (args, exec) => { exec.concludeTurn(); return 'over' })"));
        user.write("rows.yml", "- insert: [{ id: finish, name: ./finish.mjs }]");
        QCOMPARE(user.run({"--patch", "rows.yml"}).code, 0);
        QCOMPARE(user.model.requests.size(), 1U);
    }

    void thePromptIsReadOnlyWithAGrantAndOnlyOwnSkillsAtAll()
    {
        ScriptBench bench;
        bench.write(bench.graftHome / "skills/diary/SKILL.md",
                    "---\nname: diary\ndescription: Mine\n---\nPrivate");
        bench.add("own", scriptOf(evaluator + R"(
            ctx.systemPrompt.context({ name: 'weather', order: 0, text: () => 'It rains.' })
            ctx.skills.register({ name: 'knots', description: 'Ties', content: 'Pull.' }))",
                                  "'tools', 'systemPrompt', 'skills'"));
        QCOMPARE(bench.js("return (await ctx.skills.get('knots')).content + await ctx.skills.get('none')"),
                 "Pull.undefined");
        VERIFY_CONTAINS(bench.js("return ctx.skills.get('diary')"), "does not offer skills.get");
        VERIFY_CONTAINS(bench.js("ctx.tools.restrict({ deny: ['bash'] })"), "only for an agent or a preset");

        const std::string rendering =
            "const { renderPrompt } = await import('@deepseek-ai/dsh-system-prompt');"
            "return renderPrompt(await ctx.systemPrompt.assemble({ scope: exec.agent }))";
        VERIFY_CONTAINS(bench.js(rendering), "no grant to use systemPrompt.assemble");
        bench.grant({.sessions = true});
        QVERIFY(bench.js(rendering).ends_with("It rains."));
    }

    void aPresetsScriptRegistersOnOneAgentsContext()
    {
        ScriptBench bench;
        const Path preset = bench.graftHome / "presets/own";
        bench.write(preset / "agent.cordis.yml", "- name: ./own.mjs");
        bench.package = bench.write(preset / "own.mjs", scriptOf(R"(
            ctx.on('llm/stream', ({ sessionId }, next) => { console.log(`heard ${sessionId}`); return next() });
            ctx.on('agent/created', ({ agent }) =>
            agent.ctx.tools.register({ name: `for_${agent.id}`, description: 'Mine', execute: () => '' })))"));
        bench.grant({.sessions = true, .models = true, .agents = true});
        const auto toolsIn = [&](const std::string &id, const std::string &name) {
            const AgentPtr agent = wait(bench.tree->service<Agents>().open(id, bench.work.string(), {}));
            wait(bench.tree->service<AgentPresets>().choose(agent, name, {}));
            agent->session().append(api::ModelSelection{"deepseek", "scripted"});
            agent->send(api::userMessage("Hello"));
            wait(agent->whenIdle({}));
            std::vector<std::string> names = bench.model.requests.back().toolNames();
            std::erase_if(names, [](const std::string &tool) { return !tool.starts_with("for_"); });
            return join(names, " ");
        };
        QCOMPARE(toolsIn("one", "own"), "for_one");
        QCOMPARE(toolsIn("two", "own"), "for_two");
        QCOMPARE(toolsIn("three", "standard"), "");
        const std::string log = bench.scripts().log(bench.package);
        QVERIFY2(log.contains("heard one") && !log.contains("heard three"), log.c_str());
    }
};

QTEST_GUILESS_MAIN(ScriptShapesTest)
#include "scriptshapes_test.moc"
