#include "host/approval.h"
#include "host/sessionstore.h"
#include "host/steps.h"
#include "host/systemprompt.h"
#include "host/tools.h"
#include "support/scratch.h"

#include <fcntl.h>

using namespace graft;
using namespace graft::test;

namespace {

// The host in this process with one agent, and a plugin of the test's own.
struct Host
{
    explicit Host(std::vector<Reply> replies)
        : user(std::move(replies))
    {
        agent->session().append(api::ModelSelection{"deepseek", "scripted"});
        wait(plugin->settled({}));
    }

    void addTool(std::string name, bool isSafe, std::function<Task<ToolResult>(ToolCallPtr, Stop)> execute,
                 const std::optional<Context> &owner = {})
    {
        const Json schema{{"type", "object"},
                          {"properties", {{"word", {{"type", "string"}}}, {"times", {{"type", "integer"}}}}},
                          {"required", {"word"}}};
        tree.service<Tools>().add(
            owner.value_or(ctx),
            {{std::move(name), "For a test", dumpJson(schema)}, isSafe, std::move(execute)});
    }

    void addEcho()
    {
        addTool("echo", true, [this](ToolCallPtr call, Stop) {
            steps.emplace_back("tool");
            return ready(ToolResult::text(call->arguments.at("word").get<std::string>()));
        });
    }

    std::string finish() const { return reflect::nameOf(wait(agent->whenIdle({})).kind); }
    std::string turn(std::string text = "Go") const
    {
        agent->send(api::userMessage(std::move(text)));
        return finish();
    }
    std::string lastRequest() const { return user.model.requests.back().text(); }

    std::vector<std::string> steps;
    Scratch user;
    Tree tree{Side::Host};
    AgentPtr agent = wait(tree.service<Agents>().open(api::newId(), user.work.string(), {}));
    FiberPtr plugin = tree.root.mount({.name = "test"});
    Context ctx = plugin->context();
};

Call word(std::string tool, std::string text)
{
    return {std::move(tool), {{"word", std::move(text)}}};
}

Task<ToolResult> hang(ToolCallPtr, Stop stop)
{
    return Promise<ToolResult>().wait(std::move(stop));
}

} // namespace

class LoopTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void runFixesABugAndPrintsOnlyTheAnswer()
    {
        Reply reading = callTool("read", {{"file_path", "add.sh"}});
        reading.text = {"Let me look."};
        const Scratch user(
            {callTool("grep", {{"pattern", "echo"}}), reading,
             callTool("edit",
                      {{"file_path", "add.sh"}, {"old_string", "$1 - $2"}, {"new_string", "$1 + $2"}}),
             bash("sh add.sh 40 2")});
        user.write("add.sh", "echo $(($1 - $2))\n");
        const Outcome outcome = user.run();
        QCOMPARE(outcome.code, 0);
        QCOMPARE(outcome.out, "DONE\n");
        VERIFY_CONTAINS(outcome.err, "Let me look.\n› read add.sh\n");
        QCOMPARE(user.read("add.sh"), "echo $(($1 + $2))\n");
        VERIFY_CONTAINS(user.results().at(3), "42");
        QCOMPARE(status(user.graftHome).permissions(), std::filesystem::perms::owner_all);
    }

    void aTurnInTheHomeFolderCopiesNothingAndLeavesEveryRepositoryAsItWas()
    {
        Scratch user(
            {callTool("write", {{"file_path", "inner/a.txt"}, {"content", "a"}}), bash("echo b > b.txt")});
        user.work = user.home;
        user.write("large.bin", std::string(8 << 20, 'x'));
        const auto filesIn = [&](const Path &folder) {
            std::map<Path, std::string> files;
            for (const auto &entry : std::filesystem::recursive_directory_iterator(user.home / folder)) {
                if (entry.is_regular_file())
                    files[entry.path()] = user.read(entry);
            }
            return files;
        };
        for (const char *folder : {".", "inner"})
            QCOMPARE(QProcess::execute("git", {"init", "-q", qs((user.home / folder).native())}), 0);
        const auto before = std::pair(filesIn(".git"), filesIn("inner/.git"));
        QCOMPARE(user.run().code, 0);
        QVERIFY(user.exists("inner/a.txt") && user.exists("b.txt"));
        QVERIFY(before == std::pair(filesIn(".git"), filesIn("inner/.git")));
        for (const auto &[path, bytes] : filesIn(".graft"))
            QVERIFY2(bytes.size() < 1 << 20, path.c_str());
    }

    void aPatchSwapsTheLoopForOneThatEchoes()
    {
        const Scratch user;
        user.write("echo.yml",
                   "- {id: agent-loop, disabled: true}\n- insert: [{id: echo, name: agent-loop-echo}]");
        const Outcome outcome = user.graft({"run", "--patch", "echo.yml", "Say", "this"}, "\xef\xbb\xbf"
                                                                                          "and this\n");
        QCOMPARE(outcome.out + outcome.err, "Say this\n\nand this\n");
        QVERIFY(user.model.requests.empty());
    }

    void aRowThatWaitsIsNamedAndTheTurnGoesOnWithoutIt()
    {
        const Scratch user;
        user.write(user.profilePatch, "- {id: bash-sandbox, disabled: true}");
        const Outcome outcome = user.run();
        QCOMPARE(outcome.out, "DONE\n");
        VERIFY_CONTAINS(outcome.err, "tool-bash is waiting for a missing service: shell");
        const std::string tools = " " + join(user.model.requests.at(0).toolNames(), " ") + " ";
        QVERIFY(tools.contains(" read ") && !tools.contains(" bash "));
    }

    void aMistakeOnTheCommandLineIsExplained_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("problem");
        QTest::newRow("no prompt") << "run" << "give a prompt";
        QTest::newRow("option") << "run --modle x hi" << "modle";
        QTest::newRow("model") << "run --model flash hi" << "PROVIDER/ID";
        QTest::newRow("permission") << "run --permission all hi" << "expected one of read-only";
        QTest::newRow("session") << "run --session abc hi" << "there is no session abc";
        QTest::newRow("continue") << "run --continue hi" << "no session to continue";
        QTest::newRow("profile") << "run --profile ../x hi" << "cannot be the name of a profile";
        QTest::newRow("verb") << "session lsit" << "Usage: graft session list";
    }

    void aMistakeOnTheCommandLineIsExplained()
    {
        QFETCH(QString, words);
        QFETCH(QString, problem);
        const Scratch user;
        std::vector<std::string> arguments;
        std::ranges::transform(words.split(' '), std::back_inserter(arguments), &QString::toStdString);
        const Outcome outcome = user.graft(arguments);
        QVERIFY(outcome.code > 0 && outcome.out.empty());
        VERIFY_CONTAINS(outcome.err, problem.toStdString());
    }

    void jsonPrintsTheEventsInOrder()
    {
        const Scratch user({bash("true")});
        std::string types;
        for (const QString &line : qs(user.run({"--json"}).out).split('\n', Qt::SkipEmptyParts))
            types += fromJson<api::SessionEvent>(parseJson(line.toStdString())).type + " ";
        VERIFY_CONTAINS(types, "step/start assistant/message tool/call tool/result step/end step/start ");
        QVERIFY(types.contains("turn/start user/message") && types.ends_with("step/end turn/end "));
    }

    void aTerminalIsAskedAndNeverObeysTheModel()
    {
        Reply reply = callTool("write", {{"file_path", "../outside"}, {"content", "x\x1b[2J"}});
        reply.text = {"\x1b]0;title\a"};
        const Scratch user({reply});
        const Descriptor terminal(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
        QCOMPARE(::unlockpt(terminal.number()), 0);
        Program program;
        program.setWorkingDirectory(qs(user.work.native()));
        program.setChildProcessModifier([name = std::string(::ptsname(terminal.number()))] {
            ::setsid();
            const int own = ::open(name.c_str(), O_RDWR);
            for (int stream = 0; stream < 3; ++stream)
                ::dup2(own, stream);
        });
        program.start(qs(Scratch::program("graft").native()), {"run", "--model", "deepseek/scripted", "Go"});
        std::string screen;
        const auto shows = [&](std::string_view text) {
            return eventually([&] {
                for (char byte = 0; ::read(terminal.number(), &byte, 1) == 1;)
                    screen += byte;
                return screen.contains(text);
            });
        };
        QVERIFY2(shows("\n> "), screen.c_str());
        QCOMPARE(::write(terminal.number(), "y\n", 2), 2);
        QVERIFY2(shows("DONE"), screen.c_str());
        QCOMPARE(program.finish().code, 0);
        QVERIFY(user.exists("../outside") && !screen.contains('\x1b'));
        VERIFY_CONTAINS(screen, "+x\\u001b[2J");
    }

    void instructionsComeFromTheHomeAndFromTheProjectRootDown()
    {
        const Scratch user;
        user.write(user.graftHome / "AGENTS.md", "From home");
        user.write(user.root / ".git/HEAD", "");
        user.write(user.root / "CLAUDE.md", "From root");
        user.write("agents.md", "\xef\xbb\xbf\r\nFrom\r\nworkspace\r\n");
        user.write("CLAUDE.md", "Second choice");
        user.run();
        const std::string request = user.model.requests.at(0).text();
        VERIFY_CONTAINS(request, ">\\nFrom\\nworkspace\\n</instructions>");
        QVERIFY(request.find("From home") < request.find("From root")
                && request.find("From root") < request.find("From\\nworkspace"));
        QVERIFY(!request.contains("Second choice"));
    }

    void instructionsAreBoundedAndNeverLeadOutOfTheProject()
    {
        const Scratch user;
        user.write(user.graftHome / "AGENTS.md", std::string(1'000'000, 'x'));
        create_symlink(user.write(user.home / ".ssh/id", "PRIVATE"), user.work / "AGENTS.md");
        VERIFY_CONTAINS(user.run().err, "leads out of the project");
        const std::string request = user.model.requests.at(0).text();
        QVERIFY(!request.contains("PRIVATE") && request.contains("The file goes on")
                && request.size() < 100'000);
    }

    void instructionsAndSkillsNeverLeadToAPrivateFileInTheProject()
    {
        const Scratch user;
        user.write(user.profilePatch, "- { id: sandbox-policy, config: { hidden: [secret] } }");
        create_symlink(user.write("secret/notes", "PRIVATE"), user.work / "AGENTS.md");
        create_directories(user.work / ".agents/skills");
        create_symlink(user.write("secret/plan.md", "---\ndescription: PRIVATE\n---\nText"),
                       user.work / ".agents/skills/plan.md");
        create_symlink(user.write("open.md", "---\ndescription: In the open\n---\nText"),
                       user.work / ".agents/skills/open.md");
        const std::string warnings = user.run().err;
        VERIFY_CONTAINS(warnings, "AGENTS.md is a link to a private file");
        VERIFY_CONTAINS(warnings, "plan.md is a link to a private file");
        const std::string request = user.model.requests.at(0).text();
        QVERIFY(!request.contains("PRIVATE") && request.contains("In the open"));
    }

    void aCallPassesEachStageInOrder()
    {
        Host host({{.calls = {word("echo", "hello")}}});
        host.addEcho();
        host.ctx.on<ToolsResult>([&](const ToolCallPtr &, const ToolResult &result) {
            host.steps.push_back(api::textOf(result.content));
        });
        host.ctx.on<ToolsPostExecute>([&](ToolCallPtr, Next<ToolResult> next, Stop) -> Task<ToolResult> {
            host.steps.emplace_back("post");
            co_return ToolResult::text(api::textOf((co_await next()).content) + "!");
        });
        host.ctx.on<ToolsExecute>([&](ToolCallPtr, Next<ToolResult> next, Stop) {
            host.steps.emplace_back("around");
            return next();
        });
        host.ctx.on<ToolsPreExecute>([&](ToolCallPtr, Next<ToolDecision> next, Stop) {
            host.steps.emplace_back("pre");
            return next();
        });
        QCOMPARE(host.turn(), "completed");
        QCOMPARE(join(host.steps, " "), "pre around tool post hello!");
        QCOMPARE(host.user.results().at(0), "hello!");
    }

    void aCallThatDoesNotFitIsNotRunAndTheModelIsToldWhy()
    {
        Host host({{.calls = {{"echo", {{"times", 1}}},
                              {"echo", {{"word", "a"}, {"times", "twice"}}},
                              {"echo", "{\"word\": \"cut"},
                              {"echo", "[]"},
                              word("ecoh", "a"),
                              {"echo", {{"word", "fine"}, {"times", nullptr}}}}}});
        host.addEcho();
        QCOMPARE(host.turn(), "completed");
        const auto results = host.user.results();
        VERIFY_CONTAINS(results.at(0), "'word'");
        VERIFY_CONTAINS(results.at(1), "arguments[times]");
        VERIFY_CONTAINS(results.at(2), "not valid JSON");
        VERIFY_CONTAINS(results.at(3), "must be a JSON object");
        VERIFY_CONTAINS(results.at(4), "no tool named \"ecoh\"");
        QCOMPARE(results.at(5), "fine");
        QCOMPARE(host.steps.size(), 1U);
        VERIFY_CONTAINS(errorOf([&] { host.addTool("a.b", true, hang); }), "cannot name a tool");
        VERIFY_CONTAINS(errorOf([&] { host.addTool("read", true, hang); }), "already registered by tool-fs");
    }

    void aGuardThatDeniesFailsOrUnloadsStopsTheCall()
    {
        Host host({{.calls = {word("echo", "deny"), word("echo", "throw"), word("echo", "ask")}},
                   {.calls = {word("echo", "unload")}}});
        host.addEcho();
        const FiberPtr guard = host.tree.root.mount({.name = "guard"});
        guard->context().on<ToolsPreExecute>([&](ToolCallPtr call, Next<ToolDecision> next,
                                                 Stop) -> Task<ToolDecision> {
            const Json &wish = call->arguments.at("word");
            if (wish == "throw")
                throw Error("boom");
            if (wish != "unload")
                co_return {wish == "ask" ? ToolDecision::Kind::Ask : ToolDecision::Kind::Deny, "not today"};
            guard->dispose();
            co_return co_await next();
        });
        host.ctx.on<ApprovalRequest>(
            [](AgentPtr, api::ApprovalAsked asked, Next<api::ApprovalAnswer>, Stop) {
                return ready(
                    api::ApprovalAnswer{api::ApprovalOutcome::Rejected, "asked about " + asked.toolName});
            },
            {.prepend = true});
        QCOMPARE(host.turn(), "completed");
        const auto results = host.user.results();
        VERIFY_CONTAINS(results.at(0), "denied: not today");
        VERIFY_CONTAINS(results.at(1), "a guard failed: boom");
        VERIFY_CONTAINS(results.at(2), "asked about echo");
        VERIFY_CONTAINS(results.at(3), "a guard failed");
        QVERIFY(host.steps.empty());
    }

    void safeCallsRunTogetherOthersAloneAndResultsKeepTheirOrder()
    {
        Host host(
            {{.calls = {word("look", "a"), word("look", "b"), word("change", "c"), word("look", "d")}}});
        const Promise<> secondEnded;
        const auto execute = [&](ToolCallPtr call, Stop stop) {
            return [](Host *owner, Promise<> gate, std::string name, Stop innerStop) -> Task<ToolResult> {
                owner->steps.push_back("+" + name);
                co_await (name == "a" ? gate.wait(innerStop) : nextTurn());
                owner->steps.push_back("-" + name);
                gate.resolve();
                co_return ToolResult::text(name);
            }(&host, secondEnded, call->arguments.at("word").get<std::string>(), std::move(stop));
        };
        host.addTool("look", true, execute);
        host.addTool("change", false, execute);
        QCOMPARE(host.turn(), "completed");
        QCOMPARE(join(host.steps, " "), "+a +b -b -a +c -c +d -d");
        QCOMPARE(join(host.user.results(), " "), "a b c d");
    }

    void unloadingAToolInMidCallFailsOnlyThatCall()
    {
        Host host({{.calls = {word("hang", "")}}});
        host.addTool("hang", false, [&](ToolCallPtr call, Stop stop) {
            host.plugin->dispose();
            return hang(std::move(call), std::move(stop));
        });
        QCOMPARE(host.turn(), "completed");
        VERIFY_CONTAINS(host.user.results().at(0), "was unloaded");
        QVERIFY(!join(host.user.model.requests.back().toolNames(), " ").contains("hang"));
    }

    void aStopLeavesAResultForEveryCallAndKeepsStreamedText()
    {
        Host host({{.calls = {word("hang", "first"), word("hang", "second")}},
                   {.text = {"Half a thou"}, .hold = true}});
        host.addTool("hang", false, [&](ToolCallPtr call, Stop stop) {
            host.agent->cancel();
            return hang(std::move(call), std::move(stop));
        });
        QCOMPARE(host.turn(), "aborted");
        host.ctx.on<SessionAppended>([&](Session *, const api::SessionEvent &event) {
            if (event.type == api::AssistantChunk::type)
                host.agent->cancel();
        });
        QCOMPARE(host.turn(), "aborted");
        QVERIFY(eventually([&] { return !host.user.model.isHolding(); }));
        host.plugin->dispose();
        QCOMPARE(host.turn(), "completed");
        VERIFY_CONTAINS(host.user.results().at(0), "outcome is unknown");
        VERIFY_CONTAINS(host.user.results().at(1), "Not run");
        VERIFY_CONTAINS(host.lastRequest(), "Half a thou");
    }

    void aMessageSteersTheNextStepOrWaitsForItsOwnTurn()
    {
        Host host({{.hold = true}});
        host.agent->send(api::userMessage("Go"));
        QVERIFY(eventually([&] { return host.user.model.isHolding(); }));
        host.agent->send(api::userMessage("Afterwards"), api::Delivery::NextTurn);
        host.agent->send(api::userMessage("Instead"), api::Delivery::NextStep);
        host.user.model.release({"First"});
        QCOMPARE(host.finish(), "completed");
        const auto &requests = host.user.model.requests;
        QCOMPARE(requests.size(), 3U);
        QVERIFY(requests[1].text().contains("Instead") && !requests[1].text().contains("Afterwards"));
        VERIFY_CONTAINS(requests[2].text(), "Afterwards");
        QCOMPARE(host.agent->session().latest<api::TurnStart>()->turn, 2);
    }

    void afterAStopTheQueueWaitsForTheUser()
    {
        Host host({{.hold = true}});
        host.agent->send(api::userMessage("Go"));
        QVERIFY(eventually([&] { return host.user.model.isHolding(); }));
        host.agent->send(api::userMessage("Queued"));
        host.agent->cancel();
        QCOMPARE(host.finish(), "aborted");
        QCOMPARE(host.user.model.requests.size(), 1U);
        QCOMPARE(host.turn("Again"), "completed");
        QVERIFY(host.lastRequest().find("Queued") < host.lastRequest().find("Again"));
    }

    void anAgentsOwnToolsAndSectionsShadowGlobalOnesForItAlone()
    {
        Host host({{.calls = {word("read", "a")}}});
        const auto own = [](ToolCallPtr, Stop) { return ready(ToolResult::text("the agent's own")); };
        host.addTool("read", true, own, host.agent->context());
        host.tree.service<SystemPrompt>().section(
            host.agent->context(),
            {"persona", 0, [](AgentPtr, Stop) { return ready(std::string("You are a pirate.")); }});
        QCOMPARE(host.turn(), "completed");
        QCOMPARE(host.user.results().at(0), "the agent's own");
        QVERIFY(host.lastRequest().contains("pirate") && !host.lastRequest().contains("You are Graft"));

        host.agent = wait(host.tree.service<Agents>().open(api::newId(), host.user.work.string(), {}));
        QCOMPARE(host.turn(), "completed");
        QVERIFY(!host.lastRequest().contains("pirate") && !host.lastRequest().contains("For a test"));
    }

    void droppedDraftsStayStoredUntilALaterEventIs()
    {
        const Host host({});
        Session &session = host.agent->session();
        const auto stored = [&] {
            wait(session.flush(Durability::PowerLoss, {}));
            std::string events;
            for (const auto &event :
                 wait(host.tree.service<SessionStore>().read(
                          {.sessionId = host.agent->id(), .after = 1, .withDrafts = true}))
                     .events)
                events += fill("%1 %2;", event.seq, event.type);
            return events;
        };
        session.draft(api::AssistantChunk{.text = "seen by a client"});
        QCOMPARE(stored(), "2 assistant/chunk;");
        session.dropDrafts();
        QCOMPARE(stored(), "2 assistant/chunk;");
        session.append(api::LlmRetry());
        QCOMPARE(stored(), "3 llm/retry;");
    }

    void aPluginCanRejectAStep()
    {
        Host host({});
        host.ctx.on<AgentPreStep>([](Step, Next<StepDecision>, Stop) { return ready(StepDecision::Reject); });
        QCOMPARE(host.turn(), "blocked");
        QVERIFY(host.user.model.requests.empty());
    }
};

QTEST_GUILESS_MAIN(LoopTest)
#include "loop_test.moc"
