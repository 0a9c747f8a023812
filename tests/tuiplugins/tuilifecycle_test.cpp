#include "app/census.h"
#include "client/currentsession.h"
#include "pty.h"

#include <thread>

using namespace graft;
using namespace graft::test;

namespace {

/// While it lives, this process's standard input and output are a pseudo-terminal, so a test reports later.
class OwnTerminal
{
public:
    OwnTerminal()
    {
        std::fflush(stdout);
        ::unlockpt(m_master.number());
        const Descriptor side(::open(::ptsname(m_master.number()), O_RDWR | O_NOCTTY));
        ::dup2(side.number(), STDIN_FILENO);
        ::dup2(side.number(), STDOUT_FILENO);
        m_drain = std::jthread([master = m_master.number()] {
            for (std::array<char, 4096> bytes{}; ::read(master, bytes.data(), bytes.size()) > 0;)
                continue;
        });
    }
    ~OwnTerminal()
    {
        std::fflush(stdout);
        ::dup2(m_input.number(), STDIN_FILENO);
        ::dup2(m_output.number(), STDOUT_FILENO);
    }
    Q_DISABLE_COPY_MOVE(OwnTerminal)

    static bool isTakenOver()
    {
        termios settings{};
        return ::tcgetattr(STDIN_FILENO, &settings) == 0 && (settings.c_lflag & ICANON) == 0;
    }

private:
    Descriptor m_input{::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)};
    Descriptor m_output{::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
    Descriptor m_master{::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    std::jthread m_drain;
};

/// Returns the first fault, or nothing.
std::string cycleWithAnApprovalOpen(const Scratch &user, std::set<std::string> &cycled)
{
    const OwnTerminal terminal;
    std::string fault;
    {
        const Tree tree(Side::Client, {"tui", "--model", "deepseek/scripted", user.work.string()});
        const auto isAsked = [&] {
            return OwnTerminal::isTakenOver()
                   && !tree.service<CurrentSession>().conversation().status().approvals.empty();
        };
        tree.service<CurrentSession>().send(api::userMessage("Go"));
        fault = eventually(isAsked) ? cycleEveryRow(user, tree, cycled) : "nothing was asked";
        if (fault.empty() && !eventually(isAsked))
            fault = "the approval was lost";
        errorOf([&] { wait(tree.root.parallel<BeforeQuit>(Stop())); });
    }
    return OwnTerminal::isTakenOver() ? "the terminal was not given back" : fault;
}

} // namespace

class TuiLifecycleTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void everyPluginOfTheTerminalLoadsUnloadsAndReloadsLeavingNothingBehind()
    {
        const Warnings warnings;
        Scratch user({bash("echo hello"), callTool("read", {{"file_path", "~/.ssh/id_ed25519"}})});
        user.write(user.home / ".ssh/id_ed25519", "private");
        qputenv("TERM", "xterm-256color");
        user.write(user.graftHome / "cordis.patch.yml",
                   fill("- { id: tui-connection, config: { program: '%1' } }", Scratch::program("graft")));
        const Census empty = countResources();
        std::set<std::string> cycled;
        QCOMPARE(cycleWithAnApprovalOpen(user, cycled), "");
        QCOMPARE(leftovers(empty, countResources), "");
        for (const auto &[name, plugin] : pluginCatalog())
            QVERIFY2(cycled.contains(name), name.c_str());
        QCOMPARE(warnings.count("failed to load") + warnings.count("cannot unload"), 0);
    }

    void theTerminalIsRestoredHoweverItEnds_data()
    {
        QTest::addColumn<int>("number");
        for (const int number : {SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGSEGV, SIGABRT, SIGPWR})
            QTest::newRow(::sigabbrev_np(number)) << number;
    }
    void theTerminalIsRestoredHoweverItEnds()
    {
        QFETCH(int, number);
        Scratch user;
        Tui tui(user);
        QVERIFY(tui.shows("Standard") && !tui.isRestored());
        ::kill(pid_t(tui.program.processId()), number);
        QVERIFY(tui.program.finish().code != 0);
        QVERIFY(tui.comes([&] { return tui.isRestored(); }));
        // The host is left running, and this ends it.
        Tui again(user);
        QVERIFY(again.shows("Standard"));
    }

    void aSecondSignalEndsItAtOnceAndRestoresTheTerminalToo()
    {
        Scratch user;
        Tui tui(user);
        QVERIFY(tui.shows("Standard"));
        // It cannot get far with the first while nothing reads its output.
        tui.holdOutput(true);
        tui.type("x");
        for (int count = 0; count < 2; ++count) {
            Tui::pause(Milliseconds(100));
            ::kill(pid_t(tui.program.processId()), SIGTERM);
        }
        Tui::pause(Milliseconds(100));
        tui.holdOutput(false);
        QVERIFY(tui.program.finish().code != 0);
        QVERIFY(tui.comes([&] { return tui.isRestored(); }));
        Tui again(user);
        QVERIFY(again.shows("Standard"));
    }

    void ctrlZGivesTheShellItsTerminalAndFgTakesItBack()
    {
        Scratch user;
        Tui tui(user, {.isInShell = true});
        QVERIFY(tui.shows("Standard"));
        tui.type("kept\x1a");
        QVERIFY(tui.shows("Stopped") && tui.isRestored());
        tui.type("fg\n");
        QVERIFY(tui.shows("› kept") && !tui.isRestored());
        tui.type(" too\x03\x04");
        QVERIFY(tui.comes([&] { return tui.isRestored(); }));
        tui.type("exit\n");
        QCOMPARE(tui.program.finish().code, 0);
    }

    void aStartThatFailsSaysWhyOnAnUntouchedTerminal()
    {
        Scratch user;
        const Outcome piped = user.graft({"tui"});
        QCOMPARE(piped.code, 2);
        VERIFY_CONTAINS(piped.err, "needs a terminal");
        const auto fails = [&](const Tui::Options &options, const QString &why) {
            Tui tui(user, options);
            return tui.program.finish().code != 0 && tui.shows(why) && tui.isRestored();
        };
        QVERIFY(fails({.variables = {{"TERM", "dumb"}}}, "needs a terminal"));
        QVERIFY(fails({.variables = {{"TERM", "nonesuch"}}}, "\"nonesuch\" cannot show"));
        QVERIFY(fails({.words = {"--bogus"}}, "Usage: graft tui"));
        QVERIFY(fails({.words = {"--model", "bare"}}, "PROVIDER/ID"));
        user.write(user.profilePatch, "- { id: tui, disabled: true }");
        QVERIFY(fails({.columns = 200}, "has the terminal switched off"));
        user.write(user.profilePatch, "");
        Tui last(user);
        QVERIFY(last.shows("Standard"));
    }
};

QTEST_GUILESS_MAIN(TuiLifecycleTest)
#include "tuilifecycle_test.moc"
