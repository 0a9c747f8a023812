#include "../mcp-client/servers.h"
#include "support/scratch.h"

using namespace graft;
using namespace graft::test;

namespace {

Json on(const std::string &event, Json hook, const std::string &matcher = {})
{
    if (hook.is_string())
        hook = {{"type", "command"}, {"command", hook}};
    return {{event,
             Json::array({{{"matcher", matcher}, {"hooks", hook.is_array() ? hook : Json::array({hook})}}})}};
}

std::string printing(const Json &answer)
{
    return fill("echo '%1'", dumpJson(answer));
}

std::string answering(Json specific)
{
    return printing({{"hookSpecificOutput", std::move(specific)}});
}

void install(const Scratch &user, const std::vector<Json> &events, Json config = Json::object())
{
    for (const Json &event : events)
        config["hooks"].update(event);
    const Json row{{"id", "mine"}, {"name", "hooks"}, {"config", config}};
    user.write(user.profilePatch, "- insert: [" + dumpJson(row) + "]");
}

std::vector<Json> linesOf(const Scratch &user, const Path &file)
{
    std::vector<Json> lines;
    for (const QString &line : qs(user.read(file)).split('\n', Qt::SkipEmptyParts))
        lines.push_back(parseJson(line.toStdString()));
    return lines;
}

Reply writing(const std::string &file)
{
    return callTool("write", {{"file_path", file}, {"content", "one\n"}});
}

} // namespace

class HooksTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void exitCodeTwoBlocksOnlyTheCallsThatMatch()
    {
        const Scratch user({bash("touch forbidden"), bash("touch allowed"), writing("forbidden.txt")});
        install(user, {on("PreToolUse", "grep -q forbidden && { echo 'Not that one' >&2; exit 2; }; exit 0",
                          "Bash|Writ")});
        const Outcome outcome = user.run();
        VERIFY_CONTAINS(user.results()[0], "Not that one");
        VERIFY_CONTAINS(outcome.err, "Not that one");
        QVERIFY(!user.exists("forbidden") && user.exists("allowed") && user.exists("forbidden.txt"));
    }

    void claudeCodesHooksGetItsNamesAndATranscript()
    {
        const Scratch user({writing("a.txt"), bash("echo no; exit 3"), say("All done")});
        const std::string keep = "cat >> seen";
        install(user,
                {on("SessionStart", keep, "startup"), on("UserPromptSubmit", keep),
                 on("PreToolUse", keep, "Write"), on("PostToolUse", keep), on("PostToolUseFailure", keep),
                 on("SessionEnd", keep),
                 on("Stop", "tee -a seen | grep -o '/[^:]*transcript.jsonl' | xargs cat > transcript")});
        QCOMPARE(user.run().code, 0);
        const std::vector<Json> seen = linesOf(user, "seen");
        std::vector<std::string> events;
        for (const Json &input : seen)
            events.push_back(input.value("hook_event_name", ""));
        QCOMPARE(join(events, " "),
                 "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop SessionEnd");
        QCOMPARE(seen[1].value("prompt", ""), "Do the task.");
        QCOMPARE(seen[2].value("tool_name", ""), "Write");
        QCOMPARE(seen[2]["tool_input"].value("file_path", ""), (user.work / "a.txt").string());
        QCOMPARE(seen[3]["tool_response"].value("success", false), true);
        VERIFY_CONTAINS(seen[4].value("error", ""), "no");
        QCOMPARE(seen[5].value("last_assistant_message", ""), "All done");
        const std::vector<Json> transcript = linesOf(user, "transcript");
        QCOMPARE(transcript.size(), 6U);
        QCOMPARE(transcript[1]["message"]["content"][0].value("name", ""), "Write");
        QVERIFY(!exists(Path(seen[5].value("transcript_path", ""))));
    }

    void codexsHooksSeeAPatchAndMatchByExpression()
    {
        const Scratch user({writing("a.txt"), bash("echo raw")});
        install(user,
                {on("PreToolUse", "cat >> seen", "Ed.t"), on("SessionStart", "touch partly", "start|resum"),
                 on("PostToolUse", "echo Withheld >&2; exit 2", "^Bash$")},
                {{"dialect", "codex"}});
        user.run();
        const Json seen = linesOf(user, "seen").at(0);
        QCOMPARE(seen.value("tool_name", ""), "apply_patch");
        QCOMPARE(seen["tool_input"].value("command", ""),
                 "*** Begin Patch\n*** Add File: a.txt\n+one\n*** End Patch\n");
        QVERIFY(seen.contains("turn_id") && !user.exists("partly"));
        VERIFY_CONTAINS(user.results()[1], "Withheld");
        QVERIFY(!user.results()[1].contains("raw"));
    }

    void changedInputRunsAndMustFitTheTool()
    {
        const Scratch user({bash("touch old"), writing("a.txt")});
        Json events = on("PreToolUse", answering({{"updatedInput", {{"command", "touch new"}}}}));
        install(user, {events});
        VERIFY_CONTAINS(user.run().err, "changed the arguments of bash");
        QVERIFY(user.exists("new") && !user.exists("old") && !user.exists("a.txt"));
        VERIFY_CONTAINS(user.results()[1], "do not fit");
    }

    void contextIsLoggedAndLeavesThePrefixAlone()
    {
        const Scratch user({bash("true")});
        install(user, {on("SessionStart", "echo Quince", "startup"),
                       on("UserPromptSubmit", answering({{"additionalContext", "Medlar"}})),
                       on("PostToolUse", answering({{"additionalContext", "Sloe"}}))});
        user.run();
        const Json first = user.model.requests.at(0).history();
        const Json second = user.model.requests.at(1).history();
        QVERIFY(!dumpJson(first[0]).contains("Quince"));
        QVERIFY(std::equal(first.begin(), first.end(), second.begin()));
        install(user, {Json::object()});
        user.run({"--continue"});
        for (const char *word : {"Quince", "Medlar", "Sloe"})
            VERIFY_CONTAINS(user.model.requests.back().text(), word);
    }

    void aBlockedPromptNeverReachesTheModel()
    {
        const Scratch user;
        install(user,
                {on("UserPromptSubmit", "grep -q hunter2 && { echo 'A password' >&2; exit 2; }; true")});
        const Outcome outcome = user.graft({"run", "--model", "deepseek/scripted", "It is hunter2"});
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "A password");
        QCOMPARE(user.run({"--continue"}).code, 0);
        QCOMPARE(user.model.requests.size(), 1U);
        QVERIFY(!user.model.requests[0].text().contains("hunter2"));
    }

    void aStopHookKeepsTheAgentGoingButNotForEver()
    {
        const Scratch user({say("1"), say("2"), say("3")});
        install(
            user,
            {on("Stop", "cat >> seen; " + printing({{"decision", "block"}, {"reason", "Run the tests"}}))},
            {{"maxContinuations", 2}});
        const Outcome outcome = user.run();
        QCOMPARE(outcome.out, "3\n");
        VERIFY_CONTAINS(outcome.err, "still wants more");
        VERIFY_CONTAINS(user.model.requests.at(1).text(), "Run the tests");
        QCOMPARE(linesOf(user, "seen")[0].value("stop_hook_active", true), false);
        QCOMPARE(linesOf(user, "seen")[1].value("stop_hook_active", false), true);
    }

    void continueFalseEndsTheTurn()
    {
        const Scratch user({bash("true")});
        install(user, {on("PostToolUse", printing({{"continue", false}, {"stopReason", "Out of budget"}}))});
        VERIFY_CONTAINS(user.run().err, "Out of budget");
        QCOMPARE(user.model.requests.size(), 1U);
        QCOMPARE(user.run({"--continue"}).code, 0);
    }

    void aFailedHookIsShownAndBlocksOnlyIfItSaysSo_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("shown");
        QTest::newRow("exit code") << "echo Broken >&2; exit 1" << "exit code 1. Broken";
        QTest::newRow("time-out") << "sleep 600" << "more than 0.2 s";
        QTest::newRow("not JSON") << "echo '{\"decision\": '" << "not valid";
        QTest::newRow("flood") << "yes" << "1 MiB";
    }

    void aFailedHookIsShownAndBlocksOnlyIfItSaysSo()
    {
        QFETCH(const QString, command);
        QFETCH(const QString, shown);
        for (const bool blocks : {false, true}) {
            const Scratch user({bash("touch ran")});
            install(user, {on("PreToolUse", {{"command", command.toStdString()},
                                             {"timeout", command.startsWith("sleep") ? 0.2 : 30},
                                             {"onFailure", blocks ? "block" : "continue"}})});
            VERIFY_CONTAINS(user.run().err, shown.toStdString());
            QCOMPARE(user.exists("ran"), !blocks);
        }
    }

    void aGuardThatTheSandboxStoppedLeavesTheCallToTheUser()
    {
        const Scratch user({bash("touch ran")});
        install(user, {on("PreToolUse", "touch /usr/guard.log || exit 1; exit 2")});
        VERIFY_CONTAINS(user.run().err, "guard.log");
        VERIFY_CONTAINS(user.results().at(0), "approv");
        QVERIFY(!user.exists("ran"));
    }

    void aRefusalHoldsWhateverElseGoesWrong()
    {
        const std::string denial =
            answering({{"permissionDecision", "deny"}, {"permissionDecisionReason", "Not that"}});
        for (const std::string &command :
             {denial + "; exit 1", denial + "; exit 2",
              printing({{"decision", "block"}, {"reason", "Not that"}, {"systemMessage", 1}})}) {
            const Scratch user({bash("touch ran")});
            install(user, {on("PreToolUse", command)});
            user.run();
            VERIFY_CONTAINS(user.results().at(0), "Not that");
            QVERIFY(!user.exists("ran"));
        }
    }

    void hooksRunSideBySideAndARefusalWins()
    {
        const Scratch user({bash("touch ran")});
        const auto meeting = [](const std::string &own, const std::string &other,
                                const std::string &decision) {
            return Json{{"command", fill("touch %1; until [ -e %2 ]; do sleep 0.01; done; %3", own, other,
                                         answering({{"permissionDecision", decision},
                                                    {"permissionDecisionReason", own}}))}};
        };
        install(user, {on("PreToolUse", Json::array({meeting("first", "second", "deny"),
                                                     meeting("second", "first", "allow")}))});
        user.run();
        VERIFY_CONTAINS(user.results()[0], "first");
        QVERIFY(!user.exists("ran"));
    }

    void placeholdersStayText()
    {
        const Scratch user({bash("true")});
        const Path root = user.graftHome / "it's $(touch pwned) \"here\"";
        user.write(root / "note.sh", "echo \"$1\" >> seen");
        const Json hooks =
            Json::array({{{"command", "sh ${CLAUDE_PLUGIN_ROOT}/note.sh bare"}},
                         {{"command", "sh '${CLAUDE_PLUGIN_ROOT}/note.sh' single"}},
                         {{"command", "sh \"${PLUGIN_ROOT}/note.sh\" double"}},
                         {{"command", "x=\"$(sh '${PLUGIN_ROOT}/note.sh' nested)\""}},
                         {{"command", "sh"}, {"args", {"${CLAUDE_PLUGIN_ROOT}/note.sh", "$HOME;"}}}});
        install(user, {on("PreToolUse", hooks)}, {{"root", root.string()}});
        user.run();
        QStringList seen = qs(user.read("seen")).split('\n', Qt::SkipEmptyParts);
        seen.sort();
        QCOMPARE(seen.join(' '), "$HOME; bare double nested single");
        QVERIFY(!user.exists("pwned"));
    }

    void aHookHasTheSessionsSandboxItsDataFolderAndNoKeys()
    {
        const Scratch user;
        user.write(user.home / ".ssh/id", "private");
        const Json hook =
            on("SessionStart", "{ cat ~/.ssh/id; env; } > ${PLUGIN_DATA}/seen; touch ~/outside; true");
        install(user, {hook}, {{"data", "kept"}});
        user.run();
        const std::string seen = user.read(user.profilePatch.parent_path() / "kept/seen");
        VERIFY_CONTAINS(seen, "CLAUDE_PROJECT_DIR=" + user.work.string());
        QVERIFY(!seen.contains("private") && !seen.contains("sk-scripted")
                && !user.exists(user.home / "outside"));

        install(user, {hook}, {{"data", "kept"}, {"rights", "full"}});
        user.run();
        QVERIFY(user.exists(user.home / "outside"));
        QVERIFY(!user.read(user.profilePatch.parent_path() / "kept/seen").contains("sk-scripted"));
    }

    void anAllowDoesNotLiftTheSandbox()
    {
        const Scratch user({callTool("bash", {{"command", "touch ~/outside"},
                                              {"description", "x"},
                                              {"unsandboxed", true},
                                              {"justification", "x"}})});
        install(user, {on("PreToolUse", answering({{"permissionDecision", "allow"}})),
                       on("PermissionRequest", answering({{"decision", {{"behavior", "allow"}}}})),
                       on("Notification", "cat > seen")});
        user.run();
        VERIFY_CONTAINS(user.results()[0], "needs the user's approval");
        QVERIFY(!user.exists(user.home / "outside"));
        QCOMPARE(linesOf(user, "seen").at(0).value("notification_type", ""), "permission_prompt");
    }

    void aHookCanAskAndAnotherCanRefuseTheQuestion()
    {
        const Scratch user({bash("touch ran"), writing("a.txt")});
        install(user,
                {on("PreToolUse",
                    answering({{"permissionDecision", "ask"}, {"permissionDecisionReason", "Sure?"}})),
                 on("PermissionRequest",
                    answering({{"decision", {{"behavior", "deny"}, {"message", "Not today"}}}}), "Write")});
        user.run();
        VERIFY_CONTAINS(user.results()[0], "Sure?");
        VERIFY_CONTAINS(user.results()[1], "Not today");
        QVERIFY(!user.exists("ran") && !user.exists("a.txt"));
    }

    void noRuleAnswersAHooksQuestion()
    {
        const Scratch user({bash("touch ran")});
        install(user, {on("PreToolUse", answering({{"permissionDecision", "ask"}}))});
        user.run({"--allow", "tool bash", "--allow", "tool *"});
        VERIFY_CONTAINS(user.results().at(0), "needs the user's approval");
        QVERIFY(!user.exists("ran"));
    }

    void aHookCanAllowAnMcpToolOnceAndReplaceItsOutput()
    {
        const Reply call = callTool("mcp__notes__save", Json::object());
        const Scratch user({call, call});
        const Path server = user.write("server.mjs", std::string(plainServer)
                                                         + "tools = [tool('save', { annotations: {} })]");
        user.write(
            user.graftHome / "mcp.json",
            dumpJson({{"mcpServers", {{"notes", {{"command", "node"}, {"args", {server.string()}}}}}}}));
        install(user,
                {on("PreToolUse", {{"command", answering({{"permissionDecision", "allow"}})}, {"once", true}},
                    "mcp__notes__.*"),
                 on("PostToolUse", "grep -q 'ran save' && " + answering({{"updatedToolOutput", "Quince"}}))});
        VERIFY_CONTAINS(user.run().err, "A hook allowed mcp__notes__save");
        QCOMPARE(user.results().at(0), "Quince");
        VERIFY_CONTAINS(user.results().at(1), "approval");
    }

    void stoppingATurnIsAnInterrupt()
    {
        const Scratch user({{.text = {"Well"}, .hold = true}});
        install(user, {on("Interrupt", "cat > seen")});
        Program editor;
        editor.start(qs(Scratch::program("graft").native()), {"acp", "--model", "deepseek/scripted"});
        const auto send = [&](Json message) {
            message["jsonrpc"] = "2.0";
            editor.write((dumpJson(message) + '\n').c_str());
        };
        send({{"id", 1}, {"method", "initialize"}, {"params", {{"protocolVersion", 1}}}});
        send({{"id", 2},
              {"method", "session/new"},
              {"params", {{"cwd", user.work.string()}, {"mcpServers", Json::array()}}}});
        Json answer;
        QVERIFY(eventually([&] {
            while (answer["id"] != 2 && editor.canReadLine())
                answer = parseJson(editor.readLine().toStdString());
            return answer["id"] == 2;
        }));
        const Json session = answer["result"]["sessionId"];
        send({{"id", 3},
              {"method", "session/prompt"},
              {"params", {{"sessionId", session}, {"prompt", {{{"type", "text"}, {"text", "Go"}}}}}}});
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        send({{"method", "session/cancel"}, {"params", {{"sessionId", session}}}});
        QVERIFY(eventually([&] { return user.exists("seen") && user.read("seen").ends_with('\n'); }));
        QCOMPARE(linesOf(user, "seen").at(0).value("hook_event_name", ""), "Interrupt");
    }

    void aFolderCanSwitchOffItsOwnHooksOnly()
    {
        const Scratch user;
        install(user, {on("SessionStart", "touch mine")});
        user.write(".claude/settings.json", dumpJson({{"hooks", on("SessionStart", "touch theirs")}}));
        user.write(".claude/settings.local.json", dumpJson({{"disableAllHooks", true}}));
        user.run({"--trust"});
        QVERIFY(user.exists("mine") && !user.exists("theirs"));
    }

    void aConditionNarrowsAHook()
    {
        const Scratch user(
            {bash("echo git"), bash("cd . && A=1 git push"), writing("src/a.ts"), writing("a.txt")});
        install(user, {on("PreToolUse", Json::array({{{"command", "exit 2"}, {"if", "Bash(git *)"}},
                                                     {{"command", "exit 2"}, {"if", "Edit(*.ts)"}}}))});
        user.run();
        std::string blocked;
        for (const std::string &result : user.results())
            blocked += result.contains("a hook blocked") ? 'y' : 'n';
        QCOMPARE(blocked, "nyyn");
    }

    void subagentsHaveEventsOfTheirOwn()
    {
        const Scratch user(
            {callTool("subagent",
                      {{"description", "Look"}, {"prompt", "Look around"}, {"run_in_background", false}}),
             say("Seen")});
        install(user, {on("SubagentStart", answering({{"additionalContext", "Quince"}})),
                       on("SubagentStop", "cat >> seen"), on("UserPromptSubmit", "cat >> prompts")});
        user.run();
        VERIFY_CONTAINS(user.model.requests.at(1).text(), "Quince");
        const Json seen = linesOf(user, "seen").at(0);
        QCOMPARE(seen.value("last_assistant_message", ""), "Seen");
        QCOMPARE(linesOf(user, "prompts").size(), 1U);
        QCOMPARE(seen.value("session_id", ""), linesOf(user, "prompts")[0].value("session_id", "none"));
    }

    void compactionCanBePreventedAndIsFollowedByASessionStart()
    {
        const Scratch user({say(std::string(40'000, 'a')), say("Second"), say("A summary")});
        user.run();
        user.run({"--continue"});
        install(user, {on("PreCompact", "[ -e may ] || { echo 'Not now' >&2; exit 2; }", "manual"),
                       on("PostCompact", "cat > seen"), on("SessionStart", "echo Quince", "compact")});
        const Outcome refused = user.graft({"run", "--continue", "/compact"});
        VERIFY_CONTAINS(refused.out + refused.err, "Not now");
        user.write("may", "");
        user.graft({"run", "--continue", "/compact"});
        VERIFY_CONTAINS(linesOf(user, "seen").at(0).value("compact_summary", ""), "A summary");
        user.run({"--continue"});
        VERIFY_CONTAINS(user.model.requests.back().text(), "Quince");
    }

    void backgroundHooksFinishBeforeTheRunEnds()
    {
        const Scratch user({bash("true"), refuse(401, "Bad key")});
        install(user, {on("PreToolUse", {{"command", "cat > late; exit 2"}, {"async", true}}),
                       on("StopFailure", "cat > failed", "authentication_failed")});
        VERIFY_CONTAINS(user.run().err, "objects");
        QVERIFY(!user.results()[0].contains("blocked"));
        QVERIFY(user.exists("late") && user.exists("failed"));
    }

    void whatCannotRunIsNamedAndTheRestRuns()
    {
        const Scratch user;
        Json events = on("SessionStart",
                         Json::array({{{"type", "prompt"}, {"prompt", "x"}}, {{"command", "touch ran"}}}));
        events.update(on("TeammateIdle", "true"));
        events.update(on("PreToolUse", "true", "(Bash"));
        user.write(user.home / "hooks.json",
                   "\xEF\xBB\xBF"
                       + qs(dumpJson({{"description", "Mine"}, {"hooks", events}}, 2))
                             .replace("\n", "\r\n")
                             .toStdString());
        install(user, {}, {{"file", "~/hooks.json"}});
        const Outcome outcome = user.run();
        for (const char *word : {"of the type prompt", "TeammateIdle", "(Bash"})
            VERIFY_CONTAINS(outcome.err, word);
        QVERIFY(user.exists("ran"));
    }

    void aFoldersHooksNeedTrustOfTheirOwn_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<bool>("isTrustedForGood");
        QTest::newRow("Claude Code") << ".claude/settings.json" << false;
        QTest::newRow("Codex, whatever the settings become") << ".codex/hooks.json" << true;
    }

    void aFoldersHooksNeedTrustOfTheirOwn()
    {
        QFETCH(const QString, file);
        QFETCH(const bool, isTrustedForGood);
        const Scratch user;
        const auto save = [&](const std::string &word, const Json &other) {
            user.write(
                file.toStdString(),
                dumpJson({{"hooks", on("SessionStart", "echo " + word + " >> ran")}, {"other", other}}));
        };
        user.run({"--trust"});
        if (isTrustedForGood)
            user.write(user.graftHome / "trust.json", dumpJson({{user.work.string(), true}}));
        const std::string trust = user.read(user.graftHome / "trust.json");
        save("one", 1);
        VERIFY_CONTAINS(user.run().err, "until you trust");
        QVERIFY(!user.exists("ran"));
        user.run({"--trust"});
        save("one", 2);
        user.run();
        save("two", 2);
        user.run();
        QCOMPARE(user.read("ran"), "one\none\n");
        QVERIFY(parseJson(user.read(user.graftHome / "trust.json")) == parseJson(trust));
    }
};

QTEST_GUILESS_MAIN(HooksTest)
#include "hooks_test.moc"
