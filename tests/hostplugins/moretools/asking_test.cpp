#include "api/approvals.h"
#include "api/plan.h"
#include "api/todos.h"
#include "host/userquestions.h"
#include "remote/connection.h"
#include "remote/socket.h"
#include "support/terminal.h"

using namespace graft;
using namespace graft::test;

namespace {

const Json threeQuestions = parseJson(R"({"questions": [
    {"id": "db", "question": "Which database?", "header": "Storage",
     "options": [{"label": "SQLite", "description": "One file"}, {"label": "Postgres"}]},
    {"id": "os", "question": "Which systems?", "multi_select": true,
     "options": [{"label": "Linux"}, {"label": "BSD"}, {"label": "Haiku"}]},
    {"id": "name", "question": "What is it called?\u001b[2J"}]})");

Reply askThree()
{
    return callTool("ask_user_question", threeQuestions);
}

Reply presentPlan()
{
    return callTool("exit_plan_mode", {{"plan", "# Make it\n\n1. Write the file."}});
}

Reply writeMade()
{
    return callTool("write", {{"file_path", "made"}, {"content", "text"}});
}

template<class E>
std::vector<E> eventsIn(const std::string &jsonLines)
{
    std::vector<E> events;
    for (const QString &line : qs(jsonLines).split('\n', Qt::SkipEmptyParts)) {
        if (const auto event = fromJson<api::SessionEvent>(parseJson(line.toStdString())).as<E>())
            events.push_back(*event);
    }
    return events;
}

/// A client of the scratch user's host, which follows the session "one".
struct Window
{
    explicit Window(const Scratch &scratch)
    {
        const Path path = hostSocketPath(scratch.graftHome, Launch::fromCommandLine({}).layerArguments());
        const auto socket = std::make_shared<Descriptor>();
        if (!eventually([&] { return *socket || (*socket = connectToSocket(path)); }))
            qFatal("No host is listening");
        tasks.push_back(connection.attach(std::move(*socket), Descriptor(), closing.get_token()));
        tasks.push_back(connection.stream<api::FollowSession>(
            {"one"},
            [this](const api::EventPage &page) { std::ranges::copy(page.events, back_inserter(log)); },
            closing.get_token()));
        tasks.push_back(connection.stream<api::WatchSessions>(
            {},
            [this](const api::SessionChanges &changes) {
                for (const api::SessionInfo &info : changes.changed)
                    activity = info.activity;
            },
            closing.get_token()));
    }
    ~Window()
    {
        closing.request_stop();
        wait(allSettled(std::move(tasks)));
    }

    template<class M>
    void call(typename M::Params params)
    {
        wait(connection.call<M>(std::move(params), {}));
    }
    void prompt(const Scratch &scratch, std::vector<api::SessionSetting> settings = {})
    {
        settings.push_back(api::SessionSetting::of(api::ModelSelection{"deepseek", "scripted"}));
        call<api::Prompt>({"one", scratch.work.string(), settings, api::userMessage("Do the task.")});
    }
    /// Waits for the next event of this kind.
    template<class E>
    E next()
    {
        const bool came = eventually([this] {
            while (read < log.size() && log[read].type != E::type)
                ++read;
            return read < log.size();
        });
        if (!came)
            qFatal("No %s came", std::string(E::type).c_str());
        return log[read++].as<E>().value_or(E());
    }

    Kernel kernel;
    Connection connection{kernel.root()};
    std::stop_source closing;
    std::vector<Task<>> tasks;
    std::vector<api::SessionEvent> log;
    size_t read = 0;
    api::Activity activity = api::Activity::Idle;
};

} // namespace

class AskingTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void eachTodoListIsLoggedWholeAndABadOneChangesNothing()
    {
        const auto todo = [](const std::string &content, const char *status) {
            return Json{{"content", content}, {"status", status}};
        };
        const auto write = [](const std::vector<Json> &todos) {
            return callTool("todo_write", {{"todos", todos}});
        };
        const Scratch scratch({write({todo("Find\r\n it ", "completed"), todo("Fix it", "in_progress")}),
                               write({todo("Fix it", "nearly")}), write({todo(" ", "pending")}),
                               write(std::vector(101, todo("Again", "pending"))), write({})});
        const auto lists = eventsIn<api::TodoWrite>(scratch.run({"--json"}).out);
        QCOMPARE(lists.size(), 2);
        QCOMPARE(lists[0].todos,
                 (std::vector<api::Todo>{{"Find it", "completed"}, {"Fix it", "in_progress"}}));
        QVERIFY(lists[1].todos.empty());
        const auto results = scratch.results();
        QCOMPARE(results.at(0), "1 of 2 done.");
        VERIFY_CONTAINS(results.at(1), "status");
        VERIFY_CONTAINS(results.at(2), "one line of content");
        VERIFY_CONTAINS(results.at(3), "100 steps at most");
    }

    void withNoTerminalTheModelIsToldThatNobodyIsThere()
    {
        const Scratch scratch({askThree()});
        const Outcome outcome = scratch.run({"--json"});
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(scratch.results().at(0), "Nobody is there to answer");
        QVERIFY(!eventsIn<api::QuestionsClosed>(outcome.out).at(0).answers);
    }

    void malformedQuestionsNeverReachTheUser()
    {
        const auto ask = [](const std::string &questions) {
            return callTool("ask_user_question", {{"questions", parseJson(questions)}});
        };
        const Scratch scratch({ask("[]"), ask(R"([{"id":"a","question":"A?"},{"id":"a","question":"B?"}])"),
                               ask(R"([{"id":"a","question":" "}])"),
                               ask(R"([{"id":"a","question":"A?","options":[{"label":"x"},{"label":"x"}]}])"),
                               ask(fill(R"([{"id":"a","question":"%1"}])", std::string(3000, 'a')))});
        QVERIFY(eventsIn<api::QuestionsAsked>(scratch.run({"--json"}).out).empty());
        for (size_t at = 0;
             const char *cause : {"Ask 1 to 9", "id of its own", "empty", "label of its own", "longer"})
            VERIFY_CONTAINS(scratch.results().at(at++), cause);
    }

    void aTerminalTakesNumbersOwnWordsAndSkips()
    {
        const Scratch scratch({askThree(), askThree()});
        const std::string shown = runAtTerminal(scratch, {}, {"2", "3, 1", "Grüße", "1 2", "7", ""});
        VERIFY_CONTAINS(shown, "Storage: Which database?\r\n  1. SQLite: One file\r\n  2. Postgres\r\n");
        QVERIFY(!shown.contains('\x1b'));
        QCOMPARE(scratch.results().at(0), R"({"answers":[{"id":"db","selected":["Postgres"]},)"
                                          R"({"id":"os","selected":["Linux","Haiku"]},)"
                                          R"({"custom":"Grüße","id":"name","selected":[]}]})");
        QCOMPARE(
            scratch.results().at(1),
            R"({"answers":[{"custom":"1 2","id":"db","selected":[]},{"custom":"7","id":"os","selected":[]},)"
            R"({"id":"name","selected":[]}]})"
            "\nAn empty answer was skipped: use your own judgement there.");
    }

    void aWindowThatComesBackFindsTheQuestionAndAnswersIt()
    {
        const Scratch scratch({askThree()});
        const Tree host(Side::Host);
        Window(scratch).prompt(scratch);
        Window window(scratch);
        const std::string id = window.next<api::QuestionsAsked>().id;
        QVERIFY(eventually([&] { return window.activity == api::Activity::Waiting; }));

        const auto answer = [&](const api::QuestionAnswers &answers) {
            return errorOf([&] { window.call<api::AnswerQuestions>({id, answers}); });
        };
        VERIFY_CONTAINS(answer({{"db", {"Oracle"}}}), "does not offer");
        VERIFY_CONTAINS(answer({{"db", {"SQLite", "Postgres"}}}), "does not offer");
        VERIFY_CONTAINS(answer({{"colour", {}}}), "no question");
        QCOMPARE(answer({{"os", {"BSD"}, "Plan 9"}, {"db", {"SQLite"}, "None"}}), "");
        VERIFY_CONTAINS(answer({}), "already closed");
        window.next<api::TurnEnd>();
        VERIFY_CONTAINS(scratch.results().at(0), R"([{"custom":"None","id":"db","selected":[]},)"
                                                 R"({"custom":"Plan 9","id":"os","selected":["BSD"]},)"
                                                 R"({"id":"name","selected":[]}])");
    }

    void stoppingTheTurnOrUnloadingClosesTheQuestion_data()
    {
        QTest::addColumn<QString>("row");
        for (const char *row : {"", "user-questions", "user-questions-remote", "tool-ask-user"})
            QTest::newRow(*row ? row : "stop") << row;
    }
    void stoppingTheTurnOrUnloadingClosesTheQuestion()
    {
        QFETCH(const QString, row);
        const Scratch scratch({askThree()});
        const Tree host(Side::Host);
        Window window(scratch);
        window.prompt(scratch);
        const std::string id = window.next<api::QuestionsAsked>().id;
        if (row.isEmpty()) {
            window.call<api::CancelTurn>({"one"});
        } else {
            scratch.write(scratch.profilePatch, fill("- { id: %1, disabled: true }", row));
            host.reload();
        }
        QCOMPARE(window.next<api::QuestionsClosed>().id, id);
        QCOMPARE(window.next<api::TurnEnd>().reason.kind,
                 row.isEmpty() ? api::TurnEndKind::Aborted : api::TurnEndKind::Completed);
    }

    void aQuestionThatADeadHostLeftIsClosed()
    {
        const Scratch scratch({askThree()});
        const auto dying = scratch.start({"host"});
        {
            Window window(scratch);
            window.prompt(scratch);
            window.next<api::QuestionsAsked>();
            dying->kill();
            dying->finish();
        }
        const Tree host(Side::Host);
        Window window(scratch);
        QVERIFY(!window.next<api::QuestionsClosed>().answers);
        QCOMPARE(window.next<api::TurnEnd>().reason.kind, api::TurnEndKind::Interrupted);
    }

    void planModeBlocksEveryWriteAndAsksForNone_data()
    {
        QTest::addColumn<QString>("preset");
        QTest::addColumn<QString>("patch");
        for (const char *preset : {"read-only", "workspace-write", "danger-full-access"})
            QTest::newRow(preset) << preset << "";
        QTest::newRow("a shell with no sandbox")
            << "danger-full-access"
            << "- { id: bash-sandbox, disabled: true }\n- insert: [{ id: bash-local, name: bash-local }]";
        QTest::newRow("no service for questions")
            << "danger-full-access" << "- { id: user-questions, disabled: true }";
    }
    void planModeBlocksEveryWriteAndAsksForNone()
    {
        QFETCH(const QString, preset);
        QFETCH(const QString, patch);
        Scratch scratch;
        scratch.write(scratch.profilePatch, patch.toStdString());
        scratch.write("kept", "old");
        const auto command = [](Json more) {
            more.update({{"command", "echo new > kept; touch made"}, {"description", "Write"}});
            return callTool("bash", more);
        };
        scratch.model.add(
            {callTool("read", {{"file_path", "kept"}}),
             callTool("edit", {{"file_path", "kept"}, {"old_string", "old"}, {"new_string", "new"}}),
             writeMade(), command({{"unsandboxed", true}}), command({{"write_paths", {"."}}}), presentPlan(),
             command(Json::object()), writeMade()});
        const Outcome outcome = scratch.run({"--plan", "--json", "--permission", preset.toStdString(),
                                             "--allow", "unconfined *", "--allow", "write / *"});
        QCOMPARE(outcome.code, 0);
        QCOMPARE(scratch.read("kept"), "old");
        QVERIFY(!scratch.exists("made"));
        QVERIFY(!outcome.out.contains("approval/asked"));
        const auto results = scratch.results();
        VERIFY_CONTAINS(results.at(0), "old");
        for (const size_t index : {1, 2, 3, 4, 7})
            VERIFY_CONTAINS(results.at(index), "Plan mode is on");
        VERIFY_CONTAINS(results.at(5), "Nobody is there to approve");
    }

    void anApprovedPlanEndsTheModeAndLeavesThePrefixAlone()
    {
        const Scratch scratch({presentPlan(), presentPlan(), writeMade(), presentPlan(), writeMade(),
                               bash("touch ran"), presentPlan()});
        VERIFY_CONTAINS(runAtTerminal(scratch, {"--plan"}, {"Add a test", "2", "1"}), "# Make it\r\n");
        const auto results = scratch.results();
        VERIFY_CONTAINS(results.at(0), "They say: Add a test");
        VERIFY_CONTAINS(results.at(1), "has not approved");
        VERIFY_CONTAINS(results.at(2), "Plan mode is on");
        VERIFY_CONTAINS(results.at(3), "approved the plan");
        VERIFY_CONTAINS(results.at(6), "nothing to approve");
        QVERIFY(scratch.exists("made") && scratch.exists("ran"));

        const Request &last = scratch.model.requests.back();
        for (const Request &request : scratch.model.requests) {
            QVERIFY(request.body.at("tools") == last.body.at("tools"));
            QVERIFY(std::equal(request.history().begin(), request.history().end(), last.history().begin()));
        }
        QCOMPARE(qs(last.text()).count("Plan mode is on: "), 1);
        QCOMPARE(qs(last.text()).count("Plan mode is off: "), 1);
    }

    void planModeLastsAcrossRunsUntilItIsTurnedOff()
    {
        const Scratch scratch({say("A plan."), writeMade(), say("Blocked."), writeMade()});
        scratch.run({"--plan"});
        scratch.run({"--continue"});
        QVERIFY(!scratch.exists("made"));
        QCOMPARE(scratch.run({"--continue", "--plan", "--no-plan"}).code, 2);
        scratch.run({"--continue", "--no-plan"});
        QVERIFY(scratch.exists("made"));
    }

    void thePlanCommandSwitchesTheModeAndMayBeginATask()
    {
        const Scratch scratch({writeMade(), say("Blocked."), writeMade()});
        scratch.graft({"run", "--model", "deepseek/scripted", "/plan add a cache"});
        VERIFY_CONTAINS(scratch.model.requests.at(0).text(), "add a cache");
        VERIFY_CONTAINS(scratch.results().at(0), "Plan mode is on");
        for (const auto &[line, answer] : {std::pair("/plan", "is on"), {"/plan off", "is off"}})
            VERIFY_CONTAINS(scratch.graft({"run", "--continue", line}).out, answer);
        QCOMPARE(scratch.model.requests.size(), 2);
        scratch.run({"--continue"});
        QVERIFY(scratch.exists("made"));
    }

    void planModeThatNoPluginEnforcesIsRefused()
    {
        const Scratch scratch;
        scratch.write(scratch.profilePatch, "- { id: plan-mode, disabled: true }");
        const Outcome outcome = scratch.run({"--plan"});
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "plan-mode");
        QVERIFY(scratch.model.requests.empty());
    }

    void planModeSwitchedOnDuringAnApprovalStopsThatCommand()
    {
        const Scratch scratch(
            {callTool("bash", {{"command", "touch made"}, {"description", "Write"}, {"network", true}})});
        const Tree host(Side::Host);
        Window window(scratch);
        window.prompt(scratch);
        const std::string id = window.next<api::ApprovalAsked>().id;
        window.call<api::ConfigureSession>({"one", api::SessionSetting::of(api::PlanModeChoice{true})});
        window.call<api::AnswerApproval>({id, {api::ApprovalOutcome::AllowedOnce}});
        window.next<api::TurnEnd>();
        QVERIFY(!scratch.exists("made"));
        VERIFY_CONTAINS(scratch.results().at(0), "Plan mode is on");
    }
};

QTEST_GUILESS_MAIN(AskingTest)
#include "asking_test.moc"
