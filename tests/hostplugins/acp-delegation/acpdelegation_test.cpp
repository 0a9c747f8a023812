#include "../subagents/family.h"
#include "api/acpagents.h"
#include "api/archive.h"
#include "api/plan.h"
#include "worker.h"

#include <QUrl>

using namespace graft;
using namespace graft::test;

namespace {

const Json waiting{{"mode", "wait"}};

class Team : public Family
{
public:
    using Family::Family;

    /// Unlike Project's, this allows for a turn that starts well after its message is saved.
    void turn(const std::string &text, std::vector<Reply> replies = {})
    {
        const size_t before = events<api::TurnEnd>(id).size();
        prompt(text, std::move(replies));
        awaited<api::TurnEnd>(before + 1);
        finish();
    }

    /// Runs a turn with this one call, and gives its result.
    std::string use(Reply reply)
    {
        turn("Go", {std::move(reply)});
        return results().back();
    }
    Json ask(Reply reply)
    {
        const std::string result = use(std::move(reply));
        if (!Json::accept(result))
            throw Error("the call failed: %1", result);
        return parseJson(result);
    }
    Json resultOf(const Json &task)
    {
        return ask(callTool("acp_result", {{"task_id", task.at("taskId")}, {"wait_ms", 20000}}));
    }
    void send(const Json &task, const std::string &message)
    {
        use(callTool("send_message", {{"subagent_id", task.at("subagentId")}, {"message", message}}));
    }

    /// Waits until the root has heard this, and is idle again.
    [[nodiscard]] bool hears(const QString &text)
    {
        if (!eventually([&] { return timesTold(text) > 0; }))
            return false;
        finish();
        return true;
    }

    /// Runs a turn of the root on the Worker, and gives its answer.
    std::string onWorker(const std::string &text)
    {
        const size_t before = events<api::TurnEnd>(id).size();
        call<api::Prompt>({id,
                           cwd.string(),
                           {api::SessionSetting::of(api::ModelSelection{"acp:worker", "small"})},
                           api::userMessage(text)});
        awaited<api::TurnEnd>(before + 1);
        return api::textOf(awaited<api::AssistantMessage>().message.content);
    }

    Json bridge() const { return parseJson(read(worker.home / "bridge.json")); }
    /// The status of a request with this header; 0 if nothing listens there.
    static int knock(const Json &bridge, const std::string &authorization)
    {
        QTcpSocket socket;
        socket.connectToHost("127.0.0.1", quint16(QUrl(qs(bridge.at("url").get<std::string>())).port()));
        socket.write(
            fill("GET /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: %1\r\n\r\n", authorization).c_str());
        if (!eventually(
                [&] { return socket.canReadLine() || socket.state() == QAbstractSocket::UnconnectedState; }))
            throw Error("the bridge is silent");
        return socket.readLine().mid(9, 3).toInt();
    }

    Worker worker{*this};
};

} // namespace

class AcpDelegationTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theToolsAreOfferedOnlyWhileAnAgentIsEnabled()
    {
        Team t;
        const auto offered = [&] {
            t.turn("Go");
            return std::ranges::count_if(t.model.requests.back().toolNames(),
                                         [](const std::string &name) { return name.starts_with("acp_"); });
        };
        QCOMPARE(offered(), 4);
        t.worker.setEnabled(false);
        QCOMPARE(offered(), 0);
        t.worker.setEnabled(true);
        QCOMPARE(offered(), 4);
        QCOMPARE(t.worker.count("started"), 0);
        t.write(t.graftHome / "acp-agents.json", R"({"agents": {"worker": {"args": 7}}})");
        QCOMPARE(offered(), 0);
    }

    void theListHasEachModelWithItsEffortsAndOptions()
    {
        Team t;
        const Json model =
            t.ask(callTool("acp_agents", Json::object())).at("agents").at(0).at("models").at(0);
        QCOMPARE(
            dumpJson(model),
            R"({"id":"small","name":"Model small","options":[{"id":"fast","name":"Fast","values":[true,false]}],"reasoning_efforts":["low","high"]})");
    }

    void aTaskRunsOnTheValidatedConnectionAndWakesItsParentOnce()
    {
        Team t;
        const Json task = t.ask(delegating("> wait a\n> settings",
                                           {{"model", "large"},
                                            {"reasoning_effort", "high"},
                                            {"options", Json::array({{{"id", "fast"}, {"value", true}}})}}));
        QVERIFY(task.at("status") == "running" && task.contains("next"));
        QVERIFY(t.worker.isAt("> wait a"));
        t.turn("The parent chooses its own model again");
        t.worker.open("a");
        QVERIFY(t.hears("large high true"));
        QCOMPARE(t.timesTold("large high true"), 1);
        QCOMPARE(t.worker.count("started"), 1);
        QVERIFY(!t.worker.isRunning());
        QCOMPARE(Team::knock(t.bridge(), "Bearer none"), 0);
        QCOMPARE(t.named("job").delegate.value().model, "Model large");
        QCOMPARE(t.events<api::ModelSelection>(t.id).back().provider, "deepseek");
    }

    void aRunWaitsForItsTaskAndLeavesNoProcess()
    {
        const Scratch user({delegating("> say quinces"), say("Waiting"), say("Heard")});
        const Worker worker(user);
        VERIFY_CONTAINS(user.run().out, "Heard");
        VERIFY_CONTAINS(user.model.requests.back().text(), "<subagent-report>\\nquinces");
        QVERIFY(!worker.isRunning());
    }

    void tasksBeyondTheBoundWaitInLineAndAllRun()
    {
        Team t("- { id: subagents, config: { maxConcurrent: 1 } }");
        t.turn("Go", std::vector(10, delegating("> wait a")));
        QCOMPARE(t.worker.count("started"), 10);
        QVERIFY(t.worker.isAt("> wait a"));
        QCOMPARE(t.worker.count("> wait a"), 1);
        t.worker.open("a");
        QVERIFY(t.reaches(join(std::vector<std::string>(10, "job finished"), ", ")));
        QCOMPARE(t.worker.count("started"), 11);
    }

    void aRejectionLeavesNoTaskAndNamesItsCause()
    {
        Team t;
        VERIFY_CONTAINS(t.use(delegating("> say x", {{"agent", "nobody"}})), "nobody");
        VERIFY_CONTAINS(t.use(delegating("> say x", {{"model", "huge"}})), "large");
        VERIFY_CONTAINS(t.use(delegating("> say x", {{"reasoning_effort", "max"}})), "high");
        VERIFY_CONTAINS(
            t.use(delegating("> say x", {{"options", Json::array({{{"id", "slow"}, {"value", true}}})}})),
            "slow");
        VERIFY_CONTAINS(t.use(delegating("> say x", {{"runtime_mode", "danger-full-access"}})),
                        "can only narrow");
        VERIFY_CONTAINS(t.use(delegating(" ")), "needs a description and a prompt");
        t.write(t.worker.home / "signed-out", "");
        const qsizetype starts = t.worker.count("started");
        VERIFY_CONTAINS(t.use(delegating("> say x")), "the proxy said 407");
        QCOMPARE(t.worker.count("started"), starts + 1);
        QCOMPARE(t.worker.count("> say x"), 0);
        QVERIFY(t.events<api::SubagentChanged>(t.id).empty());
        QVERIFY(eventually([&] { return !t.worker.isRunning(); }));
    }

    void aRetryFindsItsTaskAlsoAfterARestartAndOtherArgumentsAreRefused()
    {
        Team t;
        const Reply request = delegating("> say once", {{"client_request_id", "r"}, {"mode", "wait"}});
        t.turn("Go", {calling({request.calls[0], request.calls[0]})});
        const Json task = parseJson(t.results().at(0));
        QVERIFY(parseJson(t.results().at(1)).at("taskId") == task.at("taskId"));
        QVERIFY(t.reaches("job finished"));
        t.startHost();
        const Json again = t.ask(request);
        QVERIFY(again.at("taskId") == task.at("taskId") && again.at("output") == "once");
        VERIFY_CONTAINS(t.use(delegating("> say twice", {{"client_request_id", "r"}})), "other arguments");
        QCOMPARE(t.worker.count("started"), 1);
    }

    void aWaitTakesTheResultAndOneThatTimesOutLeavesItsDelivery()
    {
        Team t;
        const Json task = t.ask(delegating("> wait a", {{"mode", "wait"}, {"timeout_ms", 50}}));
        QVERIFY(task.at("status") == "running" && t.worker.isAt("> wait a"));
        t.worker.open("a");
        QVERIFY(t.hears("waited for a"));
        const Json failed = t.ask(delegating("> fail no quota", waiting));
        QVERIFY(failed.at("status") == "failed");
        VERIFY_CONTAINS(dumpJson(failed.at("error")), "no quota");
        t.turn("Go on");
        QCOMPARE(t.timesTold("That was the task"), 1);
    }

    void aFollowUpIsAFreshTaskAndEarlierResultsStay()
    {
        Team t;
        const Json first = t.ask(delegating("> wait a"));
        t.send(first, "> say second");
        QVERIFY(t.reaches("job running"));
        t.worker.open("a");
        QVERIFY(t.reaches("job finished, job finished") && t.hears("<subagent-report>\\nsecond"));
        const auto tasks = t.children(t.id);
        QVERIFY(tasks[0].id == tasks[1].id && tasks[0].callId != tasks[1].callId);
        QVERIFY(t.resultOf(first).at("output") == "waited for a");
        QVERIFY(t.ask(callTool("acp_result", {{"agent_id", first.at("subagentId")}})).at("output")
                == "second");
        VERIFY_CONTAINS(t.use(callTool("acp_result", {{"task_id", "nothing"}})), "You have no sub-agent");
    }

    void anInterruptionKeepsQueuedInputAndACancelDropsItWithoutAWake()
    {
        Team t;
        const Json task = t.ask(delegating("> wait a"));
        QVERIFY(t.worker.isAt("> wait a"));
        t.send(task, "> say kept");
        t.use(callTool("interrupt_agent", {{"agent_id", task.at("subagentId")}}));
        QVERIFY(t.resultOf(task).at("queuedMessages") == 1);
        t.send(task, "> wait b");
        QVERIFY(t.worker.isAt("> wait b"));
        QCOMPARE(t.worker.count("> say kept"), 1);

        t.send(task, "> say dropped");
        const Json cancelled = t.ask(callTool("acp_cancel", {{"task_id", t.children(t.id).at(1).taskId()}}));
        QVERIFY(cancelled.at("status") == "cancelled" && !cancelled.contains("queuedMessages"));
        QVERIFY(!t.worker.isRunning());
        t.send(task, "> say last");
        QVERIFY(t.hears("<subagent-report>\\nlast"));
        QCOMPARE(t.timesTold("was stopped before"), 1);
        QCOMPARE(t.worker.count("> say dropped"), 0);
    }

    void aCancelAlsoDropsAMessageThatHasBegunNoTurn()
    {
        Team t;
        const Json task = t.ask(delegating("> say first", waiting));
        const auto cancel = [&] { t.ask(callTool("acp_cancel", {{"task_id", task.at("subagentId")}})); };
        t.worker.setEnabled(true, false);
        t.send(task, "> say unanswered");
        QCOMPARE(api::questionOf(t.awaited<api::ApprovalAsked>(1)),
                 "Let an agent do this task without the sandbox?");
        cancel();

        t.send(task, "> say refused");
        const auto asked = t.awaited<api::ApprovalAsked>(2);
        QCOMPARE(asked.subject, "> say refused");
        t.call<api::AnswerApproval>({asked.id, {api::ApprovalOutcome::Rejected}});
        QVERIFY(t.hears("(job) failed"));
        cancel();

        t.worker.setEnabled(true);
        t.send(task, "> say last");
        QVERIFY(t.hears("<subagent-report>\\nlast"));
        QCOMPARE(t.worker.count("> say unanswered") + t.worker.count("> say refused"), 0);
    }

    void aRefusalIsNoErrorOfTheTurnYetFailsATask()
    {
        Team t;
        const Json task = t.ask(delegating("> refuse", waiting));
        QVERIFY(task.at("status") == "failed" && task.at("error") == "Worker refused to go on.");
        t.onWorker("> refuse");
        QCOMPARE(t.events<api::TurnEnd>(t.id).back().reason.kind, api::TurnEndKind::Blocked);
    }

    void aWorktreePlanModeAndANarrowerModeKeepTheFolderAsItIs()
    {
        Team t({}, "git init -q; git commit -q --allow-empty -m First");
        const auto written = [&](const char *key, const char *value) {
            return t.ask(delegating("> write a", {{"mode", "wait"}, {key, value}}));
        };
        const Json apart = written("isolation", "worktree");
        QVERIFY(t.exists(apart.at("worktree").get<std::string>() + "/a"));
        QVERIFY(written("interaction_mode", "plan").at("output") == "not written");
        t.configure(t.id, api::ApprovalPolicyChoice{api::ApprovalPolicy::Never});
        t.permission = api::PermissionPreset::DangerFullAccess;
        QVERIFY(written("runtime_mode", "read-only").at("output") == "not written");
        QVERIFY(!t.exists("a"));
        QVERIFY(written("runtime_mode", "inherit").at("output") == "written" && t.exists("a"));
    }

    void aPendingApprovalShowsInTheStatusAndIsAnsweredAtTheRoot()
    {
        Team t;
        const Json task = t.ask(delegating("> ask launch rockets"));
        const auto asked = t.awaited<api::ApprovalAsked>();
        QVERIFY(t.reaches("job waiting"));
        const Json status = t.ask(callTool("acp_result", {{"task_id", task.at("taskId")}}));
        VERIFY_CONTAINS(dumpJson(status.at("pending")), "launch rockets");
        t.call<api::AnswerApproval>({asked.id, {api::ApprovalOutcome::AllowedOnce}});
        QVERIFY(t.hears("allow_once"));
    }

    void eachTaskForAnAgentOutsideTheSandboxNeedsApproval()
    {
        Team t;
        t.worker.setEnabled(true, false);
        const auto answer = [&](size_t count, api::ApprovalOutcome outcome) {
            const auto asked = t.awaited<api::ApprovalAsked>(count);
            t.call<api::AnswerApproval>({asked.id, {outcome}});
            return asked.subject;
        };
        VERIFY_CONTAINS(t.use(delegating("> say x", {{"runtime_mode", "workspace-write"}})),
                        "cannot be held");
        t.prompt("Go", {delegating("> say refused")});
        QCOMPARE(answer(1, api::ApprovalOutcome::Rejected), "> say refused");
        t.finish();
        QCOMPARE(t.worker.count("started"), 0);
        VERIFY_CONTAINS(t.use(callTool("acp_agents", Json::object())), "Model large");

        t.prompt("Go", {delegating("> say first", waiting)});
        answer(2, api::ApprovalOutcome::AllowedOnce);
        t.finish();
        t.send(parseJson(t.results().back()), "> say second");
        QCOMPARE(answer(3, api::ApprovalOutcome::Rejected), "> say second");
        QVERIFY(t.reaches("job finished, job failed") && t.hears("(job) failed"));
        QCOMPARE(t.worker.count("> say second"), 0);

        t.configure(t.id, api::PlanModeChoice{true});
        VERIFY_CONTAINS(t.use(delegating("> say planning")), "lan mode");
        QCOMPARE(t.events<api::ApprovalAsked>(t.id).size(), 3);
    }

    void workThatTheHostsDeathCutOffIsReportedOnceAndNotRunAgain()
    {
        Team t;
        const Json task = t.ask(delegating("> wait a"));
        QVERIFY(t.worker.isAt("> wait a"));
        t.startHost();
        QVERIFY(eventually([&] { return !t.worker.isRunning(); }));
        QVERIFY(t.reaches("job interrupted"));
        VERIFY_CONTAINS(dumpJson(t.resultOf(task)), R"("status":"interrupted")");
        t.startHost();
        t.turn("Go on");
        QCOMPARE(t.timesTold("was interrupted before"), 1);
        QCOMPARE(t.worker.count("started"), 1);
        t.send(task, "> say resumed");
        QVERIFY(t.hears("<subagent-report>\\nresumed"));
        QCOMPARE(t.worker.count("> wait a"), 1);
        QCOMPARE(t.worker.count("earlier > wait a"), 1);
    }

    void anAgentThatStopsByItselfWakesItsParent()
    {
        Team t;
        t.ask(delegating("> wait a\n> quit"));
        t.worker.open("a");
        QVERIFY(t.hears("was stopped before"));
    }

    void anExternalAgentDelegatesAsItsOwnSessionWithinTheBounds()
    {
        Team t("- { id: subagents, config: { maxDepth: 1 } }");
        QCOMPARE(t.onWorker("> tools"),
                 "acp_agents acp_cancel acp_delegate acp_result interrupt_agent list_agents send_message");
        const auto step = [](const std::string &prompt) {
            return "> call acp_delegate " + dumpJson(delegating(prompt, waiting).calls[0].arguments);
        };
        VERIFY_CONTAINS(t.onWorker(step(step("> say deep"))), "only 1 deep");
        QVERIFY(t.reaches("job finished"));
        QCOMPARE(t.worker.count("> say deep"), 0);
        QCOMPARE(t.awaited<api::NestedCall>().parentCallId, t.awaited<api::ToolCall>().callId);
    }

    void anAgentThatTakesOnlyStdioServersGetsTheSameTools()
    {
        Team t;
        t.write(t.worker.home / "stdio-only", "");
        VERIFY_CONTAINS(t.onWorker("> tools"), "acp_agents acp_cancel acp_delegate");
        QVERIFY(t.bridge().contains("command"));
        VERIFY_CONTAINS(t.onWorker("> modern list_agents"), "no sub-agents");
        QCOMPARE(t.onWorker("> tokenless list_agents"), "error -32603");
        VERIFY_CONTAINS(t.onWorker("> call acp_delegate "
                                   + dumpJson(delegating("> say pears", waiting).calls[0].arguments)),
                        R"("output":"pears")");
    }

    void manyImagesCostAnAgentNoneOfTheText()
    {
        Team t;
        t.turn("> say earliest");
        api::Message pictures = api::userMessage("Look");
        pictures.content.resize(14, api::ImageBlock{"image/png", std::string(1 << 20, 'A')});
        t.call<api::Prompt>({t.id, t.cwd.string(), {}, pictures});
        t.awaited<api::TurnEnd>(2);
        t.onWorker("> say now");
        QCOMPARE(t.worker.count("earlier > say earliest"), 1);
    }

    void aBridgeEndsWithItsConversation()
    {
        Team t;
        t.onWorker("> say hello");
        const Json bridge = t.bridge();
        const auto authorization = bridge.at("headers").at(0).at("value").get<std::string>();
        t.turn("Back to Graft");
        QCOMPARE(Team::knock(bridge, authorization), 405);
        t.call<api::RemoveSession>({t.id});
        QCOMPARE(Team::knock(bridge, authorization), 0);
        QVERIFY(eventually([&] { return !t.worker.isRunning(); }));
    }

    void aBridgeNeedsItsTokenWhichIsNeverLoggedAndIsUselessAfterASwitch()
    {
        Team t;
        t.onWorker("> later a");
        const Json bridge = t.bridge();
        const auto authorization = bridge.at("headers").at(0).at("value").get<std::string>();
        QCOMPARE(Team::knock(bridge, "Bearer another"), 401);
        QCOMPARE(Team::knock(bridge, authorization), 405);
        t.prompt("Back to Graft", {holding()});
        QVERIFY(eventually([&] { return t.model.isHolding(); }));
        t.worker.open("a");
        QVERIFY(t.worker.isAt("The conversation has moved to another agent."));
        t.model.release();
        t.finish();
        VERIFY_CONTAINS(t.onWorker("> call list_agents {}"), "no sub-agents");
        t.use(delegating("> say child", waiting));
        QCOMPARE(Team::knock(bridge, t.bridge().at("headers").at(0).at("value").get<std::string>()), 401);
        QCOMPARE(t.asUser(fill("grep -rlF %1 %2 || true", authorization.substr(7), t.graftHome)), "");
        t.worker.setEnabled(false);
        QVERIFY(eventually([&] { return Team::knock(bridge, authorization) == 0; }));
    }
};

QTEST_GUILESS_MAIN(AcpDelegationTest)
#include "acpdelegation_test.moc"
