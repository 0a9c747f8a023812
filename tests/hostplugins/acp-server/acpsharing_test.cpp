#include "acp-packages/externalagent.h"
#include "fixtures.h"
#include "host/agents.h"

#include <QThread>

using namespace graft;
using namespace graft::test;

// How `graft acp` works together with limits, long sessions, MCP servers and external agents.
class AcpSharingTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theLimitOfStepsIsAStopReasonAndOtherFailuresAreNot()
    {
        const Scratch user({bash("true"), refuse(400, "Bad request"), bash("true")});
        user.write(user.graftHome / "settings.json", R"({"turnLimit": {"maxSteps": 1}})");
        {
            TestEditor editor(user);
            editor.open();
            QCOMPARE(editor.prompt(), "max_turn_requests");
            VERIFY_CONTAINS(editor.textOf("agent_thought_chunk"), "limit of 1 steps");
            VERIFY_CONTAINS(editor.refusal("session/prompt", editor.saying("Go")), "-32603");
        }
        TestEditor editor(user, 2);
        editor.open();
        editor.prompt();
        editor.waitFor([&] { return statesOf(editor) == "running max_turn_requests"; });
    }

    void aReplayWaitsForAnEditorThatDoesNotRead()
    {
        const Scratch user;
        const std::string id = api::newId();
        constexpr size_t replies = 40;
        {
            const Tree tree(Side::Host);
            const AgentPtr agent = wait(tree.service<Agents>().open(id, user.work.string(), {}));
            for (size_t index = 0; index < replies; ++index)
                agent->session().append(
                    api::AssistantMessage{1, 1, api::pluginMessage("test", std::string(100'000, 'x'))});
            wait(agent->session().flush(Durability::Crash, {}));
        }
        Program process;
        process.start(qs(Scratch::program("graft").native()), {"acp"});
        LineClient editor(user, process);
        editor.greet(1);
        editor.session = id;
        const int loading = editor.begin("session/load", editor.about(editor.place()));
        editor.waitFor([&] { return !editor.updates("agent_message_chunk").empty(); });
        QThread::sleep(1);
        // The answer comes after all that was queued meanwhile.
        editor.refusal("_other/method", Json::object());
        QCOMPARE_LT(editor.updates("agent_message_chunk").size(), replies);
        editor.resultOf(loading);
        QCOMPARE(editor.textOf().size(), replies * 100'000);
    }

    void aSessionThatIsNamedBeforeItsFirstPromptKeepsItsOptions()
    {
        const Scratch user;
        TestEditor editor(user);
        editor.open();
        const std::string chosen = chosenIn(editor.set("permission", "read-only"));
        editor.call("session/set_title", editor.about({{"title", "Named"}}));
        QCOMPARE(chosenIn(editor.call("session/load", editor.about(editor.place()))), chosen);
        QCOMPARE(editor.prompt(), "end_turn");
    }

    void anMcpServerThatFailsIsReportedOnce()
    {
        const Scratch user({say("One."), say("Two.")});
        TestEditor editor(user);
        editor.open({{{"name", "gone"}, {"command", (user.work / "missing").string()}}});
        editor.prompt();
        editor.prompt();
        QCOMPARE(editor.updates("agent_thought_chunk").size(), 1);
        VERIFY_CONTAINS(editor.textOf("agent_thought_chunk"), "gone is not available: cannot start");
    }

    void anExternalAgentIsAModelWithItsEffortsFormsAndUsage()
    {
        const Scratch user({say("Graft's own.")});
        const ExternalAgent bot(user);
        VERIFY_CONTAINS(user.graft({"acp", "--model", "acp:other/default"}).err, "There is no agent");
        TestEditor editor(user, 1, withForms, {"--model", "acp:bot/default"});
        VERIFY_CONTAINS(chosenIn(editor.open()), "model=acp:bot/default");
        QCOMPARE(editor.prompt("work"), "end_turn");
        QCOMPARE(editor.updates("usage_update").back()["used"], 5000);
        QCOMPARE(editor.updates("usage_update").back()["size"], 20'000);

        const int turn = editor.beginPrompt("form");
        QCOMPARE(editor.asked("elicitation/create")["message"], "Bot: Where to?");
        editor.answer({{"action", "accept"}, {"content", {{"city", "Oslo"}}}});
        editor.endOf(turn);
        VERIFY_CONTAINS(editor.textOf(), "accept Oslo");

        editor.hear("acp:bot/large");
        editor.set("model", "acp:bot/large");
        editor.prompt("hello");
        editor.hear("thought_level");
        editor.set("effort", "high");
        editor.prompt("settings");
        VERIFY_CONTAINS(editor.textOf(), "model=large effort=high");

        editor.call("session/close", editor.about());
        QVERIFY(eventually([&] { return !bot.isRunning(); }));
        QCOMPARE(user.run({"--session", editor.session}).out, "Graft's own.\n");
    }
};

QTEST_GUILESS_MAIN(AcpSharingTest)
#include "acpsharing_test.moc"
