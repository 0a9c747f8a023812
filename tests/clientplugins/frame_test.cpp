#include "lists.h"
#include "widgets/dialog.h"
#include "widgets/filterlist.h"
#include "widgets/outputview.h"
#include "widgets/windowslots.h"

#include <QAccessible>
#include <QDir>
#include <QShortcut>
#include <QSplitter>

using namespace graft;
using namespace graft::test;

namespace {

constexpr auto both = Qt::ControlModifier | Qt::ShiftModifier;

QString chosenTab(const QString &strip)
{
    const auto *tabs = Desktop::get<QTabBar>(strip);
    return tabs->tabText(tabs->currentIndex());
}

int sidebarWidth()
{
    return Desktop::get("Sessions")->width();
}

Reply background(std::string command)
{
    return callTool("bash",
                    {{"command", std::move(command)}, {"description", "Serve"}, {"run_in_background", true}});
}

class EventCounter : public QObject
{
public:
    explicit EventCounter(QEvent::Type type)
        : m_type(type)
    {}

    bool eventFilter(QObject *, QEvent *event) override
    {
        count += event->type() == m_type ? 1 : 0;
        return false;
    }

    int count = 0;

private:
    QEvent::Type m_type;
};

} // namespace

class FrameTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theLayoutIsRememberedAcrossRestarts()
    {
        const Scratch user;
        int dragged = 0;
        {
            const Desktop desktop(user);
            const int before = sidebarWidth();
            QWidget *handle = desktop.window()->findChild<QSplitter *>()->handle(1);
            QTest::mousePress(handle, Qt::LeftButton, {}, {2, 300});
            QMouseEvent drag(QEvent::MouseMove, QPoint(82, 300), handle->mapToGlobal(QPoint(82, 300)),
                             Qt::NoButton, Qt::LeftButton, {});
            QApplication::sendEvent(handle, &drag);
            QTest::mouseRelease(handle, Qt::LeftButton);
            QVERIFY(sidebarWidth() > before + 70);
            dragged = sidebarWidth();
            runCommand("tasks side");
            QCOMPARE(chosenTab("Side panel"), "Tasks");
            desktop.press(Qt::Key_J, Qt::ControlModifier);
            desktop.press(Qt::Key_B, Qt::ControlModifier);
            QVERIFY(!desktop.find("Sessions") && !desktop.find("Side panel"));
            desktop.window()->setGeometry(20, 40, 740, 500);
        }
        {
            const Tree tree(Side::Client, {user.work.string()});
            QVERIFY(eventually([] { return Desktop::window() != nullptr; }));
            QCOMPARE(Desktop::window()->size(), QSize(740, 500));
        }
        const Desktop desktop(user);
        QVERIFY(!desktop.find("Sessions") && !desktop.find("Side panel"));
        desktop.click("Show or hide the sidebar");
        desktop.click("Show or hide the side panel");
        QVERIFY(eventually([&] { return sidebarWidth() == dragged; }));
        QCOMPARE(chosenTab("Side panel"), "Tasks");
    }

    void theKeyboardResizesBothSidesAndReachesAHiddenSidebar()
    {
        const Scratch user;
        const Desktop desktop(user);
        const int sidebar = sidebarWidth();
        desktop.press(Qt::Key_BracketRight, Qt::ControlModifier);
        QTRY_COMPARE(sidebarWidth(), sidebar + 40);
        desktop.press(Qt::Key_BracketLeft, Qt::ControlModifier);
        QTRY_COMPARE(sidebarWidth(), sidebar);
        const QWidget *header = desktop.get("Side panel")->parentWidget();
        const int panel = header->width();
        desktop.press(Qt::Key_BracketLeft, Qt::AltModifier);
        QTRY_COMPARE(header->width(), panel + 40);
        desktop.press(Qt::Key_BracketRight, Qt::AltModifier);
        QTRY_COMPARE(header->width(), panel);

        desktop.press(Qt::Key_B, Qt::ControlModifier);
        desktop.press(Qt::Key_B, both);
        QVERIFY(desktop.get("Sessions")->hasFocus());
    }

    void aCommandThatShowsSomethingClosesThePageOverIt()
    {
        const Scratch user({say("Needle")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("Needle"));
        for (const char *command : {"background tasks", "trajectory view", "go to the composer"}) {
            desktop.press(Qt::Key_Comma, Qt::ControlModifier);
            QTRY_VERIFY(desktop.get("Settings sections")->hasFocus());
            runCommand(command);
            QTRY_VERIFY2(!desktop.find("Settings sections"), command);
            QTRY_VERIFY2(desktop.get("Message")->hasFocus(), command);
        }
    }

    void aDamagedLayoutFileGivesTheUsualLayout()
    {
        const Warnings warnings;
        const Scratch user;
        for (const char *text :
             {"{", R"({"geometry": "junk", "sidebarWidth": -5, "detailsWidth": 2000000000})"}) {
            user.write(user.graftHome / "layout.json", text);
            const Desktop desktop(user);
            QVERIFY(
                eventually([&] { return sidebarWidth() >= 200 && desktop.get("Message")->width() > 300; }));
        }
    }

    void aNarrowWindowShowsOneSideAtATime()
    {
        const Scratch user;
        const Desktop desktop(user);
        desktop.window()->resize(900, 600);
        QVERIFY(eventually([&] { return desktop.find("Sessions") && !desktop.find("Side panel"); }));
        desktop.tree.service<Slots>().choose<slot::Details>("tasks");
        QVERIFY(desktop.shows("No tasks") && !desktop.find("Sessions"));
        QCOMPARE(desktop.window()->size(), QSize(900, 600));
        desktop.press(Qt::Key_B, Qt::ControlModifier);
        QVERIFY(desktop.find("Sessions") && !desktop.find("Side panel"));
        desktop.window()->resize(1440, 900);
        QVERIFY(desktop.get("Sessions") && desktop.get("Side panel"));
        QVERIFY(desktop.get("Message")->hasFocus());
    }

    void theWindowStaysOpenWhileItsRowsReload()
    {
        const Scratch user;
        const Desktop desktop(user);
        const QPointer<QWidget> window = desktop.window();
        EventCounter hides(QEvent::Hide);
        window->installEventFilter(&hides);
        const std::function<void()> reloads[] = {[&] { desktop.tree.loader.restart(); },
                                                 [&] { desktop.tree.loader.fiberOf("ui-slots")->restart(); }};
        for (const auto &reload : reloads) {
            const QPointer<QWidget> composer = desktop.get("Message");
            reload();
            QVERIFY(eventually([&] { return !composer && desktop.window() && desktop.find("Message"); }));
            QCOMPARE(desktop.window(), window);
            QVERIFY(desktop.get("Message")->hasFocus());
        }
        QCOMPARE(hides.count, 0);

        user.write(user.profilePatch, "- {id: ui-layout, disabled: true, essential: false}");
        QVERIFY(eventually([&] { return window.isNull(); }));
    }

    void theWindowPaintsAgainAfterAReloadThatCameBeforeARepaint()
    {
        const Scratch user;
        const Desktop desktop(user);
        const QPointer<QWidget> composer = desktop.get("Message");
        letHostCatchUp(desktop);
        runCommand("reload the window");
        QVERIFY(eventually([&] { return !composer && desktop.window() && desktop.find("Message"); }));
        EventCounter paints(QEvent::Paint);
        desktop.get<QPlainTextEdit>("Message")->viewport()->installEventFilter(&paints);
        desktop.type("a");
        QTRY_VERIFY(paints.count > 0);
    }

    void aLaunchFromTheIconReturnsToTheLastWorkspace()
    {
        const Scratch user;
        QVERIFY(Desktop(user).get("Message"));
        const QString outer = QDir::currentPath();
        const auto leave = qScopeGuard([&] { QDir::setCurrent(outer); });
        const auto folderWith = [](const std::vector<std::string> &words) {
            return Tree(Side::Client, words).service<CurrentSession>().folder() + "";
        };
        QDir::setCurrent(qs(user.home.native()));
        qunsetenv("TERM");
        QCOMPARE(folderWith({}), user.work.string());
        qputenv("TERM", "xterm");
        QCOMPARE(folderWith({}), user.home.string());
        qunsetenv("TERM");
        QCOMPARE(folderWith({"/"}), "/");
    }

    void theFirstLaunchFromTheIconAsksForAFolder()
    {
        const Scratch user;
        user.write(user.profilePatch,
                   fill("- {id: client-connection, config: {program: '%1'}}", Scratch::program("graft")));
        const QString outer = QDir::currentPath();
        const auto leave = qScopeGuard([&] { QDir::setCurrent(outer); });
        QDir::setCurrent(qs(user.home.native()));
        for (const bool stays : {true, false}) {
            const Tree tree(Side::Client, {});
            QVERIFY(eventually([] { return Desktop::window() != nullptr; }));
            QVERIFY(Desktop::shows("Choose a folder to work in") && !Desktop::find("Message"));
            if (stays)
                Desktop::click("Stay in " + qs(user.home.native()));
            else
                tree.service<CurrentSession>().openNew(user.work);
            QVERIFY(Desktop::get("Message"));
            wait(tree.root.parallel<BeforeQuit>(Stop()));
        }
    }

    void thePaletteRunsWhatIsAvailableAndListsShortcuts()
    {
        const Scratch user;
        const Desktop desktop(user);
        runCommand("fork");
        QVERIFY(comesToList("Run a command", {"Fork the session"}));
        desktop.press(Qt::Key_Escape);
        QVERIFY(!desktop.find("Run a command") && desktop.get("Message")->hasFocus());

        desktop.send("Hello");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(comesToList("Sessions", {"my project é", "Hello"}));
        runCommand("SESSION fork");
        QVERIFY(comesToList("Sessions", {"my project é", "Hello (fork)", "Hello"}));

        desktop.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        desktop.type("plugins");
        QVERIFY(comesToList("Run a command", {"Plugins"}));
        desktop.press(Qt::Key_Escape);

        desktop.press(Qt::Key_F1);
        desktop.type("hide sidebar");
        QVERIFY(comesToList("Keyboard shortcuts", {"Ctrl B"}, Qt::AccessibleDescriptionRole));
    }

    void everyControlOfEveryTabHasAName()
    {
        const Scratch user({background("sleep 60"), say("Started")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("Started"));
        QStringList nameless;
        const auto visit = [&](const QString &strip) {
            auto *tabs = desktop.get<QTabBar>(strip);
            for (int tab = 0; tab < tabs->count(); ++tab) {
                tabs->setCurrentIndex(tab);
                letHostCatchUp(desktop);
                for (QWidget *widget : desktop.window()->findChildren<QWidget *>()) {
                    if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy()
                        && QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                        nameless << tabs->tabText(tab) + ": " + widget->metaObject()->className();
                }
            }
        };
        visit("Side panel");
        visit("Views");
        desktop.press(Qt::Key_Comma, Qt::ControlModifier);
        visit("Settings sections");
        QVERIFY2(nameless.empty(), qPrintable(nameless.join(", ")));
    }

    void noTwoShippedActionsShareAKey()
    {
        const Scratch user;
        const Desktop desktop(user);
        std::map<QKeySequence, std::string> owners;
        for (const Contribution &entry : desktop.tree.service<Slots>().list<slot::Actions>()) {
            if (const QKeySequence key = valueOf<slot::Actions>(entry).shortcut; !key.isEmpty())
                QCOMPARE(owners.try_emplace(key, entry->name).first->second, entry->name);
        }
        QVERIFY(owners.size() > 20);
    }

    void aClashOfShortcutsIsReportedAndTheKeyStillWorks()
    {
        const Scratch user;
        const Desktop desktop(user);
        std::string ran;
        bool isFirstAvailable = false;
        const auto apply = [&](Context ctx, Slots &slots) {
            slots.fill<slot::Actions>(ctx, "a", {"Paint", Qt::Key_F8, [&] { ran += 'a'; }});
            slots.fill<slot::Actions>(ctx, "b", {"Polish", Qt::Key_F8, [&] { ran += 'b'; }});
            slots.fill<slot::Actions>(
                ctx, "c", {"Cut", Qt::Key_F9, [&] { ran += 'c'; }, [&] { return isFirstAvailable; }});
            slots.fill<slot::Actions>(ctx, "d", {"Dig", Qt::Key_F9, [&] { ran += 'd'; }});
        };
        const FiberPtr fiber = desktop.tree.root.mount(makePlugin("clashing", apply));
        QVERIFY(desktop.shows("F8 is the shortcut of both “Paint” and “Polish”"));
        desktop.press(Qt::Key_F8);
        desktop.press(Qt::Key_F9);
        QVERIFY(!desktop.text().contains("F9"));
        isFirstAvailable = true;
        desktop.press(Qt::Key_F9);
        QVERIFY(desktop.shows("F9 is the shortcut of both “Cut” and “Dig”"));

        QWidget *composer = desktop.get("Message");
        new QShortcut(Qt::Key_F8, composer, [&] { ran += 'w'; });
        desktop.press(Qt::Key_F8);
        QCOMPARE(ran, "adcw");
        new QShortcut(Qt::Key_F8, composer);
        desktop.press(Qt::Key_F8);
        QVERIFY(desktop.shows("F8 is the shortcut of several controls"));
        fiber->dispose();
        QVERIFY(desktop.hides("is the shortcut"));
    }

    void aFilterListTakesOnlyTheLatestAnswerAndEnterWaitsForIt()
    {
        const Scratch user;
        const Desktop desktop(user);
        std::map<std::string, Promise<>> answers;
        std::string chosen;
        auto *list = new FilterList(desktop.tree.root, "Pick");
        list->setSource([&](std::string query, Stop) -> Task<std::vector<ListRow>> {
            co_await answers[query].wait({});
            if (query.empty())
                throw Error("the index is gone");
            co_return std::vector<ListRow>{
                {.title = qs(query), .choose = [&chosen, query] { chosen = query; }}};
        });
        answers[""].resolve();
        QVERIFY(desktop.shows("The index is gone."));
        desktop.send("ab");
        answers["a"].resolve();
        wait(sleep(Milliseconds(20), {}));
        QVERIFY(chosen.empty() && linesOf("Pick").empty());
        answers["ab"].resolve();
        QVERIFY(eventually([&] { return chosen == "ab"; }));
        QVERIFY(!desktop.find("Pick") && desktop.get("Message")->hasFocus());
    }

    void aDialogKeepsTheKeyboardFromAnApprovalBehindIt()
    {
        const Scratch user(
            {callTool("bash", {{"command", "touch ran"}, {"description", "Go"}, {"network", true}})});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.get("Allow once"));
        QString entered;
        const Dialog *dialog = askForText(desktop.tree.root, {"Name it", {}, "Save"}, "",
                                          [&](const QString &text) { entered = text; });
        desktop.press(Qt::Key_Y, Qt::AltModifier);
        desktop.get<QLineEdit>("Name it")->clear();
        desktop.press(Qt::Key_Return);
        for (int press = 0; press < 4; ++press) {
            desktop.press(Qt::Key_Tab);
            QVERIFY(dialog->isAncestorOf(desktop.window()->focusWidget()));
        }
        desktop.get("Message")->setFocus();
        desktop.send(" a name ");
        QCOMPARE(entered, "a name");
        desktop.press(Qt::Key_N, Qt::AltModifier);
        QVERIFY(desktop.finishes("DONE") && !user.exists("ran"));
    }

    void aBackgroundTaskShowsItsOutputAndCanBeStopped()
    {
        const Scratch user(
            {background("exit 3"),
             background(
                 R"(printf '\033[32mup\033[0m\n'; until [ -e go ]; do sleep 0.05; done; echo more; sleep 600)")});
        const Desktop desktop(user);
        desktop.send("Serve");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(eventually([&] { return desktop.find("Tasks: 1") != nullptr; }));
        desktop.press(Qt::Key_J, both);
        QVERIFY(comesToList("Tasks", {"running", "exit 3"}, Qt::AccessibleDescriptionRole));
        clickLine("Tasks", "printf");
        const auto *output = desktop.get<OutputView>("Output of the task");
        QVERIFY(eventually([&] { return output->text().trimmed() == "up"; }));
        user.write("go", "");
        QVERIFY(eventually([&] { return output->text().trimmed() == "up\nmore"; }));
        desktop.click("Stop the task");
        QVERIFY(comesToList("Tasks", {"stopped", "exit 3"}, Qt::AccessibleDescriptionRole));
        QVERIFY(!desktop.find("Stop the task") && !desktop.find("Tasks: 1"));
        desktop.press(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(desktop.shows("No tasks"));
    }
};

QTEST_MAIN(FrameTest)
#include "frame_test.moc"
