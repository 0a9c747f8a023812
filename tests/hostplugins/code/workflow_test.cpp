#include "support/scratch.h"

using namespace graft;
using namespace graft::test;

namespace {

Reply workflow(const std::string &script, const Json &args = Json::object())
{
    return callTool(
        "workflow",
        {{"script", script}, {"meta", {{"name", "survey"}, {"description", "Looks"}}}, {"args", args}});
}

std::string resultOf(const std::string &script, std::vector<Reply> answers = {},
                     const Json &args = Json::object())
{
    answers.insert(answers.begin(), workflow(script, args));
    const Scratch user(std::move(answers));
    const Outcome outcome = user.run({"--preset", "ptc"});
    return outcome.code == 0 ? user.results().at(0) : outcome.err;
}

Outcome command(const Scratch &user, const std::string &line, const std::vector<std::string> &flags = {})
{
    std::vector<std::string> words{"run", "--model", "deepseek/scripted", line};
    words.insert(words.end() - 1, flags.begin(), flags.end());
    return user.graft(words);
}

} // namespace

class WorkflowTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aScriptChainsSubagents()
    {
        const Scratch user(
            {workflow("phase('Find'); const found = await agent('Find ' + args.what, { label: 'finder' })\n"
                      "log('got', found); return agent('Check ' + found)",
                      {{"what", "bugs"}}),
             say("a leak"), say("confirmed")});
        const Outcome outcome = user.run({"--preset", "ptc"});
        QCOMPARE(user.results(), std::vector<std::string>{"▸ Find\ngot a leak\nconfirmed"});
        VERIFY_CONTAINS(user.model.requests.at(1).text(), "Find bugs");
        QVERIFY(!user.model.requests.at(2).text().contains("Find bugs"));
        VERIFY_CONTAINS(outcome.err, "› workflow survey\n  Find: finder: ");
    }

    void subagentsRunSideBySide()
    {
        Scratch user({workflow("return (await parallel([() => agent('one'), () => agent('two')])).sort()"),
                      {.text = {"held"}, .hold = true},
                      say("quick")});
        const auto run = user.startRun({"--preset", "ptc"});
        QVERIFY(eventually([&] { return user.model.requests.size() == 3; }));
        user.model.release();
        QCOMPARE(run->finish().code, 0);
        QCOMPARE(user.results(), std::vector<std::string>{R"(["held","quick"])"});
    }

    void aFailureCostsOnlyItsItem()
    {
        QCOMPARE(
            resultOf(
                "return pipeline([1, 2], n => n === 1 ? null.x : n * 2, (last, item, index) => [last, item, index])"),
            "Item 0 failed: TypeError: Cannot read properties of null (reading 'x')\n    at line 1: return pipeline([1, 2], n => "
            "n === 1 ? null.x : n * 2, (last, item, index) => [last, item, index])\n[null,[4,2,1]]");
        const std::string result = resultOf("return [await agent('Try')]", {refuse(400, "no way")});
        VERIFY_CONTAINS(result, "\"Try\" gave null: failed.");
        QVERIFY2(result.ends_with("\n[null]"), result.c_str());
    }

    void aMisuseEndsTheScript()
    {
        VERIFY_CONTAINS(resultOf("await parallel([() => agent('a', { model: 'x' })]); return 'went on'"),
                        "Error: agent(prompt, options): ");
        VERIFY_CONTAINS(resultOf("\nawait agent(' ')"), "the prompt is empty\n    at line 2");
        VERIFY_CONTAINS(resultOf("await parallel([1])"), "parallel takes an array of functions");
        QCOMPARE(resultOf("return typeof tools"), "undefined");
    }

    void aBadNameOrTooManySubagentsIsRefused()
    {
        const Scratch user(
            {callTool("workflow", {{"script", ""}, {"meta", {{"name", "../up"}, {"description", ""}}}}),
             workflow("for (;;) await agent('Work').catch(() => {})"), say("one"), say("two")});
        user.write(user.profilePatch,
                   "- insert: [{ id: tool-workflow, name: tool-workflow, config: { maxAgents: 2 } }]");
        user.run();
        VERIFY_CONTAINS(user.results().at(0), "cannot name a workflow");
        VERIFY_CONTAINS(user.results().at(1), "limit of 2 calls");
    }

    void aSchemaGivesDataOrNull()
    {
        const std::string result = resultOf(
            "const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] }, all = []\n"
            "for (const _ of 'abcd') all.push(await agent('Count', { schema }))\nreturn all",
            {say(R"({"n":1})"), say("Of {these}:\n```json\n{\"n\": 2}\n```\nand {so on}"),
             say(R"({"n":"x"})"), say("}{")});
        VERIFY_CONTAINS(result, "does not fit the schema");
        QVERIFY2(result.ends_with(R"([{"n":1},{"n":2},null,null])"), result.c_str());
    }

    void aSavedWorkflowIsACommandWithArguments()
    {
        const Scratch user({say("first"), say("second"), say("third")});
        user.write(
            user.graftHome / "workflows/audit.js",
            "\xEF\xBB\xBF\r\n// description: Audit\r\n// args: {\"path\": \"src\"}\r\nreturn agent('Audit ' + args.path)\r\n");
        const Outcome outcome = command(user, "/audit");
        QCOMPARE(outcome.out, "first\n");
        VERIFY_CONTAINS(outcome.err, "Audit src: ");
        QVERIFY(std::ranges::count(user.model.requests.back().toolNames(), "workflow") == 0);
        QCOMPARE(command(user, "/audit my docs", {"--preset", "ptc"}).out, "second\n");
        VERIFY_CONTAINS(user.model.requests.back().text(), "Audit my docs");
        QCOMPARE(command(user, R"(/audit {"path": "lib"})").out, "third\n");
        VERIFY_CONTAINS(user.model.requests.back().text(), "Audit lib");

        user.run({"--continue"});
        VERIFY_CONTAINS(user.model.requests.back().text(),
                        "The user ran the workflow audit. Its output:\\nthird");
        VERIFY_CONTAINS(command(user, "/audit {oops").err, "must be a JSON object");
    }

    void aBrokenWorkflowSaysWhatIsWrong()
    {
        const Scratch user;
        user.write(user.graftHome / "workflows/bad.js", "// args: [1]\nreturn 1");
        user.write(user.graftHome / "workflows/throws.js", "// description: Throws\n\nnull.x");
        VERIFY_CONTAINS(command(user, "/bad").err, "bad.js cannot run: its args must be a JSON object");
        const Outcome outcome = command(user, "/throws");
        VERIFY_CONTAINS(outcome.err, "at line 3: null.x");
        QCOMPARE(outcome.code, 1);
    }

    void aWorkflowNeedsSubagentsAndAFoldersOwnNeedsTrust()
    {
        const Scratch user;
        user.write(".graft/here.workflow.js", "return 'ran'");
        QCOMPARE(command(user, "/here").out, "DONE\n");
        QCOMPARE(command(user, "/here", {"--trust"}).out, "ran\n");
        QCOMPARE(command(user, "/here", {"--preset", "minimal"}).out, "DONE\n");
        user.write(".graft/here.workflow.js", "return 'changed'");
        QCOMPARE(command(user, "/here").out, "DONE\n");
    }

    void aStopEndsTheScriptAndItsSubagents()
    {
        Scratch user({{.text = {"working"}, .hold = true}});
        user.write(user.graftHome / "workflows/long.js", "for (;;) await agent('Work').catch(() => {})");
        const auto run = user.start({"run", "--model", "deepseek/scripted", "/long"});
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        run->terminate();
        QVERIFY(run->finish().code != 0);
        QCOMPARE(user.model.requests.size(), 1u);
    }
};

QTEST_GUILESS_MAIN(WorkflowTest)
#include "workflow_test.moc"
