#include "desktop.h"

#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabBar>

using namespace graft;
using namespace graft::test;

namespace {

Reply askThree()
{
    return callTool("ask_user_question", parseJson(R"({"questions": [
        {"id": "db", "question": "Which <b>database</b>?", "header": "Storage",
         "options": [{"label": "SQLite", "description": "One file and no server."},
                     {"label": "Postgres", "description": "Many writers at once."}]},
        {"id": "os", "question": "Which systems?", "multi_select": true,
         "options": [{"label": "Linux"}, {"label": "BSD"}, {"label": "Haiku"}]},
        {"id": "name", "question": "What is it called?"}]})"));
}

Reply presentPlan(const std::string &title)
{
    const QString steps = QString("1. Change `total()`, and add a **test**.\n").repeated(60);
    return callTool("exit_plan_mode", {{"plan", fill("# %1\n\n%2", title, steps)}});
}

Reply writeMade()
{
    return callTool("write", {{"file_path", "made"}, {"content", "text"}});
}

bool hasFocus(const QString &name)
{
    return eventually([&] { return Desktop::find(name) && Desktop::find(name)->hasFocus(); });
}

} // namespace

class PlanningTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void questionsAreAnsweredFromTheKeyboard()
    {
        const Scratch user({askThree()});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.shows("Which <b>database</b>?"));
        QVERIFY(desktop.shows("Waiting for your answer"));
        desktop.press(Qt::Key_Return);
        desktop.press(Qt::Key_2, Qt::AltModifier);
        QVERIFY(desktop.get("Haiku"));
        for (const Qt::Key key : {Qt::Key_3, Qt::Key_2, Qt::Key_1, Qt::Key_2})
            desktop.press(key, Qt::AltModifier);
        desktop.press(Qt::Key_Y, Qt::AltModifier);
        QVERIFY(desktop.shows("3 of 3") && hasFocus("Your answer"));
        desktop.send("Ledger");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(user.results().at(0), R"({"answers":[{"id":"db","selected":["Postgres"]},)"
                                       R"({"id":"os","selected":["Linux","Haiku"]},)"
                                       R"({"custom":"Ledger","id":"name","selected":[]}]})");
        QVERIFY(desktop.shows("Linux, Haiku"));
        QVERIFY(hasFocus("Message"));
    }

    void aQuestionsOptionsGiveWayToItsAnswerInASmallWindow()
    {
        Json question = {{"id", "one"}, {"question", "Which?"}};
        for (int number = 0; number < 9; ++number)
            question["options"].push_back({{"label", std::to_string(number)}, {"description", "Why."}});
        const Scratch user({callTool("ask_user_question", {{"questions", Json::array({question})}})});
        const Desktop desktop(user);
        desktop.window()->resize(900, 600);
        desktop.send("Go");
        const QWidget *answer = desktop.get("Your answer");
        for (const char *queued : {"One", "Two", "Three"})
            desktop.session().send(api::userMessage(queued), api::Delivery::NextTurn);
        QVERIFY(desktop.shows("Three"));
        QTRY_VERIFY(desktop.get("Queued messages")->height() > 80);
        const auto *options = answer->parentWidget()->findChild<QScrollArea *>();
        QTRY_VERIFY(options->geometry().bottom() < answer->y());
    }

    void aQuestionLeavesADraftAloneAndGoesWithItsTurn()
    {
        Scratch user({{.text = {"Hm."}, .calls = askThree().calls, .hold = true}});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.shows("Hm."));
        desktop.type("Also");
        user.model.release();
        QVERIFY(desktop.get("SQLite"));
        QVERIFY(hasFocus("Message"));
        desktop.press(Qt::Key_N, Qt::AltModifier);
        QVERIFY(desktop.shows("2 of 3") && desktop.get("Haiku"));
        desktop.press(Qt::Key_Escape);
        QVERIFY(eventually([&] { return !desktop.find("Haiku"); }));
        QCOMPARE(desktop.draft(), "Also");
        QVERIFY(hasFocus("Message"));
    }

    void aPlanIsSentBackAndThenApproved()
    {
        const Scratch user(
            {writeMade(), presentPlan("Round each line"), presentPlan("Round once"), writeMade()});
        const Desktop desktop(user);
        desktop.press(Qt::Key_P, Qt::AltModifier);
        QVERIFY(desktop.get<QAbstractButton>("Plan mode")->isChecked());
        desktop.send("Fix the rounding");
        QVERIFY(desktop.get("Approve") && hasFocus("What should change"));
        QVERIFY(desktop.get<TranscriptView>("Plan text")->plainText().startsWith("Round each line"));
        QVERIFY(eventually([&] {
            const QScrollBar *bar = desktop.get<TranscriptView>("Plan text")->verticalScrollBar();
            return bar->maximum() > 0 && bar->value() < bar->maximum() / 10;
        }));
        QVERIFY(!desktop.find("Jump to latest"));
        desktop.press(Qt::Key_Return);
        desktop.send("Only at the total");
        QVERIFY(eventually([&] {
            const auto *plan = desktop.find<TranscriptView>("Plan text");
            return plan && plan->plainText().startsWith("Round once");
        }));
        QVERIFY(desktop.get("Approve"));
        QVERIFY(!user.exists("made"));
        desktop.press(Qt::Key_Y, Qt::AltModifier);
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(user.exists("made"));
        VERIFY_CONTAINS(user.results().at(1), "Only at the total");
        QVERIFY(!desktop.get<QAbstractButton>("Plan mode")->isChecked());
        desktop.click("Read the plan");
        QVERIFY(desktop.get("Plan text"));
    }

    void withoutItsOwnCardAPlanIsAnOrdinaryQuestion()
    {
        const Scratch user({presentPlan("Round once"), writeMade()});
        const Desktop desktop(user);
        desktop.click("Plan mode");
        desktop.send("Fix the rounding");
        QVERIFY(desktop.get("Plan text"));
        user.write(user.profilePatch, "- { id: ui-plan, disabled: true }");
        QVERIFY(desktop.get<QPlainTextEdit>("Detail")->toPlainText().startsWith("# Round once"));
        desktop.click("Approve");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(user.exists("made"));
    }

    void theToDoListFollowsTheSession()
    {
        const Scratch user({callTool("todo_write", parseJson(R"({"todos": [
            {"content": "Find where cents are lost", "status": "completed"},
            {"content": "Round once, at the total", "status": "in_progress"},
            {"content": "Prove it with a property test over many invoices", "status": "pending"}]})"))});
        const Desktop desktop(user);
        QVERIFY(!desktop.find("Plan steps"));
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(desktop.find("Done: Find where cents are lost"));
        QVERIFY(desktop.find("In progress: Round once, at the total"));
        desktop.press(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(eventually([&] { return !desktop.find("Plan steps"); }));
    }

    void aSearchKeyIsSavedOnlyIfASearchWorks()
    {
        const Scratch user;
        QTcpServer brave;
        brave.listen(QHostAddress::LocalHost);
        connect(&brave, &QTcpServer::newConnection, [&] {
            QTcpSocket *socket = brave.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, [socket] {
                socket->write(socket->readAll().contains("Token: right") ? "HTTP/1.0 200 -\r\n\r\n{}"
                                                                         : "HTTP/1.0 422 -\r\n\r\n");
                socket->disconnectFromHost();
            });
        });
        user.write(user.profilePatch,
                   fill("- { id: web-search-brave, config: { baseUrl: \"http://127.0.0.1:%1\" } }",
                        brave.serverPort()));
        const Desktop desktop(user);
        desktop.press(Qt::Key_Comma, Qt::ControlModifier);
        auto *key = desktop.get<QLineEdit>("Brave Search API key");
        key->setFocus();
        desktop.send("wrong");
        QVERIFY(desktop.shows("Check the key"));
        key->selectAll();
        desktop.send("right");
        QVERIFY(eventually(
            [&] { return key->text().isEmpty() && user.exists(user.graftHome / "credentials.json"); }));
        desktop.click("Forget Brave Search API key");
        QVERIFY(
            eventually([&] { return !user.read(user.graftHome / "credentials.json").contains("right"); }));
    }
};

QTEST_MAIN(PlanningTest)
#include "planning_test.moc"
