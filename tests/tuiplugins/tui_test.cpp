#include "pty.h"

#include <QRegularExpression>

using namespace graft;
using namespace graft::test;

namespace {

const std::string up = "\x1b[A";
const std::string pageUp = "\x1b[5~";
const std::string pageDown = "\x1b[6~";
constexpr int red = 1;
constexpr int green = 2;
constexpr int magenta = 5;

std::string lastPrompt(const Scratch &user)
{
    return user.model.requests.empty() ? "" : dumpJson(user.model.requests.back().history().back());
}

bool becomesReadOnly(Tui &tui)
{
    tui.type("/permission\rread only\r");
    return tui.loses("Choose what") && tui.shows("Read only");
}

} // namespace

class TuiTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aBugIsFixedWithAnApprovalThatNoTypedOrPastedKeyAnswers()
    {
        Scratch user(
            {callTool("read", {{"file_path", "add.py"}}),
             callTool("edit", {{"file_path", "add.py"}, {"old_string", "a - b"}, {"new_string", "a + b"}}),
             say("It **adds** now:\n\n```python\nwhile True:\n    pass\n```\n\n| Case | Result |\n|---|---|\n| 1+1 | 2 |")});
        user.write("add.py", "def add(a, b):\n    return a - b\n");
        Tui tui(user, {.rows = 40});
        QVERIFY(becomesReadOnly(tui));
        tui.type("Fix add\r");
        QVERIFY(tui.shows("Alt+Y Allow once"));
        QCOMPARE(tui.colorOf("return a - b"), red);
        QCOMPARE(tui.colorOf("return a + b"), green);

        Tui::pause(Milliseconds(500));
        tui.type("\t\r" + alt('y') + "y");
        tui.paste(alt('y') + "\r\x1b[201~" + alt('y'));
        tui.type("typed");
        QVERIFY(tui.shows("typed"));
        QVERIFY(tui.shows("› y␛y") && tui.shows("Allow once"));
        tui.type("\x03");
        QCOMPARE(user.model.requests.size(), 2U);

        QVERIFY(tui.pressUntil(alt('y'), [&] { return !tui.has("Allow once"); }));
        QVERIFY(tui.shows("It adds now:") && tui.shows("1+1"));
        QCOMPARE(user.read("add.py"), "def add(a, b):\n    return a + b\n");
        QVERIFY(tui.shows("Read add.py") && tui.shows("Edited add.py  +1  −1"));
        QVERIFY(tui.comes([&] { return tui.colorOf("while True") == magenta; }));
        tui.type("\x04");
        QCOMPARE(tui.program.finish().code, 0);
        QVERIFY(tui.comes([&] { return tui.isRestored(); }));
    }

    void aDenialCarriesItsMessage()
    {
        Scratch user({callTool(
            "write", {{"file_path", "new.txt"}, {"content", std::string(200, '\n') + "last line"}})});
        Tui tui(user);
        QVERIFY(becomesReadOnly(tui));
        tui.type("Go\r");
        QVERIFY(tui.shows("There is more than fits here."));
        tui.paste(std::string(20, '\n') + "a long draft");
        QVERIFY(tui.shows("a long draft") && tui.shows("─ Allow"));
        QVERIFY(tui.pressUntil(alt('r'), [&] { return !tui.has("Alt+Y Allow once"); }));
        tui.type("\x1b[F");
        QVERIFY(tui.shows("last line"));
        tui.type("\x1b");
        QVERIFY(tui.pressUntil(alt('m'), [&] { return tui.has("Tell the agent what to do"); }));
        tui.type("Not there\r");
        QVERIFY(tui.shows("DONE") && tui.shows("denied"));
        VERIFY_CONTAINS(user.results().at(0), "Not there");
        QVERIFY(!user.exists("new.txt"));
    }

    void anApprovalHidesNothingAndNeedsRoomToBeAnswered()
    {
        Scratch user(
            {callTool("write", {{"file_path", "new.txt"}, {"content", "a\u200bb\r\n\n\n\n\n\nlast\n"}})});
        Tui tui(user);
        QVERIFY(becomesReadOnly(tui));
        tui.type("Go\r");
        QVERIFY(tui.shows("+ a⟨U+200B⟩b "));
        tui.resize(80, 8);
        QVERIFY(tui.shows("Enlarge the terminal"));
        Tui::pause(Milliseconds(450));
        tui.type(alt('y'));
        Tui::pause(Milliseconds(50));
        tui.resize(80, 12);
        QVERIFY(tui.shows("─ Allow") && tui.shows("new.txt") && tui.shows("more than fits"));
        tui.type("\t\x1b[Z\x1b[F");
        QVERIFY(tui.comes([&] { return tui.text().contains(QRegularExpression(R"(to (\d+) of \1 )")); }));
        QVERIFY(!user.exists("new.txt"));
        QVERIFY(tui.pressUntil(alt('y'), [&] { return user.exists("new.txt"); }));
    }

    void eachDiffFollowsTheWidthAndTheColoursAndUnfolds()
    {
        const std::string words = std::string(70, 'x') + " first";
        Scratch user(
            {callTool("read", {{"file_path", "a.py"}}),
             callTool("edit", {{"file_path", "a.py"}, {"old_string", "pass"}, {"new_string", words}}),
             callTool("write", {{"file_path", "b.txt"}, {"content", std::string(20, '\n') + "second"}})});
        user.write("a.py", "while True:\n    pass\n");
        Tui tui(user, {.columns = 60, .rows = 70});
        QVERIFY(becomesReadOnly(tui));
        tui.type("Go\r");
        QVERIFY(tui.shows("while True") && tui.comes([&] { return tui.colorOf("while True") == magenta; }));
        QVERIFY(!tui.has(qs(words)));
        tui.resize(110, 70);
        QVERIFY(tui.shows(qs(words)));
        QVERIFY(tui.pressUntil(alt('y'), [&] { return user.read("a.py").contains("first"); }));
        QVERIFY(tui.shows("+ second"));
        QVERIFY(tui.pressUntil(alt('y'), [&] { return user.exists("b.txt"); }));
        QVERIFY(tui.shows("DONE") && tui.loses("+ second"));
        tui.type("\x0f");
        QVERIFY(tui.shows("+ second"));
    }

    void questionsAreAnsweredOneAtATime()
    {
        Scratch user({callTool("ask_user_question", parseJson(R"({"questions": [
            {"id": "db", "question": "Which database?", "options": [{"label": "SQLite"}, {"label": "Postgres"}]},
            {"id": "name", "question": "What is it called?"}]})"))});
        Tui tui(user, {.typedAhead = "Go\r"});
        QVERIFY(tui.shows("Alt+2 Postgres"));
        QVERIFY(tui.pressUntil(alt('2'), [&] { return tui.has("What is it called?"); }));
        QVERIFY(tui.pressUntil(alt('m'), [&] { return tui.has("› Your own answer"); }));
        tui.type("Ledger\r");
        QVERIFY(tui.shows("DONE"));
        VERIFY_CONTAINS(user.results().at(0), "Postgres");
        VERIFY_CONTAINS(user.results().at(0), "Ledger");
    }

    void aPlanIsReadAndApproved()
    {
        Scratch user({callTool("exit_plan_mode", {{"plan", "# Steps\n\n1. Fix `total`"}})});
        Tui tui(user, {.typedAhead = "/plan\r"});
        QVERIFY(tui.shows("Plan mode"));
        tui.type("Go\r");
        QVERIFY(tui.shows("Alt+1 Approve") && tui.shows("1. Fix total"));
        QVERIFY(tui.pressUntil(alt('1'), [&] { return !tui.has("Alt+1"); }));
        QVERIFY(tui.shows("DONE") && tui.shows("Workspace write") && tui.shows("1. Fix total"));
    }

    void theComposerEditsPastesCompletesAndRecalls()
    {
        Scratch user({say("First."), say("Second.")});
        user.write("src/ledger.py", "");
        Tui tui(user, {.typedAhead = "early"});
        QVERIFY(tui.shows("› early"));
        tui.type(" e\u0301👍🏽\x7f\x7f"
                 "bird\n");
        tui.paste("one\r\ntwo\tend ");
        tui.type("@ledg");
        QVERIFY(tui.shows("ledger.py"));
        tui.type("\t");
        QVERIFY(tui.shows("@src/ledger.py"));
        tui.type("\r");
        QVERIFY(tui.shows("First."));
        VERIFY_CONTAINS(user.model.requests.at(0).text(), R"(early bird\none\ntwo\tend @src/ledger.py)");

        tui.type(up);
        QVERIFY(tui.shows("› early bird"));
        tui.type("\x03/comp");
        QVERIFY(tui.shows("/compact"));
        tui.type("\x03");
        tui.paste(std::string(300'000, 'x') + " tail");
        QVERIFY(tui.shows("tail"));
        tui.type("\x03");
    }

    void aReplyStreamsWhileMessagesQueueAndEscStops()
    {
        Scratch user({{.text = {"# Head", "ing\n\n- first **po", "int**"}, .hold = true}, say("After.")});
        Tui tui(user, {.typedAhead = "Go\r"});
        QVERIFY(tui.shows("• first point") && tui.shows("Heading") && tui.shows("Esc stops"));
        tui.type("later\t");
        QVERIFY(tui.shows("After this turn"));
        tui.type("\x1b[1;3A");
        QVERIFY(tui.shows("› later") && tui.loses("After this turn"));
        tui.type("\x1b");
        QVERIFY(tui.loses("Esc stops") && eventually([&] { return !user.model.isHolding(); }));
        tui.type("\r");
        QVERIFY(tui.shows("After."));
        VERIFY_CONTAINS(lastPrompt(user), "later");
    }

    void controlCodesAreShownAndNotObeyed()
    {
        const std::string codes = "\x1b]0;owned\a\x1b[2J\x1b]52;c;eA==\a\u009b\u202e";
        Scratch user({bash(R"(printf 'tool\033]0;owned\007\033[31mred\r')"), say("model" + codes)});
        Tui tui(user);
        QVERIFY(tui.shows(emptyComposer));
        tui.paste("title" + codes);
        tui.type("\r");
        QVERIFY(tui.shows("model␛]0;owned␇␛[2J") && tui.shows("tool␛]0;owned␇red"));
        QCOMPARE(tui.colorOf("red"), -1);
        for (const char *obeyed : {"\x1b]0;", "\x1b]52", "\u009b", "\u202e"})
            QVERIFY2(!tui.bytes.contains(obeyed), obeyed);
    }

    void wideCharactersKeepTheirColumnsThroughResizing_data()
    {
        QTest::addColumn<QString>("locale");
        QTest::newRow("UTF-8") << "C.UTF-8";
        QTest::newRow("C") << "C";
    }
    void wideCharactersKeepTheirColumnsThroughResizing()
    {
        QFETCH(QString, locale);
        Scratch user({say(QString("宽字符").repeated(30).toStdString() + "完")});
        Tui tui(user, {.variables = {{"LC_ALL", locale}}, .typedAhead = "Go\r"});
        QVERIFY(tui.shows("完"));
        tui.type("中文 e\u0301 🙂 👩‍💻 ❤️ end");
        for (const auto &[columns, rows] : {std::pair(80, 24), {41, 20}, {3, 2}, {1, 1}, {100, 30}}) {
            tui.resize(columns, rows);
            if (columns < 10) {
                Tui::pause(Milliseconds(50));
                continue;
            }
            QVERIFY(tui.comes([&] {
                return tui.rowOf("中文 e\u0301 🙂") == rows - 3
                       && tui.cellAt(rows - 3, columns - 2).chars[0] == U'│' && tui.text().count("宽") == 30
                       && tui.has("完");
            }));
        }
    }

    void aLongSessionScrollsToItsStartAndIsStillWhenIdle()
    {
        std::vector<Reply> replies;
        for (int turn = 1; turn <= 3; ++turn) {
            std::string text;
            for (int number = 1; number <= 40; ++number)
                text += fill("Point %1.%2;\n\n", turn, number);
            replies.push_back(say(text));
        }
        Scratch user(replies);
        for (const std::vector<std::string> &flags :
             {std::vector<std::string>(), {"--continue"}, {"--continue"}})
            QCOMPARE(user.run(flags).code, 0);
        Tui tui(user, {.words = {"--continue"}});
        QVERIFY(tui.shows("Point 3.40;"));
        QVERIFY(tui.comes([&] {
            tui.type(pageUp);
            Tui::pause(Milliseconds(20));
            return tui.has("Point 1.1;") && tui.has("┃ Do the task.");
        }));
        tui.type(pageDown);
        QVERIFY(tui.loses("Point 1.1;") && tui.shows("More below"));
        tui.type("\x1b[1;5F");
        QVERIFY(tui.shows("Point 3.40;"));

        const auto wakeUps = [&] {
            const QString status = qs(user.read(fill("/proc/%1/status", tui.program.processId())));
            return status.mid(status.indexOf("voluntary_ctxt_switches"));
        };
        QVERIFY(eventually([&] {
            const QString before = wakeUps();
            Tui::pause(Milliseconds(1200));
            return wakeUps() == before;
        }));

        tui.type("\x0e");
        QVERIFY(tui.shows("New line"));
        tui.type("\x12");
        QVERIFY(tui.shows("Open a session") && tui.shows("▌ "));
        tui.type("\r");
        QVERIFY(tui.shows("Point 3.40;"));
    }

    void slashCommandsChooseTheModelAgentLayoutAndTheme()
    {
        Scratch user;
        Tui tui(user);
        QVERIFY(tui.shows("Standard"));
        tui.type("/agent\rminimal\r");
        QVERIFY(tui.loses("Standard") && tui.shows("Minimal"));
        tui.type("/model\r");
        QVERIFY(tui.shows("deepseek/deepseek-flash"));
        tui.type("deepseek/deepseek-flash\r/ui\rfocus\r");
        QVERIFY(tui.loses("Mention a file") && tui.shows(emptyComposer));
        QCOMPARE(user.read(user.graftHome / "tui-preset"), "focus\n");
        QVERIFY(!user.exists(user.graftHome / "ui-preset"));
        tui.type("/theme\rlight\rHello\r");
        QVERIFY(tui.shows("DONE"));
        QCOMPARE(tui.cellAt(10, 0).bg.indexed.idx, 231);
        QVERIFY(user.model.requests.at(0).body["model"] == "deepseek-flash");
    }

    void aFirstRunSaysWhatToDoAndTakesAKey()
    {
        Scratch user;
        Tui tui(user, {.words = {}, .variables = {{"DEEPSEEK_API_KEY", ""}}});
        QVERIFY(tui.shows("Graft needs a model") && tui.shows("/provider"));
        tui.type("/provider\rdeepseek\r");
        tui.paste("sk-scripted-secret");
        QVERIFY(tui.shows("••••••"));
        tui.type("\r");
        QVERIFY(tui.loses("Graft needs a model") && tui.loses("No model"));
        QVERIFY(!tui.bytes.contains("sk-scripted"));
    }

    void noColorUsesNoneAndWarningsStayOffTheScreen()
    {
        Scratch user;
        Tui tui(user, {.variables = {{"NO_COLOR", "1"}}});
        QVERIFY(tui.shows("Standard"));
        tui.type("/theme\rdark\r");
        user.write(user.profilePatch,
                   "- { id: nonesuch, disabled: true }\n- { id: tui-tips, disabled: true }");
        QVERIFY(tui.shows("nonesuch") && tui.loses("Mention a file"));
        QCOMPARE(tui.colorOf("Graft 0"), -1);
        QVERIFY(eventually([&] { return user.read(user.graftHome / "tui.log").contains("nonesuch"); }));
        QVERIFY(!tui.bytes.contains("graft: "));
    }

    void everyRowReloadsWithTheDraftKept()
    {
        Scratch user({bash("echo hello"), say("```sh\nif true; then :; fi\n```")});
        Tui tui(user, {.typedAhead = "Go\r"});
        QVERIFY(tui.shows("then") && tui.comes([&] { return tui.colorOf("then") == magenta; }));
        tui.type("draft\x10");
        QVERIFY(tui.shows("All commands"));
        tui.type("reload\r");
        QVERIFY(tui.comes([&] { return qs(tui.bytes).count("\x1b[?2004h") == 2; }));
        QVERIFY(tui.shows("› draft") && tui.shows("Ran echo hello"));
        QVERIFY(tui.comes([&] { return tui.colorOf("then") == magenta; }));
        QCOMPARE(user.read(user.graftHome / "tui.log"), "");
    }
};

QTEST_GUILESS_MAIN(TuiTest)
#include "tui_test.moc"
