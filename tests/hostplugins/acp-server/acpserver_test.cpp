#include "host/acpserver.h"

#include "fixtures.h"
#include "host/agents.h"
#include "host/providers.h"
#include "testeditor.h"

#include <QLocalSocket>
#include <csignal>
#include <sys/socket.h>

using namespace graft;
using namespace graft::test;

class AcpServerTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aTurnStreamsTextThoughtsCallsDiffsPlansAndUsage()
    {
        const Json todos{{{"content", "Mend it"}, {"status", "in_progress"}}};
        Scratch user(
            {{.calls = {{"todo_write", {{"todos", todos}}, "same"}}, .reasoning = "Hmm."},
             {.calls = {{"read", {{"file_path", "a.txt"}}, "same"}}},
             callTool("edit", {{"file_path", "a.txt"}, {"old_string", "old"}, {"new_string", "new"}}),
             callTool("read", {{"file_path", "absent"}}),
             {.text = {"All "}, .hold = true}});
        const std::string file = user.write("a.txt", "```\nold\n");
        TestEditor editor(user);
        editor.open();
        const int turn = editor.beginPrompt("Mend the file");
        editor.hear("All ");
        user.model.release({"done."});
        QCOMPARE(editor.endOf(turn), "end_turn");

        QCOMPARE(editor.textOf(), "All done.");
        QCOMPARE(editor.textOf("agent_thought_chunk"), "Hmm.");
        QCOMPARE(editor.textOf("user_message_chunk"), "");
        QCOMPARE(editor.updates("plan").at(0)["entries"][0]["status"], "in_progress");
        QCOMPARE(editor.updates("session_info_update").at(0)["title"], "Mend the file");
        QVERIFY(editor.updates("usage_update").at(0)["used"] > 0);
        const std::vector<Json> calls = editor.calls();
        QCOMPARE(calls.size(), 4);
        QCOMPARE(calls[1]["kind"], "read");
        QCOMPARE(calls[1]["locations"][0]["path"], file);
        QVERIFY(calls[1]["content"][0]["content"].value("text", "").starts_with("````\n"));
        const Json diff{
            {"type", "diff"}, {"path", file}, {"oldText", "```\nold\n"}, {"newText", "```\nnew\n"}};
        QCOMPARE(dumpJson(calls[2]["content"][0]), dumpJson(diff));
        QCOMPARE(calls[2]["status"], "completed");
        QCOMPARE(calls[3]["status"], "failed");
    }

    void aV2TurnAnswersAtOnceAndEndsAtItsIdleState()
    {
        Scratch user;
        user.model.add({writeOutside(user)});
        TestEditor editor(user, 2);
        QCOMPARE(editor.hello["protocolVersion"], 2);
        editor.open();
        const Json accepted = editor.call("session/prompt", editor.saying("Go"));
        QCOMPARE(editor.updates("user_message").at(0)["messageId"], accepted["messageId"]);
        const Json subject = editor.asked("session/request_permission")["subject"];
        QCOMPARE(subject["toolCall"]["toolCallId"], editor.calls().at(0)["toolCallId"]);
        editor.choose("allow_once");
        editor.hear("end_turn");
        QCOMPARE(statesOf(editor), "running requires_action running end_turn");
        QCOMPARE(editor.textOf(), "DONE");
        const Json diff = editor.calls().at(0)["content"][0];
        QCOMPARE(diff["changes"][0]["operation"], "add");
        VERIFY_CONTAINS(diff["patch"].value("text", ""),
                        fill("+++ %1\n@@ -0,0 +1,1 @@\n+x\n", user.home / "outside"));
    }

    void aV2RetryInsertsNothingAndAReplayKeepsItsIdsAcrossARestart()
    {
        const Scratch user;
        Json prompt;
        Json accepted;
        Json replyId;
        {
            TestEditor editor(user, 2);
            editor.open();
            prompt = editor.saying("Go");
            prompt["idempotencyKey"] = "once";
            const int twin = editor.begin("session/prompt", prompt);
            accepted = editor.call("session/prompt", prompt);
            QCOMPARE(editor.resultOf(twin), accepted);
            editor.hear("end_turn");
            replyId = editor.updates("agent_message").at(0)["messageId"];
        }
        TestEditor editor(user, 2);
        editor.session = prompt.value("sessionId", "");
        Json resume = editor.about(editor.place());
        editor.call("session/resume", resume);
        QCOMPARE(editor.call("session/prompt", prompt), accepted);
        QVERIFY(editor.updates("user_message").empty() && editor.updates("replay_complete").empty());
        resume["replayFrom"] = {{"type", "start"}};
        editor.call("session/resume", resume);
        QCOMPARE(editor.updates("replay_complete").size(), 1);
        QCOMPARE(editor.updates("user_message").size(), 1);
        QCOMPARE(editor.updates("user_message")[0]["messageId"], accepted["messageId"]);
        QCOMPARE(editor.updates("agent_message").at(0)["messageId"], replyId);
        QCOMPARE(user.model.requests.size(), 1);
        prompt["idempotencyKey"] = "";
        VERIFY_CONTAINS(editor.refusal("session/prompt", prompt), "-32602");
    }

    void anApprovalIsAllowedRememberedOrDenied()
    {
        Scratch user;
        user.model.add({writeOutside(user, "denied"), writeOutside(user), writeOutside(user)});
        TestEditor editor(user);
        editor.open();
        const int turn = editor.beginPrompt();
        const Json call = editor.asked("session/request_permission")["toolCall"];
        VERIFY_CONTAINS(call.value("title", ""), "Allow this change?");
        QCOMPARE(call["content"][1]["newText"], "x\n");
        editor.choose("reject_once");
        editor.asked("session/request_permission");
        editor.choose("allow_always");
        QCOMPARE(editor.endOf(turn), "end_turn");
        VERIFY_CONTAINS(user.results().at(0), "refused");
        QVERIFY(!user.exists(user.home / "denied") && user.exists(user.home / "outside"));
    }

    void aSubagentsApprovalAndNestedCallsReachTheEditor()
    {
        Scratch user;
        user.write("a.txt", "a\n");
        user.model.add({callTool("subagent", {{"description", "Scribe"}, {"prompt", "Write it."}}),
                        writeOutside(user), say("Written."),
                        callTool("run_code", {{"code", "await tools.read({ file_path: 'a.txt' })"},
                                              {"description", "Look"}})});
        TestEditor editor(user);
        editor.open();
        editor.set("preset", "ptc");
        const int turn = editor.beginPrompt();
        VERIFY_CONTAINS(dumpJson(editor.asked("session/request_permission")), "Scribe");
        editor.choose("allow_once");
        QCOMPARE(editor.endOf(turn), "end_turn");
        QVERIFY(user.exists(user.home / "outside"));
        std::vector<std::string> calls;
        for (const Json &call : editor.calls())
            calls.push_back(call.value("name", "") + " " + call.value("status", ""));
        QCOMPARE(join(calls, ", "),
                 "subagent completed, write completed, run_code completed, read completed");
    }

    void aCancelEndsTheTurnWhereverItIs()
    {
        Scratch user({{.text = {"Half"}, .hold = true}});
        user.model.add({writeOutside(user)});
        TestEditor editor(user);
        editor.open();
        int turn = editor.beginPrompt();
        editor.hear("Half");
        editor.cancel();
        const int next = editor.beginPrompt();
        QCOMPARE(editor.endOf(turn), "cancelled");
        QCOMPARE(editor.textOf(), "Half");

        editor.asked("session/request_permission");
        editor.cancel();
        editor.answer({{"outcome", {{"outcome", "cancelled"}}}});
        QCOMPARE(editor.endOf(next), "cancelled");
        QCOMPARE(editor.calls().at(0)["status"], "failed");
        QVERIFY(!user.exists(user.home / "outside"));

        user.model.add({{.hold = true}});
        turn = editor.beginPrompt();
        editor.cancel();
        QCOMPARE(editor.endOf(turn), "cancelled");
    }

    void theTurnThatASubagentsReportStartsIsPartOfTheWork()
    {
        Scratch user(
            {callTool("subagent",
                      {{"description", "Scout"}, {"prompt", "Look far."}, {"run_in_background", true}}),
             say("Waiting."), say("It is back.")});
        user.model.choose = [](const Request &request) {
            return !request.text().contains("Send a scout") ? std::optional(Reply{.hold = true})
                                                            : std::nullopt;
        };
        TestEditor editor(user, 2);
        editor.open();
        editor.beginPrompt("Send a scout");
        editor.hear("Waiting.");
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        user.model.release({"Nothing there."});
        editor.hear("end_turn");
        QCOMPARE(statesOf(editor), "running end_turn");
        QCOMPARE(editor.textOf(), "Waiting.It is back.");
        QCOMPARE(editor.updates("user_message").size(), 1);
        QCOMPARE(editor.updates("notice").at(0)["title"], "Scout: Finished");
    }

    void aGoalsRoundsAreOneTurnWhichACancelEnds()
    {
        const Scratch user({say("One."), {.text = {"Two."}, .hold = true}});
        TestEditor editor(user);
        editor.open();
        const int turn = editor.beginPrompt("/goal Count for ever");
        editor.hear("Two.");
        editor.cancel();
        QCOMPARE(editor.endOf(turn), "cancelled");
        QCOMPARE(user.model.requests.size(), 2);
    }

    void aRetryTakesBackWhatWasStreamed()
    {
        const Scratch user(
            {{.text = {"Lost", " words", " that", " come", " slowly"}, .hangUp = true, .trickle = true},
             say("Kept.")});
        TestEditor editor(user, 2);
        editor.open();
        editor.beginPrompt();
        editor.hear("end_turn");
        std::string shown;
        for (const Json &update : editor.updates("agent_message"))
            shown = update["content"].is_array() ? "" : shown + update["content"].value("text", "");
        QVERIFY(editor.textOf().starts_with("Lost"));
        QCOMPARE(shown, "Kept.");
        VERIFY_CONTAINS(editor.updates("notice").at(0).value("title", ""), "Trying again");
    }

    void aQuestionIsAFormOrElseThePermissionOptions()
    {
        const Scratch user({askForColour, say("Good."), askForColour});
        {
            TestEditor editor(user, 1, withForms);
            editor.open();
            const int turn = editor.beginPrompt();
            QCOMPARE(editor.asked("elicitation/create")["message"], "Which?");
            editor.answer({{"action", "accept"}, {"content", {{"words", "Green"}}}});
            editor.endOf(turn);
            VERIFY_CONTAINS(user.results().at(0), "Green");
        }
        TestEditor editor(user);
        editor.open();
        const int turn = editor.beginPrompt();
        editor.asked("session/request_permission");
        editor.choose("Blue");
        editor.endOf(turn);
        VERIFY_CONTAINS(user.results().at(0), "Blue");
    }

    void optionsAndModesBindTheSessionAndComeBackWithIt()
    {
        Scratch user({callTool("write", {{"file_path", "a"}, {"content", "x"}})});
        user.write(user.graftHome / "settings.json", R"({"permission": {"preset": "danger-full-access"}})");
        TestEditor editor(user);
        const Json opened = editor.open();
        VERIFY_CONTAINS(chosenIn(opened), "permission=danger-full-access model=deepseek/scripted");
        QCOMPARE(opened["modes"]["currentModeId"], "danger-full-access");
        editor.call("session/set_mode", editor.about({{"modeId", "read-only"}}));
        QCOMPARE(editor.updates("current_mode_update").at(0)["currentModeId"], "read-only");
        editor.set("preset", "minimal");
        QVERIFY(editor.call("session/list", Json::object())["sessions"].empty());

        const int turn = editor.beginPrompt();
        editor.asked("session/request_permission");
        editor.choose("reject_once");
        editor.endOf(turn);
        QCOMPARE(std::ranges::count(user.model.requests.back().toolNames(), "todo_write"), 0);
        VERIFY_CONTAINS(editor.refusal("session/set_config_option",
                                       editor.about({{"configId", "preset"}, {"value", "standard"}})),
                        "keeps the preset");
        editor.set("model", "deepseek/deepseek-flash");
        const std::string chosen =
            "permission=read-only model=deepseek/deepseek-flash effort=max preset=minimal";
        QCOMPARE(chosenIn(editor.set("effort", "max")), chosen);
        editor.prompt();
        QCOMPARE(user.model.requests.back().body["model"], "deepseek-flash");
        QCOMPARE(user.model.requests.back().body["reasoning_effort"], "max");
        for (const char *method : {"session/load", "session/resume"})
            QCOMPARE(chosenIn(editor.call(method, editor.about(editor.place()))), chosen);
    }

    void commandsAreListedAfterTheSessionAndRunFromAPrompt()
    {
        const Scratch user;
        TestEditor editor(user);
        editor.open();
        QVERIFY(editor.updates().empty());
        editor.hear(R"("name":"compact")");
        QCOMPARE(editor.prompt("/context"), "end_turn");
        VERIFY_CONTAINS(editor.textOf(), "tokens");
        QVERIFY(user.model.requests.empty());
    }

    void imagesMentionsAndEmbeddedFilesReachTheModel()
    {
        const Scratch user;
        TestEditor editor(user);
        editor.open();
        editor.call("session/prompt", editor.about({{"prompt", mixedPrompt}}));
        for (const char *part : {"Compare /p/a b.txt with /p/c.txt#L2", "unsaved words", "data:image/"})
            VERIFY_CONTAINS(user.model.requests.at(0).text(), part);
        editor.call("session/load", editor.about(editor.place()));
        QCOMPARE(editor.updates("user_message_chunk").at(1)["content"], mixedPrompt[3]);
    }

    void sessionsAreListedLoadedRenamedForkedAndDeleted()
    {
        const Scratch user({bash("echo hi"), say("From the terminal.")});
        QCOMPARE(user.run().code, 0);
        TestEditor editor(user);
        QVERIFY(editor.call("session/list", {{"cwd", user.home.string()}})["sessions"].empty());
        editor.session = editor.call("session/list", {{"cwd", user.work.string()}})["sessions"].at(0).value(
            "sessionId", "");
        editor.call("session/load", editor.about(editor.place()));
        QCOMPARE(editor.textOf("user_message_chunk"), "Do the task.");
        QCOMPARE(editor.textOf(), "From the terminal.");
        QCOMPARE(editor.calls().at(0)["title"], "echo hi");
        QCOMPARE(editor.call("session/set_title", editor.about({{"title", " New  name "}}))["title"],
                 "New name");

        const std::string first = std::exchange(
            editor.session, editor.call("session/fork", editor.about(editor.place())).value("sessionId", ""));
        editor.call("session/delete", {{"sessionId", first}});
        QCOMPARE(editor.prompt(), "end_turn");
        VERIFY_CONTAINS(user.model.requests.back().text(), "From the terminal.");
        editor.call("session/close", editor.about());
        VERIFY_CONTAINS(editor.refusal("session/prompt", editor.saying("Go")), "-32002");
        const Json sessions = editor.call("session/list", Json::object())["sessions"];
        QCOMPARE(sessions.size(), 1);
        QCOMPARE(sessions[0]["title"], "New name (fork)");
    }

    void anIdleSessionIsFreeForAnotherProcessAndKeepsItsOwnMcpServers()
    {
        const Reply count = callTool("mcp__counter__count", Json::object());
        const Scratch user({count, say("One."), say("Elsewhere."), count, say("Two.")});
        TestEditor editor(user);
        editor.open(counter(user));
        editor.prompt();
        QCOMPARE(user.run({"--session", editor.session}).code, 0);
        editor.hear("Elsewhere.");
        QCOMPARE(editor.textOf("user_message_chunk"), "Do the task.");
        editor.prompt();
        QCOMPARE(editor.textOf(), "One.Elsewhere.Two.");
        const std::string result = user.results().at(1);
        VERIFY_CONTAINS(result, " hello 2");

        const Json first = editor.about();
        editor.open();
        editor.prompt();
        QVERIFY(!user.model.requests.back().text().contains("counter"));
        editor.call("session/close", first);
        QVERIFY(eventually([&] { return ::kill(std::stoi(result), 0) != 0; }));
    }

    void anMcpServersQuestionIsPassedOnOrDeclined()
    {
        const Reply ask = callTool("mcp__counter__ask", Json::object());
        const Scratch user({ask, say("Good."), ask});
        {
            TestEditor editor(user, 1, withForms);
            editor.open(counter(user));
            const int turn = editor.beginPrompt();
            QCOMPARE(editor.asked("elicitation/create")["message"], "counter: Who?");
            editor.answer({{"action", "accept"}, {"content", {{"name", "Ada"}}}});
            editor.endOf(turn);
            VERIFY_CONTAINS(user.results().at(0), "Ada");
        }
        TestEditor editor(user);
        editor.open(counter(user));
        editor.prompt();
        VERIFY_CONTAINS(user.results().at(0), "decline");
    }

    void aMissingOrRefusedKeyAsksForAuthentication()
    {
        const Scratch user({refuse(401, "Bad key"), refuse(400, "Bad request")});
        {
            TestEditor editor(user);
            editor.open();
            VERIFY_CONTAINS(editor.refusal("session/prompt", editor.saying("Go")), "-32000");
            VERIFY_CONTAINS(editor.refusal("session/prompt", editor.saying("Go")), "-32603");
        }
        qunsetenv("DEEPSEEK_API_KEY");
        TestEditor editor(user, 1, Json::object(), {});
        const Json method{{"methodId", editor.hello["authMethods"][0]["id"]}};
        VERIFY_CONTAINS(editor.refusal("session/new", editor.place()),
                        "-32000 Graft has no model to use yet.");
        VERIFY_CONTAINS(editor.refusal("authenticate", method), "DEEPSEEK_API_KEY");

        const Tree window(Side::Host);
        wait(window.service<Providers>().save({.id = "deepseek", .apiKey = "sk-stored"}, {}));
        QVERIFY(eventually(
            [&] { return editor.replyTo(editor.begin("authenticate", method)).contains("result"); }));
        editor.open();
        QCOMPARE(editor.prompt(), "end_turn");
    }

    void badRequestsAreRefusedWithTheirCause()
    {
        const Scratch user;
        QCOMPARE(user.graft({"acp", "--model", "nameless"}).code, 2);
        TestEditor editor(user);
        VERIFY_CONTAINS(editor.refusal("_other/method", Json::object()), "-32601");
        VERIFY_CONTAINS(editor.refusal("session/new", {{"cwd", "here"}}),
                        "-32602 The cwd must be an absolute path");
        VERIFY_CONTAINS(editor.refusal("session/new", editor.place({{{"name", "empty"}}})),
                        "-32602 The MCP server \"empty\"");
        VERIFY_CONTAINS(editor.refusal("session/load", editor.about(editor.place())), "-32002");
        editor.open();
        for (const char *prompt : {"[]", "7", R"([{"type":"audio"}])", R"([{"type":"image","data":"AAAA"}])"})
            VERIFY_CONTAINS(editor.refusal("session/prompt", editor.about({{"prompt", parseJson(prompt)}})),
                            "-32602");
        QCOMPARE(editor.prompt(), "end_turn");
        VERIFY_CONTAINS(editor.refusal("session/resume", editor.about({{"cwd", user.home.string()}})),
                        "belongs to the folder");
    }

    void aClientThatLeavesStopsOnlyItsOwnTurnAndUnloadingStopsTheRest()
    {
        Scratch user;
        user.model.add({writeOutside(user, "left"), writeOutside(user), {.text = {"Half"}, .hold = true}});
        user.write(user.profilePatch, "- insert: [{ id: acp, name: acp-server }]");
        const Tree tree(Side::Host);
        const auto connect = [&](QLocalSocket &socket) {
            std::array<int, 2> ends{};
            ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
            socket.setSocketDescriptor(ends[0]);
            return tree.service<AcpServer>().serve(Descriptor(ends[1]), Descriptor(), {}, {});
        };
        std::array<QLocalSocket, 2> sockets;
        std::array serving{connect(sockets[0]), connect(sockets[1])};
        std::array editors{LineClient(user, sockets[0]), LineClient(user, sockets[1])};
        for (LineClient &editor : editors) {
            editor.greet(2);
            editor.open();
            editor.beginPrompt();
            editor.asked("session/request_permission");
        }
        const auto running = [&] {
            return std::ranges::count_if(tree.service<Agents>().list(), &Agent::isRunning);
        };
        sockets[0].abort();
        wait(std::move(serving[0]));
        QCOMPARE(running(), 1);
        editors[1].choose("allow_once");
        editors[1].hear("Half");
        QVERIFY(user.exists(user.home / "outside") && !user.exists(user.home / "left"));

        user.model.release();
        editors[1].hear("end_turn");
        user.model.add({{.text = {"Unasked"}, .hold = true}});
        wait(tree.service<Agents>().open(editors[1].session, {}, {}))
            ->send(api::pluginMessage("test", "Wake up."));
        editors[1].hear("Unasked");
        QVERIFY(statesOf(editors[1]).ends_with("end_turn running"));

        user.write(user.profilePatch, "");
        tree.reload();
        QCOMPARE(errorOf([&] { wait(std::move(serving[1])); }), "cancelled");
        QVERIFY(eventually([&] { return running() == 0; }));
    }

    void theTypeScriptExampleRunsATurnAndAsks()
    {
        Scratch user;
        user.model.add({writeOutside(user)});
        putGraftOnPath();
        const Path folder = Path(writeAcpScript(user, "unused", "")).parent_path();
        std::filesystem::copy(ACP_EXAMPLE, folder);
        const Outcome built =
            node(user, {ACP_PACKAGES "/node_modules/typescript/bin/tsc", "-p", qs(folder.native())});
        QVERIFY2(built.code == 0, built.out.c_str());
        const Outcome outcome = node(user, {qs((folder / "dist/client.js").native()), "Write it"}, "y\n");
        QVERIFY2(outcome.code == 0, outcome.err.c_str());
        VERIFY_CONTAINS(outcome.out, "[y/N]\nDONE\n[end_turn]");
        QVERIFY(user.exists(user.home / "outside"));
    }

    void theOfficialV2ClientReadsATurnToItsEnd()
    {
        const Scratch user({bash("true")});
        putGraftOnPath();
        const Outcome outcome = node(user, {qs(writeAcpScript(user, "v2", v2Client))});
        QCOMPARE(outcome.err + outcome.out, "DONE\n");
    }
};

QTEST_GUILESS_MAIN(AcpServerTest)
#include "acpserver_test.moc"
