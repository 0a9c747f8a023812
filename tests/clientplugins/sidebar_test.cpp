#include "api/archive.h"
#include "client/navigation.h"
#include "client/sessionlist.h"
#include "farmachine.h"

#include <QFileDialog>
#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

constexpr auto both = Qt::ControlModifier | Qt::ShiftModifier;
const QString project = "my project é";

// Leaves the session open, and returns its id.
std::string converse(const Desktop &desktop, const QString &prompt)
{
    Desktop::press(Qt::Key_N, Qt::ControlModifier);
    Desktop::send(prompt);
    if (!desktop.finishes("DONE"))
        throw Error("no reply to %1", prompt);
    placeOfLine("Sessions", prompt);
    return desktop.session().id();
}

void pickFromMenuOf(const QString &line, const QString &item)
{
    const QPoint place = placeOfLine("Sessions", line).center();
    QContextMenuEvent event(QContextMenuEvent::Mouse, place, place);
    QApplication::sendEvent(Desktop::get<QListView>("Sessions")->viewport(), &event);
    Desktop::pickFromOpenMenu(item);
}

std::vector<pid_t> windowsShowing(const std::string &sessionId)
{
    std::vector<pid_t> found;
    for (const auto &process : std::filesystem::directory_iterator("/proc")) {
        QFile file(qs((process.path() / "cmdline").native()));
        if (file.open(QIODevice::ReadOnly) && file.readAll().contains(sessionId.c_str()))
            found.push_back(std::stoi(process.path().filename()));
    }
    return found;
}

} // namespace

class SidebarTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void sessionsRunTogetherAndEachHasItsMark()
    {
        Scratch user({refuse(400, "No."),
                      callTool("bash", {{"command", "true"}, {"description", "Go"}, {"network", true}}),
                      heldReply("Working")});
        const auto marksAre = [](const QStringList &marks) {
            return comesToList("Sessions", QStringList("Workspace") + marks, Qt::AccessibleDescriptionRole);
        };
        {
            const Desktop desktop(user);
            for (const size_t count : {1U, 2U, 3U}) {
                desktop.send(QString("Task %1").arg(count));
                QVERIFY(eventually([&] { return user.model.requests.size() == count; }));
                desktop.press(Qt::Key_N, Qt::ControlModifier);
            }
            QVERIFY(marksAre({"Running", "Waiting for you", "Failed"}));
            letHostCatchUp(desktop);
            user.model.release();
            QVERIFY(marksAre({"Finished, not yet seen", "Waiting for you", "Failed"}));
            clickLine("Sessions", "Task 2");
            desktop.click("Allow once");
            QVERIFY(desktop.finishes("DONE"));
            QVERIFY(marksAre({"", "Finished, not yet seen", "Failed"}));
        }
        const Desktop desktop(user);
        QVERIFY(marksAre({"", "Finished, not yet seen", "Failed"}));
        clickLine("Sessions", "Task 3");
        QVERIFY(marksAre({"", "", "Failed"}));
        clickLine("Sessions", "Task 1");
        desktop.send("Again");
        QVERIFY(marksAre({"", "", ""}));
    }

    void aWorkspaceCollapsesStaysSoAndStartsASession()
    {
        const Scratch user;
        const Path other = user.write(user.root / "other" / "file", "").parent_path();
        {
            const Desktop desktop(user);
            converse(desktop, "Here");
            desktop.session().openNew(other);
            converse(desktop, "There");
            QVERIFY(comesToList("Sessions", {"other", "There", project, "Here"}));
            desktop.press(Qt::Key_B, both);
            desktop.press(Qt::Key_Left);
            QVERIFY(comesToList("Sessions", {"other", project, "Here"}));
        }
        const Desktop desktop(user);
        QVERIFY(comesToList("Sessions", {"other", project, "Here"}));
        const QRect heading = placeOfLine("Sessions", "other");
        QTest::mouseClick(desktop.get<QListView>("Sessions")->viewport(), Qt::LeftButton, {},
                          {heading.right() - 12, heading.center().y()});
        QVERIFY(desktop.session().isBlank() && desktop.session().folder() == other);
        pickFromMenuOf("Here", "New session here");
        QCOMPARE(desktop.session().folder(), user.work.string());
        clickLine("Sessions", "other");
        QVERIFY(comesToList("Sessions", {"other", "There", project, "Here"}));
    }

    void newsOfOneSessionAmongThousandsMovesOnlyThatOne()
    {
        const Scratch user;
        const Desktop desktop(user);
        auto &sessions = desktop.tree.service<SessionList>();
        QVERIFY(eventually([&] { return sessions.isLoaded(); }));
        api::SessionChanges many;
        for (int number = 0; number < 10'000; ++number)
            many.changed.push_back(
                {fill("id-%1", number), fill("/%1", number % 2), fill("S%1", number), 0, number});
        sessions.read(many);
        QCOMPARE(linesOf("Sessions").mid(10, 4), QStringList({"S9981", "Show 4990 more", "0", "S9998"}));
        clickLine("Sessions", "Show 4990");
        QCOMPARE(linesOf("Sessions").size(), 5001 + 12);

        int moves = 0;
        connect(&sessions, &SessionList::reordered, this, [&] { ++moves; });
        api::SessionInfo oldest = many.changed.front();
        oldest.activity = api::Activity::Running;
        for (const int64_t time : {20'000, 20'001, 20'002}) {
            oldest.updatedAt = time;
            sessions.read({.changed = {oldest}});
        }
        QCOMPARE(moves, 1);
        QCOMPARE(linesOf("Sessions").first(3), QStringList({"0", "S0", "S9998"}));
    }

    void aRunInATerminalSendsOnlyItsOwnSession()
    {
        const Scratch user;
        const Desktop desktop(user);
        const std::string earlier = converse(desktop, "Earlier");
        std::vector<api::SessionChanges> items;
        const FiberPtr watcher =
            desktop.tree.root.mount(makePlugin("watcher", [&](Context ctx, Connection &link) {
                link.watch<api::WatchSessions>(
                    ctx, [&](const api::SessionChanges &item) { items.push_back(item); });
            }));
        QVERIFY(eventually([&] { return !items.empty(); }));
        QCOMPARE(user.run().code, 0);
        QVERIFY(comesToList("Sessions", {project, "Do the task.", "Earlier"}));
        QVERIFY(eventually([&] { return items.size() > 1; }));
        for (const api::SessionChanges &item : std::span(items).subspan(1))
            QVERIFY(!item.reset && item.changed.size() == 1 && item.changed[0].id != earlier);
        watcher->dispose();
        wait(desktop.tree.kernel.settled());
    }

    void aSessionIsRenamedInPlaceOrInADialog()
    {
        const Scratch user;
        const Desktop desktop(user);
        converse(desktop, "One");
        converse(desktop, "Two");
        desktop.press(Qt::Key_F2);
        desktop.type("Dropped");
        desktop.press(Qt::Key_Escape);
        desktop.press(Qt::Key_F2);
        QCOMPARE(desktop.get<QLineEdit>("Title")->selectedText(), "Two");
        desktop.send("<b>Bold</b> & co");
        QVERIFY(comesToList("Sessions", {project, "<b>Bold</b> & co", "One"}));
        QVERIFY(desktop.get("Message")->hasFocus());

        desktop.press(Qt::Key_B, both);
        desktop.press(Qt::Key_Down);
        desktop.press(Qt::Key_F2);
        desktop.send("Under the cursor");
        QVERIFY(comesToList("Sessions", {project, "<b>Bold</b> & co", "Under the cursor"}));

        desktop.press(Qt::Key_B, Qt::ControlModifier);
        desktop.pick("Session menu", "Rename");
        desktop.get<QLineEdit>("Rename the session");
        desktop.send(QString(500, 'x'));
        QVERIFY(desktop.shows("The session was not renamed: A title has from 1 to 400 bytes."));
    }

    void anArchivedSessionComesBackByUndoOrFromItsList()
    {
        const Scratch user;
        const Desktop desktop(user);
        const std::string id = converse(desktop, "Old work");
        desktop.press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(desktop.shows("Archived “Old work”.") && comesToList("Sessions", {}));
        QVERIFY(desktop.session().isBlank());
        desktop.click("Undo");
        QVERIFY(desktop.shows("Restored “"));
        QVERIFY(comesToList("Sessions", {project, "Old work"}));
        QCOMPARE(desktop.session().id(), id);

        pickFromMenuOf("Old work", "Archive");
        desktop.click("Archived");
        QVERIFY(comesToList("Open an archived session", {"Old work"}));
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.shows("This session is archived") && desktop.shows("DONE"));
        desktop.click("Restore");
        QVERIFY(comesToList("Sessions", {project, "Old work"}));
        QVERIFY(!desktop.find("Archived") && !desktop.find("Restore"));
    }

    void deletingAsksFirstAndEnterDoesNotAgree()
    {
        const Scratch user;
        const Desktop desktop(user);
        converse(desktop, "Secret");
        desktop.press(Qt::Key_B, both);
        desktop.press(Qt::Key_Delete, both);
        QVERIFY(desktop.shows("Delete “Secret”?"));
        desktop.press(Qt::Key_Return);
        QVERIFY(desktop.hides("Delete “Secret”?"));
        VERIFY_CONTAINS(user.graft({"session", "list"}).out, "Secret");

        pickFromMenuOf("Secret", "Delete");
        desktop.click("Delete");
        QVERIFY(comesToList("Sessions", {}));
        QVERIFY(desktop.session().isBlank() && desktop.hides("DONE"));
        QVERIFY(!user.graft({"session", "list"}).out.contains("Secret"));
    }

    void aDraftOutlivesASessionThatIsDeletedFromElsewhere()
    {
        const Scratch user;
        const Desktop desktop(user);
        const std::string id = converse(desktop, "Doomed");
        desktop.type("Half a thought");
        wait(desktop.connection().call<api::RemoveSession>({id}, {}));
        QVERIFY(eventually([&] { return desktop.session().id() != id; }));
        QCOMPARE(desktop.draft(), "Half a thought");
    }

    void aSessionIsExportedWhereTheUserSays()
    {
        const Scratch user;
        const Desktop desktop(user);
        const std::string id = converse(desktop, "Plan a/b");
        const auto saveAs = [&](const QString &item, const QString &offered, const Path &path) {
            pickFromMenuOf("Plan", item);
            auto *name = desktop.get<QFileDialog>("")->findChild<QLineEdit *>("fileNameEdit");
            QCOMPARE(name->text(), offered);
            name->setText(qs(path.native()));
            QTest::keyClick(name, Qt::Key_Return);
            QVERIFY(desktop.shows("Exported to " + qs(path.native())));
            desktop.ready();
        };
        saveAs("Export as Markdown", "Plan a b.md", user.work / "notes");
        QCOMPARE(user.read("notes.md"), user.graft({"session", "export", id}).out);
        saveAs("Export as JSONL", "Plan a b.jsonl", user.work / "log.jsonl");
        VERIFY_CONTAINS(user.read("log.jsonl"), R"("type":"turn/end")");
    }

    void searchFindsTitlesAndLandsOnAMessage()
    {
        const Scratch user({say("It is in the ledger module. DONE")});
        const Desktop desktop(user);
        const std::string id = converse(desktop, "Where is rounding");
        converse(desktop, "Other matters");
        int64_t revealed = 0;
        desktop.tree.root.on<RevealEvent>([&](int64_t seq) { revealed = seq; });
        const QString search = "Search the titles and messages of all sessions";
        desktop.press(Qt::Key_K, Qt::ControlModifier);
        QVERIFY(comesToList(search, {"Other matters", "Where is rounding"}));
        desktop.type("\"no* such");
        QVERIFY(desktop.shows("Nothing matches."));
        desktop.get<QLineEdit>(search)->clear();
        desktop.send("LEDGER");
        QVERIFY(desktop.shows("It is in the ledger module."));
        QCOMPARE(desktop.session().id(), id);
        const auto hits = wait(desktop.connection().call<api::SearchSessions>({"ledger"}, {}));
        QCOMPARE(revealed, hits.at(0).seq);

        desktop.press(Qt::Key_K, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(eventually([&] { return desktop.session().id() != id; }));
        letHostCatchUp(desktop);
        desktop.press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(desktop.get("Archived"));
        desktop.press(Qt::Key_K, Qt::ControlModifier);
        desktop.send("is round");
        QTRY_COMPARE(desktop.session().id(), id);
    }

    void theSessionOptionOpensAStoredSessionInItsOwnFolder()
    {
        const Scratch user;
        const std::string id = converse(Desktop(user), "Stored");
        const Tree tree(Side::Client, {"--session", id, "/"});
        QVERIFY(eventually([] { return Desktop::window() && Desktop::text().contains("DONE"); }));
        QVERIFY(eventually([&] { return tree.service<CurrentSession>().folder() == user.work; }));
        wait(tree.root.parallel<BeforeQuit>(Stop()));
    }

    void aSecondWindowSharesTheHostAndEitherMayClose()
    {
        Scratch user({say("DONE"), heldReply("Half")});
        qputenv("QT_QPA_PLATFORM", "offscreen");
        user.write(
            user.profilePatch,
            dumpJson(Json::array({{{"id", "ui-new-window"},
                                   {"config", {{"program", Scratch::program("graft-desktop").string()}}}}})));
        std::optional<Desktop> first(std::in_place, user);
        const std::string id = converse(*first, "Shared");
        const int64_t host = first->connection().hostProcessId();
        first->send("More");
        QVERIFY(first->shows("Half"));
        first->press(Qt::Key_N, Qt::ControlModifier);
        letHostCatchUp(*first);
        user.model.release();
        QVERIFY(
            comesToList("Sessions", {"Workspace", "Finished, not yet seen"}, Qt::AccessibleDescriptionRole));

        pickFromMenuOf("Shared", "Open in a new window");
        QVERIFY(eventually([&] { return windowsShowing(id).size() == 1; }));
        const pid_t second = windowsShowing(id).front();
        auto end = qScopeGuard([&] { ::kill(second, SIGTERM); });
        // The mark goes because the other window shows the session.
        QVERIFY(comesToList("Sessions", {"Workspace", ""}, Qt::AccessibleDescriptionRole));

        first.reset();
        const Desktop third(user);
        QVERIFY(comesToList("Sessions", {project, "Shared"}));
        QCOMPARE(third.connection().hostProcessId(), host);
        ::kill(second, SIGTERM);
        end.dismiss();
        QVERIFY(eventually([&] { return windowsShowing(id).empty(); }));
        converse(third, "Still working");
        QCOMPARE(third.connection().hostProcessId(), host);
    }

    void aFarHostThatFillsTheWindowsMemoryLosesItsLink()
    {
        Scratch user({say("Still here.")});
        writeScript(user, user.root / "flood", R"sh(
echo '{"method":"remote/ready","params":{}}'; read -r line; echo '{"id":1,"result":{}}'
while read -r line; do case $line in *'"session/watch"'*) break; esac; done
id=${line#*'"id":'}; title=$(printf %0500000d 0); n=0
item='{"changed":[{"id":"%s","parent":"p","title":"%s"}]}'
while printf '{"method":"$/item","params":{"requestId":%s,"item":'$item'}}\n' "${id%%,*}" $n $title
do n=$((n + 1)); done)sh");
        const Path patch =
            user.write(user.root / "small.yml",
                       fill("- { id: client-connection, config: { farMemoryMiB: 40, program: '%1' } }",
                            Scratch::program("graft")));
        const Desktop desktop(user, {"--model", "deepseek/scripted", "--patch", patch});
        auto &machines = desktop.tree.service<Machines>();
        machines.add({"box", user.root / "flood"});
        const Connection &link = machines.find("box")->connection;
        QVERIFY(eventually([&] { return link.problem().contains("more than 40 MiB"); }));
        QVERIFY(!link.isConnected());
        desktop.send("Hi");
        QVERIFY(desktop.finishes("Still here."));
    }
};

QTEST_MAIN(SidebarTest)
#include "sidebar_test.moc"
