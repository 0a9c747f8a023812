#include "../context/talker.h"
#include "api/archive.h"
#include "api/context.h"
#include "api/schedules.h"
#include "host/goals.h"
#include "host/subagents.h"
#include "kernel/jsonfile.h"

#include <QDateTime>

using namespace graft;
using namespace graft::test;
using enum api::GoalPhase;

namespace {

constexpr int64_t hourMs = 3'600'000;

Reply complete()
{
    return callTool("update_goal", {{"action", "complete"}});
}

Reply held()
{
    return {.text = {"Wait"}, .hold = true};
}

bool offersGoalTools(const Request &request)
{
    return std::ranges::count(request.toolNames(), "update_goal") > 0;
}

api::GoalPhase phaseIn(const Host &host)
{
    return goalOf(host.agent->session()).value_or(api::Goal()).phase;
}

std::string outcomeOf(Host &host, const std::string &line)
{
    return host.call<api::RunCommand>({host.agent->id(), {}, line}).text;
}

int64_t now()
{
    return QDateTime::currentMSecsSinceEpoch();
}

/// As another host would.
void plant(const Scratch &user, const api::Schedule &schedule)
{
    wait(JsonFile(user.graftHome / "schedules.json")
             .update([&](Json &all) { all[schedule.id] = toJson(schedule); }, {}));
}

Json planted(const Scratch &user)
{
    return JsonFile(user.graftHome / "schedules.json").value();
}

ptrdiff_t timesSent(const Scratch &user, const std::string &prompt)
{
    return std::ranges::count_if(user.model.requests, [&](const Request &request) {
        return dumpJson(request.history().back()).contains(prompt);
    });
}

std::string onlySessionOf(const Scratch &user)
{
    const std::string out = user.run({"--json"}).out;
    return parseJson(out.substr(0, out.find('\n'))).value("sessionId", "");
}

} // namespace

class GoalsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aGoalGoesOnUntilTheModelCompletesItAndOnlyThenHasItsTools()
    {
        const User user({say("Some"), say("More"), complete(), say("All green")});
        const Outcome outcome = user.begin("/goal The quinces are counted");
        QCOMPARE(outcome.code, 0);
        QCOMPARE(outcome.out, "All green\n");
        QCOMPARE(user.model.requests.size(), 4);
        QVERIFY(std::ranges::all_of(user.model.requests, offersGoalTools));
        VERIFY_CONTAINS(user.last(), "round 3 of at most 20");
        VERIFY_CONTAINS(user.goOn("/goal").out, "Completed in round 3 of 20: The quinces");
        VERIFY_CONTAINS(user.goOn("/goal resume").err, "The goal is complete");
        user.goOn("Thanks");
        QVERIFY(user.model.requests.size() == 5 && !offersGoalTools(user.model.requests.back()));
    }

    void aBlockedGoalFailsTheRunWithItsReasonInAnyPreset()
    {
        const User user(
            {callTool("update_goal", {{"action", "blocked"}}),
             callTool("update_goal", {{"action", "blocked"}, {"blocked_reason", "I need the key."}})});
        const Outcome outcome =
            user.graft({"run", "--model", "deepseek/scripted", "--preset", "minimal", "/goal Ship"});
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "The goal is not met. I need the key.");
        QCOMPARE(user.model.requests.size(), 3);
    }

    void theModelCannotRaiseTheBudgetAndTheUserCan()
    {
        const User user(
            {callTool("update_goal", {{"action", "edit"}, {"max_goal_rounds", 9}}), say("/goal resume")});
        VERIFY_CONTAINS(user.begin("/goal --rounds 2 Ship").err, "all of its rounds");
        QCOMPARE(user.model.requests.size(), 3);
        QCOMPARE(user.goOn("/goal resume --rounds=3").code, 1);
        QCOMPARE(user.model.requests.size(), 4);
        user.goOn("/goal resume");
        QCOMPARE(user.model.requests.size(), 7);
    }

    void aBudgetEndsATurnInItsMiddle_data()
    {
        QTest::addColumn<QString>("option");
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("reason");
        QTest::newRow("tokens") << "--tokens 1" << "true" << "budget of 1 tokens";
        QTest::newRow("cost") << "--cost 0.5" << "true" << "budget of 0.5 US dollars";
        QTest::newRow("time") << "--time 1s" << "sleep 1.1" << "out of time";
    }
    void aBudgetEndsATurnInItsMiddle()
    {
        QFETCH(QString, option);
        QFETCH(QString, command);
        QFETCH(QString, reason);
        Host host({bash(command.toStdString())});
        host.tree.root.on<ToolsResult>([&](const ToolCallPtr &, const ToolResult &) {
            host.agent->session().append(api::CompactionEnd{.usage = {{.cost = 0.6}}});
        });
        VERIFY_CONTAINS(api::describe(host.ask(fill("/goal %1 Ship", option))), reason.toStdString());
        QVERIFY(phaseIn(host) == Exhausted && host.model.requests.size() <= 1);
    }

    void badOptionsAreNamedAndStartNothing()
    {
        Host host;
        for (const auto &[line, problem] :
             std::map<std::string, std::string>{{"--rounds 0 Ship", "from 1 to 10000"},
                                                {"--rounds 1.5 Ship", "not \"1.5\""},
                                                {"--cost nan Ship", "--cost needs"},
                                                {"--time soon Ship", "not a length of time"},
                                                {"--round 2 Ship", "no option --round"},
                                                {"--rounds 2", "Say what"},
                                                {std::string(20'000, 'x'), "at most 16 KiB"},
                                                {"resume", "There is no goal"}})
            VERIFY_CONTAINS(outcomeOf(host, "/goal " + line), problem);
        QVERIFY(host.model.requests.empty() && !goalOf(host.agent->session()));
    }

    void stopOrAFailurePausesAGoalUntilItIsResumed()
    {
        Host host({say("Some"), held(), say("An answer"), refuse(400, "No"), complete()});
        host.send("/goal pause the music when a call comes");
        QVERIFY(eventually([&] { return host.model.isHolding(); }));
        host.call<api::CancelTurn>({host.agent->id()});
        wait(host.agent->whenIdle({}));
        QCOMPARE(phaseIn(host), Paused);
        host.ask("A question");
        QVERIFY(host.model.requests.size() == 3 && !offersGoalTools(host.model.requests.back()));
        host.ask("/goal resume");
        QVERIFY(phaseIn(host) == Paused && host.model.requests.size() == 4);
        host.ask("/goal resume");
        QCOMPARE(phaseIn(host), Complete);
        VERIFY_CONTAINS(host.last(), "round 4 of");
        host.ask("/goal clear");
        QVERIFY(!goalOf(host.agent->session()));
    }

    void aGoalWaitsForItsSubagentsAndCountsWhatTheyUse()
    {
        Host host({held(), bash("until [ -e go ]; do sleep 0.02; done"), say("Counted"), complete()});
        host.send("/goal Ship");
        QVERIFY(eventually([&] { return host.model.isHolding(); }));
        auto &subagents = host.tree.service<Subagents>();
        wait(subagents.start(host.agent, {"Count", "Count the quinces"}, {}));
        QVERIFY(eventually([&] { return host.model.requests.size() == 2; }));
        QVERIFY(!offersGoalTools(host.model.requests.back()));
        host.model.release();
        wait(host.agent->whenIdle({}));
        QVERIFY(phaseIn(host) == Active && host.model.requests.size() == 2);
        host.write("go", "");
        wait(subagents.whenSettled(host.agent, {}));
        QCOMPARE(phaseIn(host), Complete);
        const auto spent = host.agent->session().latest<api::GoalProgress>().value_or(api::GoalProgress());
        const api::TokenUsage each = *host.agent->session().latest<api::AssistantMessage>()->usage;
        QCOMPARE(spent.rounds, 1);
        QCOMPARE(spent.tokens, 4 * (each.inputTokens + each.cacheReadTokens + each.outputTokens));
    }

    void aGoalDoesNotWaitForEverForASubagentThatIsStopped_data()
    {
        QTest::addColumn<QString>("stopped");
        for (const char *stopped : {"the sub-agent", "the tree", "the service"})
            QTest::newRow(stopped) << stopped;
    }
    void aGoalDoesNotWaitForEverForASubagentThatIsStopped()
    {
        QFETCH(QString, stopped);
        Host host({held(), bash("sleep 600"), complete()});
        host.send("/goal Ship");
        QVERIFY(eventually([&] { return host.model.isHolding(); }));
        auto &subagents = host.tree.service<Subagents>();
        const api::SubagentInfo child = wait(subagents.start(host.agent, {"Count", "Count the quinces"}, {}));
        QVERIFY(eventually([&] { return host.model.requests.size() == 2; }));
        host.model.release();
        wait(host.agent->whenIdle({}));
        if (stopped == "the sub-agent")
            wait(subagents.interrupt(host.agent, child.id, {}));
        else if (stopped == "the tree")
            host.agent->cancel();
        else
            host.tree.loader.fiberOf("subagents")->restart();
        const bool goesOn = stopped == "the sub-agent";
        QVERIFY(eventually([&] { return phaseIn(host) == (goesOn ? Complete : Paused); }));
        wait(host.tree.kernel.settled());
        wait(whenTreeSettled(host.tree.root, host.agent, {}));
        QCOMPARE(host.model.requests.size(), goesOn ? 4 : 2);
        QCOMPARE(host.model.requests.back().text().contains("was stopped"), goesOn);
    }

    void aGoalIsPausedAfterItsHostDied()
    {
        const User user({say("Some"), held()});
        const auto program = user.start({"run", "--model", "deepseek/scripted", "/goal Ship"});
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        program->kill();
        program->finish();
        QCOMPARE(user.goOn("A question").code, 0);
        QCOMPARE(user.model.requests.size(), 3);
        VERIFY_CONTAINS(user.goOn("/goal").out, "Halted in round 2 of 20");
    }

    void unloadingInMidRoundPausesAGoal()
    {
        Host host({held()});
        host.send("/goal Ship");
        QVERIFY(eventually([&] { return host.model.isHolding(); }));
        host.tree.loader.fiberOf("command-goal")->restart();
        wait(host.tree.kernel.settled());
        host.model.release();
        wait(host.agent->whenIdle({}));
        QVERIFY(phaseIn(host) == Paused && host.model.requests.size() == 1);
    }

    void aScheduledPromptIsSentOnceWithTheSessionsPermissions()
    {
        Host host({callTool("write", {{"file_path", "made"}, {"content", "x"}})});
        host.call<api::ConfigureSession>(
            {host.agent->id(), {"permission/preset", {{"preset", "read-only"}}}});
        VERIFY_CONTAINS(outcomeOf(host, "/schedule in 1s Check the quinces"), "Once, at");
        QVERIFY(
            eventually([&] { return !host.logged({"approval/asked"}).empty() && planted(host).empty(); }));
        QVERIFY(timesSent(host, "quinces") == 1 && !host.exists("made"));
    }

    void schedulesAreReadListedAndRemoved()
    {
        Host host;
        for (const auto &[line, problem] :
             std::map<std::string, std::string>{{"soon Check", "Say when"},
                                                {"in 10 Check", "not a length"},
                                                {"in 99999999d Check", "not a length"},
                                                {"at 25:00 Check", "not a time"},
                                                {"at 2001-01-01 09:00 Check", "has passed"},
                                                {"every 5s Check", "once a minute"},
                                                {"in 1h", "Say what"},
                                                {"remove x", "There is no"},
                                                {"", "Nothing is scheduled"}})
            VERIFY_CONTAINS(outcomeOf(host, "/schedule " + line), problem);
        VERIFY_CONTAINS(outcomeOf(host, "/schedule every 1h30m in the docs, fix links"),
                        ": in the docs, fix");
        VERIFY_CONTAINS(outcomeOf(host, "/schedule at 2999-01-31 9:05 Wake"),
                        "Once, at 2999-01-31 09:05: Wake");
        const api::Schedule daily =
            host.call<api::AddSchedule>({host.agent->id(), "every 1d at 09:00", "Report"}).schedule;
        QCOMPARE(QDateTime::fromMSecsSinceEpoch(daily.dueAt).time(), QTime(9, 0));
        QVERIFY(daily.dueAt > now() && daily.dueAt <= now() + 25 * hourMs);
        VERIFY_CONTAINS(outcomeOf(host, "/schedule"), daily.id + "  Every 1d, next at");
        outcomeOf(host, "/schedule remove " + daily.id);
        QCOMPARE(planted(host).size(), 2);
        host.agent.reset();
        host.call<api::RemoveSession>({daily.sessionId});
        QVERIFY(eventually([&] { return planted(host).empty(); }));
    }

    void missedRunsCollapseToOneThatTwoHostsSendOnce()
    {
        const User user;
        const std::string id = onlySessionOf(user);
        const int64_t first = now() - 100 * hourMs - 1000;
        plant(user, {"repeat", id, "default", "Count the quinces", first, hourMs});
        plant(user, {"orphan", "gone", "default", "Count the damsons", first});
        std::filesystem::create_directories(user.graftHome / "profiles/work");
        plant(user, {"other", id, "work", "Count the damsons", first});
        const std::string quick = "- { id: agent, config: { releaseAfterMs: 20 } }";
        const Tree one(Side::Host, {"--patch", user.write("one.yml", quick)});
        const Tree two(Side::Host, {"--patch", user.write("two.yml", quick)});
        QVERIFY(eventually([&] {
            return planted(user).size() == 2
                   && valueAt(planted(user), {"repeat", "dueAt"}) == first + 101 * hourMs
                   && !one.root.bail<AppBusy>() && !two.root.bail<AppBusy>();
        }));
        QVERIFY(timesSent(user, "quinces") == 1 && timesSent(user, "damsons") == 0);
    }

    void aPromptThatWasSentBeforeACrashIsNotSentAgain()
    {
        Host host;
        host.ask("Hello");
        const api::Schedule due{"once", host.agent->id(), "default", "Count the quinces", now() - 1};
        for (int time = 0; time < 2; ++time) {
            plant(host, due);
            QVERIFY(eventually([&] { return planted(host).empty() && !host.tree.root.bail<AppBusy>(); }));
        }
        QCOMPARE(timesSent(host, "quinces"), 1);
    }

    void aRepeatWaitsForARunningTurnAndDoesNotPileUp()
    {
        Host host({held(), held()});
        host.send("Work");
        QVERIFY(eventually([&] { return host.model.isHolding(); }));
        plant(host, {"repeat", host.agent->id(), "default", "Count the quinces", now() - 5000, 1000});
        wait(sleep(Milliseconds(2200), {}));
        QCOMPARE(host.logged({"schedule/"}), "");
        host.model.release();
        QVERIFY(eventually([&] { return timesSent(host, "quinces") == 1 && host.model.isHolding(); }));
        wait(sleep(Milliseconds(1200), {}));
        host.call<api::RemoveSchedule>({"repeat"});
        host.model.release();
        QVERIFY(eventually([&] { return !host.tree.root.bail<AppBusy>(); }));
        QCOMPARE(host.logged({"schedule/"}), "schedule/fired");
    }

    void aDamagedEntryIsSkippedAndKept()
    {
        const Warnings warnings;
        Host host;
        host.write(host.graftHome / "schedules.json",
                   R"({"bad":{"id":"bad","prompt":"x","dueAt":1,"everyMs":-1}})");
        outcomeOf(host, "/schedule in 1h Check");
        QCOMPARE(planted(host).size(), 2);
        QCOMPARE(warnings.count("bad is skipped"), 1);
        QVERIFY(eventually([&] { return !host.tree.root.bail<AppBusy>(); }));
    }
};

QTEST_GUILESS_MAIN(GoalsTest)
#include "goals_test.moc"
