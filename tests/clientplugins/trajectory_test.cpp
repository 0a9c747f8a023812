#include "api/log.h"
#include "api/trajectory.h"
#include "client/navigation.h"
#include "host/sessions.h"
#include "lists.h"

#include <QClipboard>
#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

constexpr auto both = Qt::ControlModifier | Qt::ShiftModifier;

QString inspected(const QString &tab)
{
    auto *tabs = Desktop::get<QTabBar>("Parts of the event");
    for (int index = 0; index < tabs->count(); ++index) {
        if (tabs->tabText(index) == tab)
            QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
    }
    Desktop::get<QAbstractButton>("Copy this text");
    return Desktop::get<QPlainTextEdit>("Inspected text")->toPlainText();
}

std::vector<api::SessionEvent> eventsOf(const Desktop &desktop, std::string_view type)
{
    const api::EventQuery query{
        .sessionId = desktop.session().id(), .types = {std::string(type)}, .withHidden = true};
    return wait(desktop.connection().call<api::ReadEvents>(query, {})).events;
}

std::string rebuilt(const Desktop &desktop, int64_t seq)
{
    std::string body;
    wait(desktop.connection().stream<api::RebuildRequest>(
        {desktop.session().id(), seq}, [&](const std::string &piece) { body += piece; }, {}));
    return body;
}

int64_t millisecondsOf(const QString &total)
{
    const auto match = QRegularExpression(total + R"(.([\d.]+).(m?s))").match(Desktop::text());
    return match.hasMatch() ? int64_t(match.captured(1).toDouble() * (match.captured(2) == "s" ? 1000 : 1))
                            : -1;
}

} // namespace

class TrajectoryTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void eachRebuiltRequestIsWhatTheProviderGot_data()
    {
        QTest::addColumn<QString>("provider");
        for (const char *provider : {"deepseek", "anthropic", "openai"})
            QTest::newRow(provider) << provider;
    }

    void eachRebuiltRequestIsWhatTheProviderGot()
    {
        QFETCH(QString, provider);
        const std::string essay = QString("Lorem ipsum é. ").repeated(200).toStdString();
        Scratch user({{.calls = {{"read", {{"file_path", "a.txt"}}}}, .reasoning = "Look first."},
                      say(essay + "First")});
        user.write("a.txt", "quote \" and 你好\n");
        qputenv(qPrintable(provider.toUpper() + "_API_KEY"), "sk-never-shown");
        qputenv(qPrintable(provider.toUpper() + "_BASE_URL"), user.model.url().c_str());
        const std::vector<std::string> words{"--model", provider.toStdString() + "/scripted"};
        // The requests that were a step's last attempt.
        std::vector<size_t> steps{0, 1};
        std::string id;
        const auto turn = [&](const Desktop &desktop, std::vector<Reply> before, const std::string &reply) {
            steps.push_back(user.model.requests.size() + before.size());
            before.push_back(say(essay + reply));
            user.model.add(std::move(before));
            desktop.send("Go on");
            QVERIFY(desktop.finishes(qs(reply)));
        };
        api::SeqRange hidden;
        {
            const Desktop desktop(user, words);
            desktop.send("Begin");
            QVERIFY(desktop.finishes("First"));
            turn(desktop, {{.status = 429, .headers = {{"retry-after", "0"}}}}, "Retried");
            turn(desktop, {refuse(400, "The prompt is too long."), say("Notes")}, "Compacted");
            QVERIFY(!eventsOf(desktop, "compaction/end").empty());
            id = desktop.session().id();
            hidden = {eventsOf(desktop, api::TurnStart::type).back().seq,
                      eventsOf(desktop, api::TurnEnd::type).back().seq};
        }
        for (const auto &[ranges, reply] : {std::pair(std::vector{hidden}, "Rewound"), {{}, "Undone"}}) {
            {
                const Tree host(Side::Host);
                SessionPtr session;
                QVERIFY(eventually([&] {
                    return errorOf([&] { session = wait(host.service<Sessions>().open(id, {}, {})); })
                        .empty();
                }));
                session->append(api::SessionRewound{ranges});
                wait(session->flush(Durability::Crash, {}));
            }
            const Desktop desktop(user, {"--session", id});
            turn(desktop, {}, reply);
            QCOMPARE(user.model.requests.back().bytes.contains("Compacted"), ranges.empty());
        }

        const Desktop desktop(user, {"--session", id});
        const auto starts = eventsOf(desktop, api::StepStart::type);
        QCOMPARE(starts.size(), steps.size());
        for (size_t step = 0; step < steps.size(); ++step)
            QCOMPARE(rebuilt(desktop, starts[step].seq), user.model.requests.at(steps[step]).bytes);
        VERIFY_CONTAINS(errorOf([&] { rebuilt(desktop, starts[0].seq + 1); }), "has no step");
    }

    void theInspectorShowsEveryPartOfACallAndOfAStep()
    {
        const Scratch user({bash("echo <b>hi</b>"), bash("echo fine"), say("All done.")});
        const Desktop desktop(user);
        desktop.press(Qt::Key_T, both);
        QVERIFY(desktop.shows("Nothing has happened yet"));
        desktop.send("Greet");
        clickLine("Events", "scripted All done.");
        QVERIFY(inspected("Request").contains(R"("model": "scripted")"));
        desktop.click("Copy this text");
        QCOMPARE(QApplication::clipboard()->text().toStdString(), user.model.requests.at(2).bytes);
        QCOMPARE(inspected("Result"), "All done.");
        QVERIFY(inspected("Timing").contains("Tokens out:"));
        QVERIFY(desktop.shows("Turns\u00a01") && desktop.shows("Steps\u00a03")
                && desktop.shows("Cache\u00a0hits"));

        desktop.get("Events")->setFocus();
        desktop.press(Qt::Key_Up);
        QVERIFY(inspected("Payload").contains(R"("command": "echo fine")"));
        QVERIFY(inspected("Result").startsWith("fine"));
        QVERIFY(inspected("Schema").contains("run_in_background"));
        QVERIFY(inspected("Raw").contains("tool/result"));

        int64_t revealed = 0;
        desktop.tree.root.on<RevealEvent>([&](int64_t seq) { revealed = seq; });
        desktop.click("Show in chat");
        QCOMPARE(revealed, eventsOf(desktop, api::ToolCall::type).back().seq);
        QVERIFY(desktop.get("Conversation") && !desktop.find("Events"));
    }

    void searchLooksInsideResultsAndFiltersNarrowTheList()
    {
        const Scratch user({bash("seq 2000; echo NEE''DLE"), callTool("read", {{"file_path", "absent"}}),
                            say("Done."), say("A needle.")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("Done."));
        desktop.press(Qt::Key_T, both);
        const auto kinds = [] { return linesOf("Events").replaceInStrings(QRegularExpression(" .*"), ""); };
        const auto lists = [&](const QStringList &titles) {
            return eventually([&] { return kinds() == titles; });
        };
        desktop.pick("Filter", "Tools");
        QVERIFY(lists({"bash", "read"}));
        desktop.pick("Filter", "Failures");
        QVERIFY(lists({"read"}));
        desktop.pick("Filter", "The whole log");
        QVERIFY(kinds().contains("session/title"));
        QTest::keyClicks(desktop.get("Search the events"), "needle");
        QVERIFY(lists({"bash"}));
        desktop.get("Message")->setFocus();
        desktop.send("Again");
        QVERIFY(lists({"bash", "scripted"}));
        QTest::keyClicks(desktop.get("Search the events"), "s");
        QVERIFY(desktop.shows("Nothing matches."));
    }

    void aRunningStepShowsItsRequestAndThenItsReply()
    {
        Scratch user({say("DONE"), heldReply("Half")});
        const Desktop desktop(user);
        desktop.send("One");
        QVERIFY(desktop.finishes("DONE"));
        desktop.press(Qt::Key_T, both);
        desktop.send("Two");
        QVERIFY(eventually(
            [&] { return linesOf("Events", Qt::AccessibleDescriptionRole).endsWith("Model running"); }));

        // So that it takes up the end of the timeline.
        wait(sleep(Milliseconds(1500), {}));
        desktop.get("Events")->setFocus(Qt::TabFocusReason);
        QVERIFY(inspected("Request").contains("Two"));
        user.model.release({" and whole"});
        placeOfLine("Events", "scripted Half and whole");
        desktop.click("Close the inspector");
        QWidget *timeline = desktop.get("Timeline");
        const QPoint modelLane(timeline->width() - 40, timeline->height() * 3 / 5);
        QTest::mouseClick(timeline, Qt::LeftButton, {}, modelLane);
        QCOMPARE(inspected("Result"), "Half and whole");

        desktop.click("Close the inspector");
        for (int press = 0; press < 12; ++press)
            QTest::keyClick(timeline, Qt::Key_Plus);
        QTest::mouseClick(timeline, Qt::LeftButton, {}, {80, modelLane.y()});
        QCOMPARE(inspected("Result"), "Half and whole");
    }

    void timeSpentWaitingForTheUserOrWithNoHostIsNotCounted()
    {
        Scratch user({callTool("bash", {{"command", "true"}, {"description", "Go"}, {"network", true}}),
                      heldReply("Half")});
        std::string id;
        constexpr Milliseconds pause(4000);
        {
            const Desktop desktop(user);
            desktop.send("Go");
            QVERIFY(desktop.get("Allow once"));
            wait(sleep(pause, {}));
            desktop.click("Allow once");
            QVERIFY(desktop.shows("Half"));
            id = desktop.session().id();
            ::kill(pid_t(desktop.connection().hostProcessId()), SIGKILL);
        }
        wait(sleep(pause, {}));
        const Desktop desktop(user, {"--session", id});
        desktop.press(Qt::Key_T, both);
        placeOfLine("Events", "End of the turn");
        const auto spanOf = [&](std::string_view from, std::string_view to) {
            return eventsOf(desktop, to).back().time - eventsOf(desktop, from).front().time;
        };
        QVERIFY(millisecondsOf("Tools") >= 0 && millisecondsOf("Model") >= 0);
        QVERIFY(millisecondsOf("Tools") + millisecondsOf("Model")
                <= spanOf(api::TurnStart::type, api::TurnEnd::type) - 2 * pause.count() + 100);
    }

    void theViewIsRememberedForStoredSessionsOnly()
    {
        const Scratch user;
        {
            const Desktop desktop(user);
            desktop.send("Go");
            QVERIFY(desktop.finishes("DONE"));
            desktop.press(Qt::Key_T, both);
        }
        const Desktop desktop(user);
        QVERIFY(desktop.shows("What shall we do"));
        clickLine("Sessions", "Go");
        placeOfLine("Events", "You Go");
        desktop.press(Qt::Key_T, both);
        QVERIFY(desktop.shows("DONE"));
    }

    void withoutItsHostPluginTheViewSaysSo()
    {
        const Scratch user;
        user.write(user.profilePatch, "- {id: trajectory, disabled: true}");
        const Desktop desktop(user);
        desktop.press(Qt::Key_T, both);
        QVERIFY(desktop.shows("The trajectory cannot be read"));
    }
};

QTEST_MAIN(TrajectoryTest)
#include "trajectory_test.moc"
