#include "client/navigation.h"
#include "desktop.h"
#include "widgets/callslots.h"
#include "widgets/imageview.h"
#include "widgets/linkbutton.h"
#include "widgets/outputview.h"
#include "widgets/overlay.h"
#include "widgets/windowslots.h"

#include <QBuffer>
#include <QScrollBar>

using namespace graft;
using namespace graft::test;

namespace {

Reply askingCommand(std::string command)
{
    return callTool("bash", {{"command", std::move(command)}, {"description", "Fetch"}, {"network", true}});
}

Reply write(std::string path, std::string content)
{
    return callTool("write", {{"file_path", std::move(path)}, {"content", std::move(content)}});
}

std::string repeated(const std::string &text, size_t times)
{
    return join(std::vector(times, text), "");
}

} // namespace

class CardsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aPathInACardOpensTheFileAtItsLine()
    {
        Scratch user({callTool("read", {{"file_path", "./a.txt"}, {"offset", 2}}),
                      callTool("edit", {{"file_path", "a.txt"}, {"old_string", "c"}, {"new_string", "d"}})});
        user.write("a.txt", "a\nb\nc\n");
        QStringList opened;
        const Desktop desktop(user);
        desktop.tree.root.on<OpenFile>(
            [&](const FileLocation &file) { opened << qs(fill("%1 %2", file.path, file.line)); });
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(desktop.shows("Edited"));
        for (QAbstractButton *button : desktop.window()->findChildren<QAbstractButton *>()) {
            if (button->isVisible() && button->accessibleName().startsWith("Explored"))
                button->click();
        }
        for (auto *path :
             {desktop.get<QAbstractButton>("Open a.txt"), desktop.get<QAbstractButton>("Open ./a.txt")})
            path->click();
        QCOMPARE(opened, QStringList({"a.txt 3", "./a.txt 2"}));
    }

    void anotherPluginPutsAButtonInACardsHeader()
    {
        Scratch user({bash("true"), write("a.txt", "a\n")});
        std::string undone;
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        const Effect action = desktop.tree.service<Slots>().fill<slot::CallActions>(
            desktop.tree.root, "mine",
            {"Take back", [](const ToolUse &use) { return use.diff().has_value(); },
             [&](const ToolUse &use, int64_t) { undone = use.diff()->path; }});
        QVERIFY(desktop.get("Created a.txt")->isAncestorOf(desktop.get("Take back")));
        desktop.click("Take back");
        QCOMPARE(undone, "a.txt");
        action.dispose();
        QVERIFY(eventually([&] { return !desktop.find("Take back"); }));
    }

    void aLongCommandShowsWholeAndItsOutputExpandsToTheStart()
    {
        Scratch user({bash("echo first\nseq 1000 2500")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(desktop.get<QPlainTextEdit>("Command")->toPlainText(), "$ echo first\nseq 1000 2500");
        QVERIFY(!desktop.get<OutputView>("Output")->text().contains("first"));
        desktop.click("Show all");
        QVERIFY(desktop.get<OutputView>("Output")->text().startsWith("first\n1000\n"));
    }

    void aCommandThatWrapsShowsWholeAtAnyWidth()
    {
        Scratch user({bash("true" + repeated(" word", 50))});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        for (const int width : {1440, 900}) {
            desktop.window()->resize(width, 600);
            QVERIFY(eventually([&] {
                const auto *command = desktop.get<QPlainTextEdit>("Command");
                return command->document()->lineCount() > 2 && command->verticalScrollBar()->maximum() == 0;
            }));
        }
    }

    void aDeniedOrStoppedCallShowsNoInstructionsForTheModel()
    {
        Scratch user({askingCommand("true"), askingCommand("false"), bash("echo begun; sleep 60")});
        const Desktop desktop(user);
        const auto outputOf = [&](const QString &card) {
            const auto *view = desktop.get(card)->findChild<OutputView *>();
            return view ? view->text() : QString();
        };
        desktop.send("Go");
        for (const std::string message : {"", "Not now"}) {
            const auto &approvals = desktop.session().conversation().status().approvals;
            QVERIFY(eventually([&] {
                return !approvals.empty() && approvals[0].subject == (message.empty() ? "true" : "false");
            }));
            desktop.session().answer(approvals[0].id,
                                     {.outcome = api::ApprovalOutcome::Rejected, .message = message});
        }
        QVERIFY(eventually([&] { return outputOf("Run echo begun; sleep 60") == "begun"; }));
        desktop.click("Stop");
        QVERIFY(desktop.finishes("stopped"));
        QCOMPARE(outputOf("Run true"), "");
        QCOMPARE(outputOf("Run false"), "Not now");
        QCOMPARE(outputOf("Run echo begun; sleep 60"), "begun");
    }

    void aPathInAnAnswerOrAPlanOpensItsFile()
    {
        const std::string path = "`" + repeated("folder/", 6) + "a.txt:2`";
        Scratch user({say(path), callTool("exit_plan_mode", {{"plan", path}})});
        const Desktop desktop(user);
        int opened = 0;
        desktop.tree.root.on<OpenFile>([&](const FileLocation &file) { opened = file.line; });
        const auto opensFrom = [&](const QString &name) {
            opened = 0;
            return eventually([&] {
                QWidget *view = desktop.get<TranscriptView>(name)->viewport();
                for (int y = 0; y < 300 && !opened; y += 8)
                    QTest::mouseClick(view, Qt::LeftButton, {}, {view->width() / 2 - 200, y});
                return opened == 2;
            });
        };
        desktop.send("Go");
        QVERIFY(desktop.finishes("a.txt"));
        QVERIFY(opensFrom("Conversation"));
        desktop.press(Qt::Key_L, Qt::ControlModifier);
        desktop.send("/plan it");
        QVERIFY(opensFrom("Plan text"));
    }

    void aLongDiffExpands()
    {
        Scratch user({write("a.txt", repeated("a\n", 100))});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        desktop.click("Show 84 more lines");
        QVERIFY(eventually([&] { return desktop.get("Changes to a.txt")->height() > 100 * 12; }));
    }

    void aBackgroundCommandAndItsJobHaveCards()
    {
        Scratch user(
            {callTool("bash",
                      {{"command", "sleep 60"}, {"description", "Wait"}, {"run_in_background", true}}),
             callTool("job_list", Json::object())});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(desktop.get("Started sleep 60") && desktop.shows("List jobs"));
        QVERIFY(desktop.get<OutputView>("Output")->text().endsWith("(running): sleep 60"));
    }

    void aSearchListsItsSourcesAsLinks()
    {
        const Scratch user;
        const Desktop desktop(user);
        const Contribution view = desktop.tree.service<Slots>().find<slot::ToolViews>("web_search");
        const std::unique_ptr<slot::ToolCard> card(valueOf<slot::ToolViews>(view).make());
        card->present(
            {.name = "web_search",
             .arguments = R"({"queries": ["a", "b"]})",
             .state = ToolUse::State::Done,
             .result = "# a\n\nTitle\nhttps://a.test/1\nSnippet\n\n# b\n\nhttps://b.test/2\nhttps://c.test",
             .meta = {{"count", 2}}});
        QCOMPARE(card->accessibleName(), "Web search a · b");
        QStringList links;
        for (const LinkButton *link : card->findChildren<LinkButton *>()) {
            if (!link->toolTip().isEmpty())
                links << link->label();
        }
        QCOMPARE(links, QStringList({"Title", "https://b.test/2"}));
    }

    void theImageThatTheModelViewedIsShown()
    {
        Scratch user({callTool("read_image", {{"file_path", "red.png"}})});
        QImage image(60, 40, QImage::Format_RGB32);
        image.fill(Qt::red);
        QBuffer png;
        image.save(&png, "png");
        user.write("red.png", png.data().toStdString());
        const Desktop desktop(user, {"--model", "deepseek/deepseek-flash"});
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        const auto *view = desktop.get<ImageView>("Image: red.png");
        QVERIFY(eventually([&] { return view->picture().size() == image.size(); }));
        QVERIFY(view->picture().toImage().pixelColor(30, 20).red() > 240);
    }

    void anApprovalShowsHiddenCharactersAndAllOfALongCommandInASmallWindow()
    {
        const std::string rest = repeated("echo more\n", 200) + "touch ran";
        Scratch user({askingCommand("echo a\u200b\u202e\u00a0\x1b\U000e0041\r\n" + rest)});
        const Desktop desktop(user);
        desktop.window()->resize(900, 600);
        desktop.send("Go");
        const QString shown = "echo a⟨U+200B⟩⟨U+202E⟩⟨U+00A0⟩⟨U+001B⟩⟨U+E0041⟩⟨U+000D⟩\n" + qs(rest);
        QCOMPARE(desktop.get<QPlainTextEdit>("What is asked")->toPlainText(), shown);
        QVERIFY(desktop.shows("There is more than fits here."));
        QCOMPARE(desktop.window()->size(), QSize(900, 600));
        const QWidget *allow = desktop.get("Allow once");
        QCOMPARE(desktop.window()->childAt(allow->mapTo(desktop.window(), allow->rect().center())), allow);

        desktop.press(Qt::Key_R, Qt::AltModifier);
        const auto *all = desktop.get<QPlainTextEdit>("All that is asked");
        QCOMPARE(all->toPlainText(), shown);
        desktop.press(Qt::Key_End, Qt::ControlModifier);
        QVERIFY(all->verticalScrollBar()->value() > 100);
        desktop.press(Qt::Key_Escape);
        desktop.press(Qt::Key_Y, Qt::AltModifier);
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(user.exists("ran"));
    }

    void anApprovalShowsALongPathWholeAndOnlyItsDiffScrolls()
    {
        Scratch user({write(".git/" + repeated("deep/", 20) + "file", repeated("line\n", 200))});
        const Desktop desktop(user);
        desktop.window()->resize(900, 600);
        desktop.send("Go");
        const QWidget *card = desktop.get("Allow once")->parentWidget();
        desktop.send("One");
        desktop.send("Two");
        QVERIFY(desktop.get("Queued messages"));
        QTRY_COMPARE(std::ranges::count_if(card->findChildren<QScrollBar *>(), &QWidget::isVisible), 1);
    }

    void aShortApprovalGivesNoWarningAndALongLineCanBeReadToItsEnd()
    {
        const std::string content = std::string(5000, 'x') + "end\n";
        Scratch user({askingCommand("true"), write(".git/config", content)});
        const Desktop desktop(user);
        desktop.send("Go");
        desktop.get("Allow once");
        QCoreApplication::processEvents();
        QVERIFY(desktop.hides("There is more than fits here."));
        desktop.click("Allow once");
        desktop.click("Read it all");
        VERIFY_CONTAINS(
            desktop.window()->findChild<Overlay *>()->findChild<LinesView *>()->text().toStdString(),
            trimmed(content));
    }
};

QTEST_MAIN(CardsTest)
#include "cards_test.moc"
