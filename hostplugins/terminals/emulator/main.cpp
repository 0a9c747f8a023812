#include "remote/peer.h"
#include "screen.h"

#include <QCoreApplication>
#include <fcntl.h>
#include <pty.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// graft-terminal PROGRAM [ARGUMENT…] runs a program on a new terminal, and serves that terminal's screen as
// JSON-RPC on its own input and output.
using namespace graft;

namespace {

constexpr winsize firstSize{.ws_row = 24, .ws_col = 80};
constexpr Milliseconds framePause(16);
constexpr size_t maxUnreadBytes = 16 << 20;

class Emulator
{
public:
    Emulator(Descriptor master, pid_t child)
        : m_master(std::move(master))
        , m_child(child)
        , m_screen(firstSize.ws_row, firstSize.ws_col, [this](std::string_view bytes) {
            if (m_unread.size() < maxUnreadBytes)
                m_unread += bytes;
            m_typed.notifyAll();
        })
    {}

    Task<> run()
    {
        Peer peer(Descriptor(STDIN_FILENO), Descriptor(STDOUT_FILENO),
                  {std::bind_front(&Emulator::answer, this), [this](const std::string &, const Json &input) {
                       take(fromJson<api::TerminalInput>(input));
                   }});
        std::stop_source closing;
        std::vector<Task<>> jobs;
        jobs.push_back(readOutput(closing.get_token()));
        jobs.push_back(writeInput(closing.get_token()));
        jobs.push_back(awaitExit(closing.get_token()));
        co_await peer.run({});
        closing.request_stop();
        co_await allSettled(std::move(jobs));
        QCoreApplication::quit();
    }

private:
    Task<Json> answer(std::string method, Json params, Peer::SendItem, Stop stop)
    {
        if (method == "text") {
            const auto range = fromJson<api::TerminalRange>(params);
            co_return m_screen.text(range.from, range.to);
        }
        if (method == "wait") {
            while (!m_exitCode)
                co_await m_changed.wait(stop);
            co_return *m_exitCode;
        }
        // The echo of a key shows at once, and a flood no more often than a screen refreshes.
        if (params.at("after") != m_changes && params.at("after") != -1)
            co_await sleep(framePause, stop);
        while (params.at("after") == m_changes)
            co_await m_changed.wait(stop);
        api::TerminalFrame frame = m_screen.frame(fromJson<std::optional<int64_t>>(params.at("top")));
        frame.exitCode = m_exitCode;
        co_return Json{{"number", m_changes}, {"frame", toJson(frame)}};
    }

    // The kernel drops what was typed ahead of an interrupt, but only once it has room to read that key.
    void makeWayForInterrupt(const std::string &typed)
    {
        termios modes{};
        ::tcgetattr(m_master.number(), &modes);
        if ((modes.c_lflag & (ISIG | NOFLSH)) != ISIG || typed != std::string{char(modes.c_cc[VINTR])})
            return;
        m_unread.clear();
        const Descriptor slave(::ioctl(m_master.number(), TIOCGPTPEER, O_RDWR | O_NOCTTY));
        ::tcflush(slave.number(), TCIFLUSH);
    }

    void take(api::TerminalInput input)
    {
        if (input.kind == api::TerminalInput::Kind::Text && input.modifiers == 0)
            makeWayForInterrupt(input.text);
        if (input.kind != api::TerminalInput::Kind::Resize)
            return m_screen.take(input);
        input.row = std::clamp(input.row, 2, 500);
        input.column = std::clamp(input.column, 10, 1000);
        m_screen.take(input);
        const winsize size{.ws_row = ushort(input.row), .ws_col = ushort(input.column)};
        ::ioctl(m_master.number(), TIOCSWINSZ, &size);
        announce();
    }

    /// As read(2).
    ssize_t printSome()
    {
        std::array<char, 16 << 10> bytes{};
        const ssize_t count = ::read(m_master.number(), bytes.data(), bytes.size());
        if (count > 0) {
            m_screen.print({bytes.data(), size_t(count)});
            announce();
        }
        return count;
    }

    Task<> readOutput(Stop stop)
    {
        do
            co_await untilReadable(m_master.number(), stop);
        while (printSome() > 0 || errno == EAGAIN);
    }

    Task<> writeInput(Stop stop)
    {
        while (true) {
            while (m_unread.empty())
                co_await m_typed.wait(stop);
            co_await untilWritable(m_master.number(), stop);
            const ssize_t count = ::write(m_master.number(), m_unread.data(), m_unread.size());
            m_unread.erase(0, count >= 0 ? size_t(count) : errno == EAGAIN ? 0 : m_unread.size());
        }
    }

    Task<> awaitExit(Stop stop)
    {
        const Descriptor process(int(::syscall(SYS_pidfd_open, m_child, 0)));
        co_await untilReadable(process.number(), stop);
        int status = 0;
        ::waitpid(m_child, &status, 0);
        // Its last words, but not all that a child of it may go on printing.
        for (int reads = 0; reads < 64 && printSome() > 0; ++reads) {
        }
        m_exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        announce();
    }

    void announce()
    {
        ++m_changes;
        m_changed.notifyAll();
    }

    Descriptor m_master;
    pid_t m_child;
    Screen m_screen;
    std::string m_unread;
    Condition m_typed;
    int64_t m_changes = 0;
    Condition m_changed;
    std::optional<int> m_exitCode;
};

} // namespace

int main(int argc, char **argv)
{
    int master = -1;
    const pid_t child = argc > 1 ? ::forkpty(&master, nullptr, nullptr, &firstSize) : -1;
    if (child == 0) {
        termios modes{};
        ::tcgetattr(STDIN_FILENO, &modes);
        modes.c_iflag |= IUTF8;
        ::tcsetattr(STDIN_FILENO, TCSANOW, &modes);
        ::execvp(argv[1], argv + 1);
        std::perror(argv[1]);
        ::_exit(127);
    }
    if (child < 0)
        return 1;
    ::fcntl(master, F_SETFL, O_NONBLOCK);
    qputenv("QT_NO_GLIB", "1");
    argc = 1;
    const QCoreApplication application(argc, argv);
    Emulator emulator{Descriptor(master), child};
    const Task<> serving = emulator.run();
    return QCoreApplication::exec();
}
