#include "api/archive.h"
#include "client/preferences.h"
#include "composing.h"

#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>

using namespace graft;
using namespace graft::test;

namespace {

Reply held(std::string text)
{
    return {.text = {std::move(text)}, .hold = true};
}

void drop(const Path &file)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qs(file.native()))});
    const QPoint middle = Desktop::window()->rect().center();
    QDragEnterEvent enter(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(Desktop::window(), &enter);
    QDropEvent release(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(Desktop::window(), &release);
}

void paste()
{
    Desktop::press(Qt::Key_V, Qt::ControlModifier);
}

std::vector<Path> filesUnder(const Path &folder, std::string_view ending = {})
{
    std::vector<Path> files;
    std::error_code absent;
    for (auto entry = std::filesystem::recursive_directory_iterator(folder, absent); entry != end(entry);
         entry.increment(absent)) {
        if (entry->is_regular_file(absent) && entry->path().native().ends_with(ending))
            files.push_back(entry->path());
    }
    return files;
}

[[nodiscard]] bool drafts(const QString &text)
{
    const bool cameTrue = eventually([&] { return Desktop::draft() == text; });
    if (!cameTrue)
        qWarning("The draft is: %s", qUtf8Printable(Desktop::draft()));
    return cameTrue;
}

bool hasQueued(const Desktop &desktop, size_t count)
{
    return eventually([&] { return desktop.session().conversation().status().inbox.size() == count; });
}

} // namespace

class ComposerTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void mentionsAreRankedSkipWhatIsIgnoredAndReachTheModel()
    {
        Scratch user;
        for (const char *file : {"src/domain.c", "src/deep/er/main.c", "src/main.c", "src/my_api_node.c",
                                 "build/main.c", "src/mainframe.c", "文档/季度 报告.md"})
            user.write(file, "");
        user.write(".gitignore", "build/\r\n");
        const Desktop desktop(user);
        desktop.type("Mail a@b or see @MAIN");
        QVERIFY(lists({"main.c (src)", "main.c (src/deep/er)", "mainframe.c (src)", "domain.c (src)",
                       "my_api_node.c (src)"}));
        QCOMPARE(rowsOf("Completions").size(), 5);
        desktop.press(Qt::Key_Down);
        desktop.press(Qt::Key_Return);
        commit("和@文档");
        QVERIFY(lists({"文档/"}));
        desktop.press(Qt::Key_Tab);
        commit("报");
        QVERIFY(lists({"季度 报告.md (文档)"}));
        desktop.press(Qt::Key_Tab);
        QVERIFY(drafts("Mail a@b or see @src/deep/er/main.c 和@\"文档/季度 报告.md\" "));

        user.write("fresh.txt", "");
        desktop.type("@fresh");
        QVERIFY(lists({"fresh.txt"}));
        desktop.send(".txt");
        QVERIFY(desktop.finishes("DONE"));
        VERIFY_CONTAINS(user.model.requests.at(0).text(), "季度 报告.md\\\" @fresh.txt\"");
    }

    void escapeClosesTheListBeforeItStopsTheTurn()
    {
        Scratch user({held("Halfway"), held("More")});
        user.write("a.c", "");
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.shows("Halfway"));
        desktop.type("@");
        QVERIFY(lists({"a.c"}));
        desktop.press(Qt::Key_Escape);
        QVERIFY(!desktop.find("Completions"));
        desktop.send("x");
        QVERIFY(hasQueued(desktop, 1) && user.model.isHolding());
        desktop.press(Qt::Key_Escape);
        QVERIFY(desktop.finishes("Stopped."));
        desktop.click("Send now");
        QVERIFY(desktop.shows("More"));
    }

    void aSlashOffersCommandsSkillsAndTheWindowsOwn()
    {
        Scratch user;
        user.write(
            user.graftHome / "skills/review/SKILL.md",
            "---\nname: review\ndescription: Review a change\nargument-hint: <branch>\n---\nLook closely.");
        const Desktop desktop(user);
        desktop.type("/rev");
        QVERIFY(lists({"/review (Review a change)"}));
        QCOMPARE(desktop.find<RowList>("Completions")->currentRow()->hint, "<branch>");
        desktop.press(Qt::Key_Return);
        desktop.send("main /mod");
        QVERIFY(desktop.finishes("DONE"));
        VERIFY_CONTAINS(user.model.requests.at(0).text(), "Look closely.");

        desktop.send("/model");
        desktop.send("v4-pro");
        QVERIFY(desktop.get("Model: DeepSeek V4 Pro"));
        desktop.type("/perm");
        QVERIFY(lists({"/permission (Choose what the agent may do)"}));
        desktop.press(Qt::Key_Return);
        desktop.send("read");
        QVERIFY(desktop.get("Permission: Read only"));
        desktop.send("/effort");
        desktop.send("high");
        desktop.send("Again");
        QVERIFY(eventually([&] { return user.model.requests.size() == 2; }));
        QCOMPARE(user.model.requests.at(1).body.at("reasoning_effort"), "high");
        desktop.send("/new");
        QVERIFY(desktop.session().isBlank() && desktop.draft().isEmpty());
    }

    void aPastedImageIsShrunkAndABadOneIsRefusedByName()
    {
        Scratch user;
        const Desktop desktop(user, {"--model", "deepseek/deepseek-flash"});
        drop(user.write(user.root / "cut.png", pngOf({300, 300}).substr(0, 100)));
        QVERIFY(desktop.shows("cut.png was not attached: it is damaged"));
        std::filesystem::resize_file(user.write(user.root / "vast.jpg", ""), 33 << 20);
        drop(user.root / "vast.jpg");
        QVERIFY(desktop.shows("vast.jpg was not attached: it is over the limit of 32 MiB."));
        drop(user.home);
        QVERIFY(desktop.shows("it is a folder outside the workspace"));
        auto *unusual = new QMimeData;
        unusual->setData("image/ppm", "P3 1 1 255 0 0 0\n");
        unusual->setImageData(QImage(1, 1, QImage::Format_RGB32));
        QApplication::clipboard()->setMimeData(unusual);
        paste();
        QVERIFY(desktop.shows("Pasted image was not attached: it is not a PNG"));

        QApplication::clipboard()->setImage(QImage::fromData(QByteArray::fromStdString(pngOf({90, 9000}))));
        paste();
        desktop.send("What is this?");
        QVERIFY(desktop.finishes("DONE"));
        const Json content = user.model.requests.at(0).history().back().at("content");
        QCOMPARE(content.at(0).at("text"), "What is this?");
        const QString address = qs(content.at(1).at("image_url").at("url").get<std::string>());
        QCOMPARE(QImage::fromData(QByteArray::fromBase64(address.section(',', 1).toLatin1())).size(),
                 QSize(20, 2000));
        QVERIFY(!desktop.find("Attachments"));
        QVERIFY(filesUnder(user.graftHome / "attachments").empty());

        desktop.press(Qt::Key_M, Qt::ControlModifier);
        desktop.send("v4-pro");
        auto *file = new QMimeData;
        file->setData("image/png", QByteArray::fromStdString(pngOf({90, 90})));
        QApplication::clipboard()->setMimeData(file);
        paste();
        QVERIFY(desktop.shows("DeepSeek V4 Pro cannot see images"));
        desktop.press(Qt::Key_Return);
        QVERIFY(eventually([&] { return user.model.requests.size() == 2; }));
        QVERIFY(!user.model.requests.at(1).text().contains("image_url"));
    }

    void aFileFromElsewhereIsCopiedForTheToolsAndGoesWithTheLastSessionThatNamesIt()
    {
        Scratch user({bash("true"), say("Ready.")});
        const Desktop desktop(user);
        desktop.send("Start the sandbox");
        QVERIFY(desktop.finishes("Ready."));
        const Path kept = user.graftHome / "attachments";
        drop(user.write(user.root / "unwanted.txt", ""));
        QVERIFY(desktop.shows("A copy"));
        desktop.click("Remove unwanted.txt");
        QVERIFY(eventually([&] { return filesUnder(kept).empty(); }));

        const std::string data = std::string(700'000, '\n') + "the last line\n";
        drop(user.write(user.root / "sales 报告.csv", data));
        drop(user.write("src/a.c", ""));
        QVERIFY(desktop.shows("A copy") && desktop.shows("In the workspace"));
        const Path copy = filesUnder(kept).at(0);
        QVERIFY(user.read(copy) == data);
        user.model.add({bash(fill("tail -n 1 '%1'", copy))});
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.finishes("DONE"));
        VERIFY_CONTAINS(user.model.requests.at(2).text(), "Attached file: src/a.c");
        VERIFY_CONTAINS(user.model.requests.at(2).text(), "Attached file: " + copy.string());
        VERIFY_CONTAINS(user.results().at(1), "the last line");
        const std::string fork =
            wait(desktop.connection().call<api::ForkSession>({desktop.session().id()}, {})).id;
        drop(user.write(user.root / "later.txt", ""));
        QVERIFY(desktop.shows("A copy"));
        wait(desktop.connection().call<api::RemoveSession>({desktop.session().id()}, {}));
        QVERIFY(user.read(copy) == data && filesUnder(kept, "later.txt").empty());
        wait(desktop.connection().call<api::RemoveSession>({fork}, {}));
        QVERIFY(filesUnder(kept).empty());
    }

    void allTheFilesChosenInTheDialogAreAttached()
    {
        const Scratch user;
        for (const char *name : {"a.txt", "b c.txt"})
            user.write(user.root / name, "x");
        const Desktop desktop(user);
        desktop.press(Qt::Key_U, Qt::ControlModifier);
        auto *dialog = desktop.get<QFileDialog>("");
        dialog->setDirectory(qs(user.root.native()));
        auto *names = dialog->findChild<QLineEdit *>("fileNameEdit");
        names->setText(R"("a.txt" "b c.txt")");
        QTest::keyClick(names, Qt::Key_Return);
        QVERIFY(desktop.get("Remove a.txt") && desktop.get("Remove b c.txt"));
    }

    void theExportCommandSavesTheSession()
    {
        const Scratch user;
        const Desktop desktop(user);
        desktop.send("Keep these words");
        QVERIFY(desktop.finishes("DONE"));
        desktop.send("/export");
        auto *name = desktop.get<QFileDialog>("")->findChild<QLineEdit *>("fileNameEdit");
        name->setText(qs((user.work / "saved.md").native()));
        QTest::keyClick(name, Qt::Key_Return);
        QVERIFY(desktop.shows("Exported to"));
        VERIFY_CONTAINS(user.read("saved.md"), "Keep these words");
        QCOMPARE(user.model.requests.size(), 1);
    }

    void theKeyOfACardThatHasGoneTypesNothing()
    {
        const Scratch user;
        const Desktop desktop(user);
        desktop.press(Qt::Key_Y, Qt::AltModifier);
        QCOMPARE(desktop.draft(), "");
    }

    void whatIsTypedInTheTranscriptGoesToTheComposer()
    {
        const Scratch user;
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        desktop.get("Conversation")->setFocus();
        for (const char *key : {"H", "i"})
            desktop.type(key);
        QCOMPARE(desktop.draft(), "Hi");
        QVERIFY(desktop.get("Message")->hasFocus());
    }

    void aLongPasteAndAnotherSessionBecomeAttachments()
    {
        Scratch user({say("Round once.")});
        const Desktop desktop(user);
        desktop.send("Invoice rounding");
        QVERIFY(desktop.finishes("Round once."));
        desktop.press(Qt::Key_N, Qt::ControlModifier);
        desktop.type("As in @invo");
        QVERIFY(lists({"Invoice rounding (my project é)"}));
        desktop.press(Qt::Key_Return);
        for (const int size : {50'000, 5'000'000}) {
            QApplication::clipboard()->setText(QString(size, 'x'));
            paste();
        }
        QVERIFY(drafts("As in \"Invoice rounding\" "));
        desktop.press(Qt::Key_Return);
        QVERIFY(eventually([&] { return user.model.requests.size() == 2; }));
        QVERIFY(user.model.requests.at(1).text().contains(std::string(50'000, 'x')));
        const Path kept = user.graftHome / "attachments";
        QCOMPARE(file_size(filesUnder(kept, "pasted.txt").at(0)), 5'000'000);
        VERIFY_CONTAINS(user.read(filesUnder(kept, "Invoice rounding.md").at(0)), "Round once.");
    }

    void upRecallsThisWorkspacesPromptsAndNeverReplacesADraft()
    {
        Scratch user({say("A."), say("B."), say("C."), say("D.")});
        {
            const Desktop desktop(user);
            for (const auto &[prompt, reply] : {std::pair("One", "A."), {"Two", "B."}, {"Two", "C."}}) {
                desktop.send(prompt);
                QVERIFY(desktop.finishes(reply));
            }
            desktop.session().openNew(user.write(user.root / "other/a", "").parent_path());
            desktop.send("Elsewhere");
            QVERIFY(desktop.finishes("D."));
        }
        const Desktop desktop(user);
        desktop.press(Qt::Key_Up);
        QVERIFY(drafts("Two"));
        desktop.press(Qt::Key_Up);
        desktop.press(Qt::Key_Up);
        QVERIFY(drafts("One"));
        desktop.press(Qt::Key_Down);
        QVERIFY(drafts("Two"));
        desktop.press(Qt::Key_Down);
        QVERIFY(drafts(""));
        desktop.press(Qt::Key_Up);
        desktop.type(" more");
        desktop.press(Qt::Key_Up);
        desktop.press(Qt::Key_Down);
        QCOMPARE(desktop.draft(), "Two more");
    }

    void aDraftIsOnTheDiskWhileItsWindowLivesAndOnlyThenAdopted()
    {
        const Scratch user;
        const Path folder = user.graftHome / "drafts";
        Path file;
        std::string atCrash;
        {
            const Desktop desktop(user);
            drop(user.write("a.png", pngOf({8, 8})));
            QVERIFY(desktop.get("Remove Image"));
            desktop.type("Half a thought");
            QVERIFY(eventually([&] {
                const std::vector<Path> files = filesUnder(folder, ".json");
                return !files.empty() && (atCrash = user.read(file = files[0])).contains("Half a thought");
            }));
            QVERIFY(!tryLockFile(Path(file).replace_extension("lock")));
        }
        user.write(file, atCrash);
        {
            const Descriptor otherWindow = tryLockFile(Path(file).replace_extension("lock"));
            const Desktop desktop(user);
            QCOMPARE(desktop.draft(), "");
        }
        const Desktop desktop(user);
        QCOMPARE(desktop.draft(), "Half a thought");
        QVERIFY(desktop.get("Remove Image"));
        desktop.press(Qt::Key_Return);
        QVERIFY(eventually([&] { return filesUnder(folder).empty(); }));
    }

    void anEarlierVersionsDraftLoadsAndStaysWithItsFolder()
    {
        const Scratch user;
        const Path other = user.write(user.root / "other/a", "").parent_path();
        user.write(user.graftHome / "drafts.json",
                   fill(R"({"%1": {"chosen": {}, "draft": "For the other", "folder": "%2", "isNew": true}})",
                        api::newId(), other));
        {
            const Desktop desktop(user);
            QCOMPARE(desktop.draft(), "");
            desktop.type("For this one");
            desktop.session().openNew(user.home);
            QCOMPARE(desktop.draft(), "");
        }
        const Desktop desktop(user);
        QCOMPARE(desktop.draft(), "For this one");
        desktop.session().openNew(other);
        QCOMPARE(desktop.draft(), "For the other");
    }

    void aQueuedMessageIsRemovedEditedSteeredOrSentAtOnce()
    {
        Scratch user({held("Halfway")});
        const Desktop desktop(user);
        desktop.tree.service<Preferences>().set({"composer", "enter"}, "next-turn");
        desktop.send("Go");
        QVERIFY(desktop.shows("Halfway"));
        desktop.send("Never mind");
        QVERIFY(hasQueued(desktop, 1) && desktop.shows("Next turn"));
        desktop.click("Remove from the queue");
        QVERIFY(hasQueued(desktop, 0));

        drop(user.write("a.c", ""));
        desktop.type("Look");
        desktop.press(Qt::Key_Return, Qt::AltModifier);
        QVERIFY(hasQueued(desktop, 1) && desktop.shows("Next step"));
        desktop.click("Edit");
        QVERIFY(drafts("Look") && desktop.get("Remove a.c") && hasQueued(desktop, 0));
        desktop.send(" here");
        QVERIFY(hasQueued(desktop, 1));
        desktop.click("Steer now");
        QVERIFY(desktop.shows("Next step") && hasQueued(desktop, 1) && user.model.isHolding());
        desktop.click("Send now");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(user.model.requests.size(), 2);
        VERIFY_CONTAINS(user.model.requests.at(1).text(), "Look here");
        QVERIFY(!user.model.requests.at(1).text().contains("Never mind"));
    }

    void everyFieldLeavesItsKeysToAnInputMethodThatComposes()
    {
        Scratch user({held("Halfway")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.shows("Halfway"));
        const auto composeAndPress = [] {
            QInputMethodEvent composing("ni", {});
            QApplication::sendEvent(Desktop::window()->focusWidget(), &composing);
            for (const Qt::Key key : {Qt::Key_Up, Qt::Key_Return, Qt::Key_Escape})
                Desktop::press(key);
            commit("你");
        };
        composeAndPress();
        desktop.press(Qt::Key_M, Qt::ControlModifier);
        composeAndPress();
        QCOMPARE(desktop.get<QLineEdit>("Choose a model")->text(), "你");
        desktop.press(Qt::Key_Escape);
        user.model.release({" to the end."});
        QVERIFY(desktop.finishes("Halfway to the end."));
        QCOMPARE(desktop.draft(), "你");
    }

    void theContextIsBrokenDownAndCompactedWithoutTouchingTheDraft()
    {
        const Json usage{
            {"prompt_tokens", 4000}, {"prompt_cache_hit_tokens", 3000}, {"completion_tokens", 10}};
        Scratch user(
            {{.raw = {chatDelta({{"content", "Hi."}}, "stop"),
                      sseEvent({{"choices", Json::array()}, {"usage", usage}}), "data: [DONE]\n\n"}}});
        const Desktop desktop(user, {"--model", "deepseek/deepseek-flash"});
        desktop.send("Go");
        QVERIFY(desktop.finishes("1% · 75% cached · <$0.01"));
        desktop.type("Unsent");
        desktop.click("Context and cost");
        QVERIFY(desktop.shows("Tool definitions") && desktop.shows("(75%)"));
        desktop.click("Compact now");
        QVERIFY(desktop.shows("/compact"));
        QCOMPARE(desktop.draft(), "Unsent");
    }

    void anEarlierQuestionCanBeAnsweredAgain()
    {
        Scratch user({callTool("ask_user_question", Json::parse(R"({"questions": [
            {"id": "a", "question": "Which?", "options": [{"label": "Red"}, {"label": "Blue"}]},
            {"id": "b", "question": "Why?"}]})"))});
        const Desktop desktop(user);
        desktop.send("Go");
        for (const char *button : {"Red", "Back", "Blue", "Skip"})
            desktop.click(button);
        QVERIFY(desktop.finishes("DONE"));
        VERIFY_CONTAINS(user.results().at(0), "Blue");
        QVERIFY(!user.results().at(0).contains("Red"));
    }

    void theToDoListMovesAboveTheComposerInANarrowWindow()
    {
        const Json find{{"content", "Find it"}, {"status", "in_progress"}};
        const Json dropped{{"content", "Drop it"}, {"status", "pending"}};
        Scratch user(
            {callTool("todo_write", {{"todos", {find, dropped, dropped}}}), say("Planned."),
             callTool("todo_write", {{"todos", {find, {{"content", "Mend it"}, {"status", "pending"}}}}})});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("Planned.") && desktop.get("To do: Drop it"));
        desktop.send("Again");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(desktop.get("To do: Mend it") && desktop.get("In progress: Find it"));
        QVERIFY(!desktop.find("To do: Drop it"));
        QVERIFY(desktop.get("Plan steps") && !desktop.find("Show the plan's steps"));
        desktop.window()->resize(900, 600);
        desktop.click("Show the plan's steps");
        QVERIFY(desktop.get("To do: Mend it") && !desktop.find("Plan steps"));
    }
};

QTEST_MAIN(ComposerTest)
#include "composer_test.moc"
