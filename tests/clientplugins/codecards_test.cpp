#include "api/code.h"
#include "desktop.h"
#include "widgets/sourceview.h"

#include <QListView>

using namespace graft;
using namespace graft::test;

namespace {

struct CodeUser : Scratch
{
    explicit CodeUser(std::vector<Reply> replies)
        : Scratch(std::move(replies))
    {
        write(profilePatch,
              "- insert: [{ id: tool-code, name: tool-code }, { id: tool-workflow, name: tool-workflow }]");
    }
};

Reply runCode(const std::string &code)
{
    return callTool("run_code", {{"code", code}, {"description", "Look around"}});
}

QStringList rows()
{
    QStringList lines;
    const auto *list = Desktop::find<QListView>("Calls");
    for (int row = 0; list && row < list->model()->rowCount(); ++row)
        lines << list->model()->index(row, 0).data().toString();
    return lines;
}

void clickRow(int row)
{
    auto *list = Desktop::get<QListView>("Calls");
    const QModelIndex index = list->model()->index(row, 0);
    list->scrollTo(index);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(index).center());
}

} // namespace

class CodeCardsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theCardShowsItsCodeAndCallsOnDemand()
    {
        const std::string code =
            "await tools.write({ file_path: 'a.txt', content: 'new' })\n"
            "await tools.read({ file_path: 'absent' }).catch(() => {})\nreturn 'all ' + 'well'";
        const CodeUser user({runCode(code)});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(desktop.shows("2 calls · 1 failed"));
        QVERIFY(desktop.get("Ran code Look around"));
        QCOMPARE(desktop.get<LinesView>("Output")->text(), "all well");
        QCOMPARE(rows(), QStringList({"write a.txt", "read absent failed"}));

        QVERIFY(!desktop.find<SourceView>("Code"));
        desktop.click("Code 3 lines");
        QCOMPARE(desktop.get<SourceView>("Code")->source(), qs(code));

        clickRow(0);
        QVERIFY(desktop.get<QAbstractButton>("Open a.txt"));
        desktop.get<QListView>("Calls")->setFocus();
        desktop.press(Qt::Key_Down);
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.shows("Cannot open absent"));
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.hides("Cannot open absent"));
    }

    void approvalsAreMarkedAndStopEndsTheRest()
    {
        const CodeUser user({runCode(
            "for (const name of 'ab') await tools.write({ file_path: '../' + name, content: '' }).catch(() => {})\n"
            "console.log('so far'); await tools.bash({ command: 'sleep 600', description: 'Wait' })")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(eventually([] { return rows() == QStringList{"write ../a needs approval"}; }));
        desktop.click("Allow once");
        QVERIFY(eventually([] { return rows().value(1) == "write ../b needs approval"; }));
        desktop.click("Deny");
        QVERIFY(eventually([] { return rows().size() == 3; }));
        QCOMPARE(rows(), QStringList({"write ../a approved", "write ../b denied", "bash sleep 600 running"}));
        QCOMPARE(desktop.get<LinesView>("Output")->text().trimmed(), "so far");
        desktop.click("Stop");
        QVERIFY(eventually([] { return rows().value(2) == "bash sleep 600 stopped"; }));
    }

    void aThousandCallsMakeNoWidgets()
    {
        const CodeUser user({runCode(
            "await Promise.all(Array.from({ length: 1000 }, () => tools.read({ file_path: 'a' })))")});
        user.write("a", "x");
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(rows(), QStringList(1000, "read a"));
        QVERIFY(desktop.get("Ran code Look around")->findChildren<QWidget *>().size() < 60);
    }

    void anAppsCallChangesNoEntryEvenIfItsParentsIdIsUsedAgain()
    {
        ShownTurn turn(1);
        const auto read = [&]<class Event>(const Event &event) {
            turn.read({2, 0, std::string(Event::type), toJson(event)});
        };
        read(api::AssistantMessage{.message = {.content = {api::ToolCallBlock{"call_0", "run_code", "{}"}}}});
        int changes = 0;
        connect(&turn, &ShownTurn::entryChanged, this, [&] { ++changes; });
        for (const char *parent : {"call_0", "earlier"}) {
            read(api::NestedCall{parent, "from-an-app", "poll", Json::object()});
            read(api::NestedResult{parent, "from-an-app", "poll"});
        }
        QCOMPARE(changes, 0);
        read(api::NestedCall{"call_0", api::codeCallId("call_0", 1), "read", Json::object()});
        QCOMPARE(std::get<ToolUse>(turn.entries().at(0)).calls.size(), 1u);
    }

    void aWorkflowIsSavedFromItsCardAndRunsAsACommand()
    {
        CodeUser user(
            {callTool("workflow", {{"script", "return 'got ' + await agent('Study ' + args.topic)"},
                                   {"meta", {{"name", "study"}, {"description", "Studies\na topic"}}},
                                   {"args", {{"topic", "bees"}}}}),
             say("honey")});
        const Path file = user.write(user.graftHome / "workflows/study.js", "return 'mine'");
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        desktop.click("Save as command");
        QVERIFY(desktop.shows("You have another workflow called /study."));
        QCOMPARE(user.read(file), "return 'mine'");
        desktop.click("Replace it");
        QVERIFY(desktop.shows("Type /study to run it again."));
        QCOMPARE(user.read(file), "// description: Studies a topic\n// args: {\"topic\":\"bees\"}\n\n"
                                  "return 'got ' + await agent('Study ' + args.topic)\n");

        user.model.add({say("hills" + std::string(3000, '.')), {.text = {"slow"}, .hold = true}});
        desktop.get("Message")->setFocus();
        desktop.send("/study ants");
        QVERIFY(desktop.finishes("got hills"));
        QCOMPARE(desktop.text().count("got hills"), 1);
        QVERIFY(desktop.shows(QString(3000, '.')));
        VERIFY_CONTAINS(user.model.requests.back().text(), "Study ants");

        desktop.send("/study moths");
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        QVERIFY(desktop.get("Stop Study moths"));
        desktop.click("Stop");
        QVERIFY(desktop.finishes("stopped"));
        QVERIFY(eventually([&] { return !user.model.isHolding(); }));
    }
};

QTEST_MAIN(CodeCardsTest)
#include "codecards_test.moc"
