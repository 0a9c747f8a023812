#include "desktop.h"
#include "widgets/terminalview.h"

#include <QClipboard>
#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

constexpr auto both = Qt::ControlModifier | Qt::ShiftModifier;

TerminalView *view()
{
    return Desktop::get<TerminalView>("Terminal screen");
}

bool prints(const QString &text)
{
    const bool cameTrue = eventually([&] { return view()->text().contains(text); });
    if (!cameTrue)
        qWarning("On the screen:\n%s", qUtf8Printable(view()->text()));
    return cameTrue;
}

struct Shell
{
    Shell()
    {
        user.write(user.home / ".bashrc", "PS1='ready$ '");
        qputenv("SHELL", "/bin/bash");
        desktop.emplace(user);
        enter();
    }

    static void enter()
    {
        Desktop::press(Qt::Key_QuoteLeft, Qt::ControlModifier);
        QVERIFY(prints("ready$") && view()->hasFocus());
    }

    Scratch user;
    std::optional<Desktop> desktop;
};

} // namespace

class TerminalTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theShellRunsInTheFolderAndOutlastsAReload()
    {
        const Shell shell;
        Desktop::send("kept=$((6*7)); test -t 0 && touch here; printf '\\e[31mre\\e[0md \\344\\270\\255\\n'");
        QVERIFY(prints("red 中\n"));
        QVERIFY(shell.user.exists("here"));

        Desktop::send("(echo sleep''ing; exec sleep 600)");
        QVERIFY(prints("sleeping"));
        Desktop::press(Qt::Key_C, Qt::ControlModifier);
        QVERIFY(prints("^C\nready$"));
        // The window has a shortcut for this key too.
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        QVERIFY(eventually([] { return view()->text().trimmed() == "ready$"; }));
        Desktop::press(Qt::Key_QuoteLeft, Qt::ControlModifier);
        QVERIFY(Desktop::get("Message")->hasFocus());

        shell.desktop->tree.loader.restart();
        shell.desktop->ready();
        Shell::enter();
        Desktop::send("echo is $kept; exit 3");
        QVERIFY(prints("is 42"));
        QVERIFY(Desktop::shows("The shell exited with 3."));
        Desktop::click("New shell");
        QVERIFY(eventually([] { return !view()->text().contains("is 42"); }));
        Desktop::send("echo now:$kept:");
        QVERIFY(prints("now::"));
        QVERIFY(Desktop::hides("exited"));
    }

    void scrolledLinesAreReadAndCopiedAndAPasteIsNotRun()
    {
        const Shell shell;
        Desktop::send("seq 20000; printf 'x%.0s' $(seq 150); echo");
        QVERIFY(prints("\n20000\n") && prints("x\nready$"));
        QTest::mousePress(view()->viewport(), Qt::LeftButton, {}, {1, 10});
        QTest::mouseMove(view()->viewport(), view()->rect().bottomRight());
        QTest::mouseRelease(view()->viewport(), Qt::LeftButton);
        Desktop::press(Qt::Key_C, both);
        QVERIFY(eventually([] {
            return QGuiApplication::clipboard()->text().contains("19999\n20000\n" + QString(150, 'x') + "\n");
        }));
        Desktop::press(Qt::Key_PageUp, Qt::ShiftModifier);
        QVERIFY(
            eventually([] { return !view()->text().contains("20000") && view()->text().contains("199"); }));

        QGuiApplication::clipboard()->setText("\033[201~touch pasted\necho two");
        Desktop::press(Qt::Key_V, both);
        QVERIFY(prints("echo two"));
        QVERIFY(!shell.user.exists("pasted"));
    }

    void anInterruptDropsAPasteThatNothingReads()
    {
        const Shell shell;
        Desktop::send("sh -c 'echo sleep\"\"ing; exec sleep 600'");
        QVERIFY(prints("sleeping"));
        QGuiApplication::clipboard()->setText(QString("touch pasted\n").repeated(20'000));
        Desktop::press(Qt::Key_V, both);
        QVERIFY(prints("touch pasted\ntouch pasted"));
        Desktop::press(Qt::Key_C, Qt::ControlModifier);
        QVERIFY(eventually([] { return view()->text().trimmed().endsWith("ready$"); }));
        Desktop::send("echo is $((6*7))");
        QVERIFY(prints("is 42"));
        QVERIFY(!shell.user.exists("pasted"));
    }

    void anyBytesLeaveItWorkingAndItEndsWithTheHost()
    {
        const Shell shell;
        std::string bytes = "\033[" + QString("1;").repeated(500).toStdString() + "m\033c\033[5b";
        for (uint32_t state = 1; bytes.size() < 500'000;)
            bytes += char((state = state * 1'664'525 + 1'013'904'223) >> 24);
        shell.user.write("noise", bytes);
        Desktop::send(
            "cat noise; printf '\\30\\e\\\\\\ec'; exec 9>alive; flock 9; echo sur''vived; sleep 600");
        QVERIFY(prints("survived"));
        ::kill(pid_t(shell.desktop->connection().hostProcessId()), SIGKILL);
        QVERIFY(Desktop::shows("This terminal has been closed."));
        QVERIFY(eventually([&] { return bool(tryLockFile(shell.user.work / "alive")); }));
    }
};

QTEST_MAIN(TerminalTest)
#include "terminal_test.moc"
