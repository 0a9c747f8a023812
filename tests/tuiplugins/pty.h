#pragma once

#include "support/scratch.h"

#include <QSocketNotifier>
#include <csignal>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <vterm.h>

namespace graft::test {

/// The real `graft tui` in a pseudo-terminal, whose screen libvterm keeps.
class Tui
{
public:
    struct Options
    {
        QStringList words{"--model", "deepseek/scripted"};
        int columns = 80;
        int rows = 24;
        std::map<QString, QString> variables;
        std::string typedAhead;
        /// Runs it as a job of a shell.
        bool isInShell = false;
    };

    explicit Tui(const Scratch &user)
        : Tui(user, {})
    {}
    Tui(const Scratch &user, const Options &options)
        : m_vterm(vterm_new(options.rows, options.columns), vterm_free)
        , m_screen(vterm_obtain_screen(m_vterm.get()))
    {
        vterm_set_utf8(m_vterm.get(), 1);
        vterm_screen_enable_altscreen(m_screen, 1);
        vterm_screen_reset(m_screen, 1);
        ::unlockpt(m_master.number());
        m_side = Descriptor(::open(::ptsname(m_master.number()), O_RDWR | O_NOCTTY | O_CLOEXEC));
        ::tcgetattr(m_side.number(), &m_settings);
        resize(options.columns, options.rows);
        QObject::connect(&m_output, &QSocketNotifier::activated, [this] { read(); });
        type(options.typedAhead);

        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TERM", "xterm-256color");
        for (const auto &[name, value] : options.variables)
            environment.insert(name, value);
        program.setProcessEnvironment(environment);
        program.setWorkingDirectory(qs(user.work.native()));
        program.setChildProcessModifier([side = m_side.number()] {
            ::setsid();
            ::ioctl(side, TIOCSCTTY, 0);
            for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
                ::dup2(side, stream);
        });
        const QString graft = qs(Scratch::program("graft").native());
        if (options.isInShell) {
            program.start("bash", {"--norc", "--noediting", "-i"});
            type(fill("%1 tui %2\n", graft, options.words.join(' ')));
        } else {
            program.start(graft, QStringList{"tui"} + options.words);
        }
    }

    /// Quitting ends the host too, which must be gone before its home is.
    ~Tui()
    {
        if (program.state() != QProcess::NotRunning) {
            type("\x1b");
            pause(Milliseconds(60));
            type("\x05\x15\x03\x03\x03\x04");
            std::ignore =
                eventually([this] { return program.state() == QProcess::NotRunning; }, Milliseconds(5000));
        }
    }
    Q_DISABLE_COPY_MOVE(Tui)

    void type(std::string_view bytes)
    {
        while (!bytes.empty()) {
            const ssize_t count = ::write(m_master.number(), bytes.data(), bytes.size());
            bytes.remove_prefix(size_t(std::max<ssize_t>(0, count)));
            if (!bytes.empty())
                pause(Milliseconds(1));
        }
    }
    void paste(const std::string &text) { type("\x1b[200~" + text + "\x1b[201~"); }
    /// Presses a key now and then, as a person would, until it has had its effect.
    [[nodiscard]] bool pressUntil(std::string_view key, const std::function<bool()> &isDone)
    {
        for (int tries = 0; tries < 30; ++tries) {
            pause(Milliseconds(450));
            if (tries > 0 && isDone())
                return true;
            type(key);
            if (eventually(isDone, Milliseconds(2000)))
                return true;
        }
        return false;
    }
    static void pause(Milliseconds time) { wait(sleep(time, {})); }

    void resize(int columns, int rows)
    {
        vterm_set_size(m_vterm.get(), rows, columns);
        const winsize size{uint16_t(rows), uint16_t(columns)};
        ::ioctl(m_master.number(), TIOCSWINSZ, &size);
    }

    void holdOutput(bool isHeld) { ::tcflow(m_side.number(), isHeld ? TCOOFF : TCOON); }

    QString text() const
    {
        const auto [rows, columns] = size();
        QString all;
        for (int row = 0; row < rows; ++row) {
            std::string line(size_t(columns) * 24, 0);
            line.resize(
                vterm_screen_get_text(m_screen, line.data(), line.size(), {row, row + 1, 0, columns}));
            all += qs(line) + '\n';
        }
        return all;
    }
    bool has(const QString &words) const { return text().contains(words); }
    [[nodiscard]] bool shows(const QString &words) const
    {
        return comes([&] { return has(words); });
    }
    [[nodiscard]] bool loses(const QString &words) const
    {
        return comes([&] { return !has(words); });
    }
    [[nodiscard]] bool comes(const std::function<bool()> &condition) const
    {
        const bool isMet = eventually(condition, Milliseconds(20'000));
        if (!isMet)
            qWarning().noquote() << '\n' + text();
        return isMet;
    }

    VTermScreenCell cellAt(int row, int column) const
    {
        VTermScreenCell cell{};
        vterm_screen_get_cell(m_screen, {row, column}, &cell);
        return cell;
    }
    int rowOf(const QString &words) const { return int(text().left(text().indexOf(words)).count('\n')); }
    /// Of the words' first character, in a row with no wide one: an index, or -1 for the terminal's own.
    int colorOf(const QString &words) const
    {
        const int row = rowOf(words);
        const VTermColor color = cellAt(row, int(text().section('\n', row, row).indexOf(words))).fg;
        return VTERM_COLOR_IS_DEFAULT_FG(&color) ? -1 : color.indexed.idx;
    }

    bool isRestored() const
    {
        termios now{};
        ::tcgetattr(m_side.number(), &now);
        const auto isOff = [&](const std::string &mode) {
            return !bytes.contains(mode + 'h')
                   || (bytes.contains(mode + 'l') && bytes.rfind(mode + 'l') > bytes.rfind(mode + 'h'));
        };
        return now.c_lflag == m_settings.c_lflag && now.c_iflag == m_settings.c_iflag
               && now.c_oflag == m_settings.c_oflag && isOff("\x1b[?1049") && isOff("\x1b[?2004")
               && isOff("\x1b[?1000") && isOff("\x1b[?1004");
    }

    /// All that the program has written.
    std::string bytes;
    Program program;

private:
    std::pair<int, int> size() const
    {
        std::pair<int, int> size;
        vterm_get_size(m_vterm.get(), &size.first, &size.second);
        return size;
    }

    void read()
    {
        std::array<char, 1 << 16> piece{};
        const auto count =
            size_t(std::max<ssize_t>(0, ::read(m_master.number(), piece.data(), piece.size())));
        bytes.append(piece.data(), count);
        // This libvterm loses a character that is cut in two.
        size_t whole = bytes.size();
        while (whole > m_shown && uint8_t(bytes[whole - 1]) > 0x7f)
            --whole;
        whole = qs(bytes.substr(whole)).toStdString() == bytes.substr(whole) ? bytes.size() : whole;
        vterm_input_write(m_vterm.get(), bytes.data() + m_shown, whole - m_shown);
        m_shown = whole;
    }

    std::unique_ptr<VTerm, void (*)(VTerm *)> m_vterm;
    VTermScreen *m_screen;
    Descriptor m_master{::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)};
    Descriptor m_side;
    QSocketNotifier m_output{m_master.number(), QSocketNotifier::Read};
    termios m_settings{};
    size_t m_shown = 0;
};

inline std::string alt(char key)
{
    return {'\x1b', key};
}

inline const QString emptyComposer = "Ask, or describe a task";

} // namespace graft::test
