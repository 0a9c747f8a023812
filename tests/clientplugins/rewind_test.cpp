#include "api/log.h"
#include "client/navigation.h"
#include "clientplugins/desktop.h"
#include "widgets/changelist.h"
#include "widgets/windowslots.h"

using namespace graft;
using namespace graft::test;

namespace {

[[nodiscard]] bool lists(const QString &name, const std::string &paths)
{
    std::vector<std::string> listed;
    const bool isSo = eventually([&] {
        listed.clear();
        if (const auto *list = Desktop::find<ChangeList>(name))
            std::ranges::transform(list->files(), std::back_inserter(listed), &api::ChangedFile::path);
        return join(listed, " ") == paths;
    });
    if (!isSo)
        qWarning("Listed: %s", join(listed, " ").c_str());
    return isSo;
}

void clickFile(const QString &name, int row)
{
    const auto *list = Desktop::get<ChangeList>(name);
    wait(nextTurn());
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      list->visualRect(list->model()->index(row, 0)).center());
}

// Moves the mouse down the transcript until a message offers the action.
void actOnFirstMessage(const QString &action)
{
    QWidget *view = Desktop::get<TranscriptView>("Conversation")->viewport();
    for (int y = 0; y < view->height() && !Desktop::find(action); y += 8) {
        const QPointF place(view->width() / 2.0 + 340, y);
        QMouseEvent move(QEvent::MouseMove, place, view->mapToGlobal(place), Qt::NoButton, {}, {});
        QApplication::sendEvent(view, &move);
        wait(nextTurn());
    }
    Desktop::click(action);
}

} // namespace

class RewindTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theTabFollowsARunningTurnAndShowsAnyTurnOrTheWholeSession()
    {
        Scratch user({bash("echo 1 > first"),
                      say("One."),
                      bash("seq 10000 > second"),
                      {.text = {"Two"}, .hold = true}});
        const Desktop desktop(user);
        QVERIFY(desktop.shows("No changes yet"));
        desktop.send("Make one");
        QVERIFY(desktop.finishes("One."));
        QVERIFY(lists("Changed files", "first"));
        desktop.send("Make two");
        QVERIFY(lists("Changed files", "second"));
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        user.model.release();

        std::string opened;
        desktop.tree.root.on<OpenFile>([&](const FileLocation &file) { opened = file.path; },
                                       {.prepend = true});
        desktop.press(Qt::Key_G, Qt::ControlModifier | Qt::ShiftModifier);
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.get("Changes to second"));
        QVERIFY(desktop.shows("+10000"));
        desktop.click("Open the file");
        QCOMPARE(opened, "second");

        desktop.press(Qt::Key_G, Qt::ControlModifier | Qt::ShiftModifier);
        desktop.pick("Changes of: This turn", "Whole session");
        QVERIFY(lists("Changed files", "first second"));
        desktop.pick("Changes of: Whole session", "Make one");
        QVERIFY(lists("Changed files", "first"));
    }

    void aFileIsUndoneAtOnceAndThatIsUndoneToo()
    {
        Scratch user({bash("echo 1 > a; echo 1 > b")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(lists("Changed files", "a b"));
        clickFile("Changed files", 1);
        desktop.click("Undo this file");
        QVERIFY(desktop.shows("Restored 1 file"));
        QVERIFY(user.exists("a") && !user.exists("b"));
        desktop.click("Undo");
        QVERIFY(desktop.shows("The rewind was undone."));
        QCOMPARE(user.read("b"), "1\n");
    }

    void anEditsCardUndoesWhatItsOwnTurnDidToThatFile()
    {
        const auto edit = [](const char *from, const char *to) {
            return callTool("edit", {{"file_path", "a b"}, {"old_string", from}, {"new_string", to}});
        };
        Scratch user({callTool("write", {{"file_path", "a b"}, {"content", "1\n"}}), say("Made."),
                      edit("1", "2"), bash("touch other")});
        const Desktop desktop(user);
        desktop.send("Make it");
        QVERIFY(desktop.finishes("Made."));
        desktop.send("Change it");
        QVERIFY(desktop.finishes("DONE"));
        const auto undoIn = [&](const QString &card) {
            for (auto *button : desktop.get(card)->findChildren<QAbstractButton *>()) {
                if (button->text() == "Undo")
                    return button->click();
            }
        };
        undoIn("Edited a b");
        undoIn("Undo the changes to this file?");
        QVERIFY(desktop.shows("Restored 1 file"));
        QCOMPARE(user.read("a b"), "1\n");
        QVERIFY(user.exists("other") && desktop.shows("Change it"));
    }

    void aRewindAsksAboutTheUsersEditsAndIsUndoneAfterARestart()
    {
        Scratch user({bash("echo 1 | tee a b c"), say("Made them.")});
        std::string id;
        {
            const Desktop desktop(user);
            desktop.send("Go");
            QVERIFY(desktop.finishes("Made them."));
            QVERIFY(lists("Changed files", "a b c"));
            id = desktop.session().id();
            user.write("b", "mine");
            user.write("c", "mine");
            desktop.click("Rewind this turn");
            QVERIFY(lists("Files to restore", "b c a"));
            clickFile("Files to restore", 1);
            desktop.click("Rewind");
            QVERIFY(desktop.shows("b was left as it is"));
            QVERIFY(desktop.hides("Made them."));
            QVERIFY(!user.exists("a") && user.exists("b") && !user.exists("c"));
        }
        const Desktop desktop(user);
        desktop.session().open(id, user.work);
        QVERIFY(desktop.shows("No file changed"));
        desktop.pick("Changes of: This turn", "Rewind");
        desktop.click("Undo this rewind");
        desktop.click("Undo");
        QVERIFY(desktop.shows("Made them."));
        QCOMPARE(user.read("a") + user.read("c"), "1\nmine");
    }

    void anEarlierMessageIsEditedAndSentAgainWithItsImage()
    {
        Scratch user({say("First answer."), bash("echo 1 > a"), say("Second answer."), say("New answer.")});
        const Desktop desktop(user);
        api::Message message = api::userMessage("Look");
        message.content.emplace_back(
            api::ImageBlock{"image/gif", "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="});
        wait(desktop.connection().call<api::Prompt>(
            {desktop.session().id(),
             user.work.string(),
             {api::SessionSetting::of(api::ModelSelection{"deepseek", "scripted"})},
             message},
            {}));
        QVERIFY(desktop.finishes("First answer."));
        desktop.send("More");
        QVERIFY(desktop.finishes("Second answer."));

        actOnFirstMessage("Edit and send again");
        QVERIFY(desktop.get("Edited message")->hasFocus());
        desktop.send(" again");
        QVERIFY(desktop.finishes("New answer."));
        QVERIFY(desktop.hides("Second answer."));
        QVERIFY(!user.exists("a"));
        QVERIFY(desktop.get("Message")->hasFocus());
        const api::EventPage log = wait(desktop.connection().call<api::ReadEvents>(
            {.sessionId = desktop.session().id(), .types = {"user/message"}}, {}));
        QCOMPARE(log.events.size(), 1);
        message.content[0] = api::TextBlock{"Look again"};
        QCOMPARE(dumpJson(log.events[0].data.at("content")), dumpJson(toJson(message.content)));
    }

    void regeneratingAsksOnlyIfFilesWouldChangeAndEscCancels()
    {
        Scratch user({say("Poor answer."), bash("echo 1 > a"), say("Better answer."), say("Best answer.")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("Poor answer."));
        desktop.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(desktop.finishes("Better answer."));
        QVERIFY(desktop.hides("Poor answer."));

        desktop.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(desktop.get("Answer this message again?"));
        desktop.press(Qt::Key_Escape);
        QVERIFY(desktop.hides("Answer this message again?"));
        desktop.press(Qt::Key_R, Qt::ControlModifier);
        desktop.click("Restore the files");
        desktop.get("Answer this message again?")->setFocus();
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.finishes("Best answer."));
        QVERIFY(user.exists("a"));
        VERIFY_CONTAINS(user.model.requests.back().text(), "were not restored");
    }

    void aQueuedMessageFollowsTheOneThatIsSentAgain()
    {
        Scratch user({Reply{.text = {"Halfway"}, .hold = true}, say("Again."), say("Afterwards.")});
        const Desktop desktop(user);
        desktop.send("Build it");
        QVERIFY(desktop.shows("Halfway"));
        desktop.type("Then ship it");
        desktop.press(Qt::Key_Return, Qt::AltModifier);
        QVERIFY(eventually([&] { return !desktop.session().conversation().status().inbox.empty(); }));
        desktop.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(desktop.finishes("Afterwards."));
        VERIFY_CONTAINS(user.model.requests.at(1).text(), "Build it");
        QVERIFY(!user.model.requests.at(1).text().contains("Then ship it"));
        VERIFY_CONTAINS(user.model.requests.at(2).text(), "Then ship it");
    }

    void aCardKeepsItsRoomInASmallWindowWhateverTheView()
    {
        Scratch user({bash("touch a b c")});
        const Desktop desktop(user);
        desktop.window()->resize(900, 600);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        desktop.press(Qt::Key_T, Qt::ControlModifier | Qt::ShiftModifier);
        desktop.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(desktop.get("Restore the files"));
        const QWidget *card = desktop.get("Answer this message again?");
        QVERIFY(eventually([&] { return card->height() >= card->heightForWidth(card->width()); }));
        QVERIFY(eventually([&] { return !desktop.find("Timeline"); }));
    }
};

QTEST_MAIN(RewindTest)
#include "rewind_test.moc"
