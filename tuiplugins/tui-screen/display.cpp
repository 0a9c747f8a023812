#include "display.h"

#include <csignal>
#include <fcntl.h>
#include <ranges>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define NCURSES_NOMACROS
#include <curses.h>

namespace graft::tui {
namespace {

/// The program ends by itself on the first of these, unless it hangs.
constexpr std::array endingSignals{SIGINT, SIGTERM, SIGHUP};
constexpr std::array screenSignals{SIGWINCH, SIGTSTP, SIGCONT};
// Bracketed paste, reports of the focus, and a saved title.
constexpr std::string_view modesOn = "\x1b[?2004h\x1b[?1004h\x1b[22;0t";
constexpr std::string_view mouseOn = "\x1b[?1000h\x1b[?1006h";
constexpr std::string_view modesOff = "\x1b[?1006l\x1b[?1000l\x1b[?1004l\x1b[?2004l\x1b[23;0t";

/// What signal handlers use.
struct Rescue
{
    termios settings{};
    std::string codes;
    std::array<struct sigaction, NSIG> previous{};
    std::array<char, 1 << 16> stack{};
    Descriptor counter;
    std::atomic_bool wantsStop = false;
    std::atomic_bool hasContinued = false;
} rescue;

void send(std::string_view codes)
{
    std::ignore = ::write(STDOUT_FILENO, codes.data(), codes.size());
}

void restoreAndDie(int number)
{
    send(rescue.codes);
    ::tcsetattr(STDIN_FILENO, TCSANOW, &rescue.settings);
    ::sigaction(number, &rescue.previous[size_t(number)], nullptr);
    ::raise(number);
}

void passOnOnce(int number)
{
    const auto handler = std::exchange(rescue.previous[size_t(number)].sa_handler, SIG_DFL);
    (handler == SIG_DFL ? restoreAndDie : handler)(number);
}

/// Those that would kill the program. It may have been started with some of them ignored.
std::vector<int> fatalSignals()
{
    std::vector numbers{SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,    SIGABRT, SIGQUIT, SIGTRAP, SIGSYS,   SIGXCPU,
                        SIGALRM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR,  SIGSTKFLT};
    std::ranges::copy(endingSignals, std::back_inserter(numbers));
    std::ranges::copy(std::views::iota(SIGRTMIN, SIGRTMAX + 1), std::back_inserter(numbers));
    std::erase_if(numbers, [](int number) {
        struct sigaction present = {};
        return ::sigaction(number, nullptr, &present) != 0 || present.sa_handler == SIG_IGN;
    });
    return numbers;
}

void noteSignal(int number)
{
    rescue.wantsStop = rescue.wantsStop || number == SIGTSTP;
    rescue.hasContinued = rescue.hasContinued || number == SIGCONT;
    ::eventfd_write(rescue.counter.number(), 1);
}

void catchSignal(int number, void (*handler)(int))
{
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART | SA_ONSTACK;
    ::sigaction(number, &action, &rescue.previous[size_t(number)]);
}

void releaseSignal(int number)
{
    ::sigaction(number, &rescue.previous[size_t(number)], nullptr);
}

std::string capability(const char *name)
{
    const char *codes = ::tigetstr(name);
    return codes ? codes : "";
}

/// Of xterm's 240 fixed colours: a cube of six levels, and then the greys.
int nearestOf256(int rgb)
{
    const auto levelOf = [](int step) { return step == 0 ? 0 : 55 + 40 * step; };
    const auto distanceTo = [&](int index) {
        int sum = 0;
        for (int channel = 0, unit = 1; channel < 3; ++channel, unit *= 6) {
            const int level = index >= 232 ? 8 + 10 * (index - 232) : levelOf((index - 16) / unit % 6);
            const int difference = level - ((rgb >> (8 * channel)) & 0xff);
            sum += difference * difference;
        }
        return sum;
    };
    return std::ranges::min(std::views::iota(16, 256), {}, distanceTo);
}

attr_t attributesOf(const Style &style, const Palette &palette)
{
    const bool isQuiet = style.ink == Ink::Muted || style.ink == Ink::Line || style.ink == Ink::Comment;
    return (style.marks & Style::Bold ? A_BOLD : 0) | (style.marks & Style::Italic ? A_ITALIC : 0)
           | (style.marks & Style::Underlined ? A_UNDERLINE : 0)
           | (style.marks & Style::Reversed ? A_REVERSE : 0)
           | (isQuiet && palette[style.ink] == Palette::usual ? A_DIM : 0);
}

} // namespace

Display::Display(const Path &logFile, bool takesMouse)
    : m_modes(std::string(modesOn).append(takesMouse ? mouseOn : ""))
{
    ::tcgetattr(STDIN_FILENO, &rescue.settings);
    rescue.counter = Descriptor(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    // First, since ncurses takes any of these that has no handler.
    for (const int number : screenSignals)
        catchSignal(number, noteSignal);
    m_screen = ::newterm(nullptr, stdout, stdin);
    if (!m_screen || capability("cup").empty()) {
        std::ranges::for_each(screenSignals, releaseSignal);
        if (m_screen)
            ::endwin();
        throw Error(Tr::tr("the terminal type \"%1\" cannot show a full screen; set TERM, or use graft run"),
                    qEnvironmentVariable("TERM"));
    }
    rescue.codes = std::string(modesOff) + "\x1b[m" + capability("cnorm") + capability("rmcup");
    const stack_t spare{rescue.stack.data(), 0, rescue.stack.size()};
    if (stack_t present; ::sigaltstack(nullptr, &present) == 0 && present.ss_flags & SS_DISABLE)
        ::sigaltstack(&spare, nullptr);
    for (const int number : fatalSignals())
        catchSignal(number, std::ranges::count(endingSignals, number) > 0 ? passOnOnce : restoreAndDie);

    m_hasColors = ::has_colors() && qEnvironmentVariableIsEmpty("NO_COLOR") && ::start_color() == OK
                  && ::use_default_colors() == OK;
    ::raw();
    ::noecho();
    ::nonl();
    ::typeahead(-1);
    send(m_modes);

    constexpr off_t logLimit = 1 << 20;
    Descriptor log(::open(logFile.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (!log)
        log = Descriptor(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    else if (::lseek(log.number(), 0, SEEK_END) > logLimit)
        std::ignore = ::ftruncate(log.number(), 0);
    m_errors = Descriptor(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
    ::dup2(log.number(), STDERR_FILENO);
    takeSignals();
}

Display::~Display()
{
    send(modesOff);
    ::endwin();
    ::delscreen(m_screen);
    ::dup2(m_errors.number(), STDERR_FILENO);
    std::ranges::for_each(fatalSignals(), releaseSignal);
    std::ranges::for_each(screenSignals, releaseSignal);
    rescue.counter = Descriptor();
}

int Display::signalDescriptor() const
{
    return rescue.counter.number();
}

void Display::takeSignals()
{
    eventfd_t count = 0;
    ::eventfd_read(rescue.counter.number(), &count);
    if (rescue.wantsStop.exchange(false))
        suspend();
    else if (rescue.hasContinued)
        enter();
    if (winsize size{};
        ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0) {
        ::resize_term(size.ws_row, size.ws_col);
        invalidate();
    }
}

void Display::suspend()
{
    send(modesOff);
    ::endwin();
    releaseSignal(SIGTSTP);
    // The whole job, as the terminal itself would have done.
    ::kill(0, SIGTSTP);
    catchSignal(SIGTSTP, noteSignal);
    enter();
    noteSignal(SIGWINCH);
}

void Display::enter()
{
    rescue.hasContinued = false;
    ::reset_prog_mode();
    send(m_modes);
    m_title.clear();
    invalidate();
}

void Display::invalidate()
{
    ::clearok(curscr, true);
}

int Display::width() const
{
    return ::getmaxx(stdscr);
}

int Display::height() const
{
    return ::getmaxy(stdscr);
}

int Display::pairOf(Ink ink, const Palette &palette) const
{
    const auto numberOf = [](Palette::Color color) {
        return color < Palette::exact     ? color
               : COLORS >= Palette::exact ? std::max(8, color - Palette::exact)
                                          : nearestOf256(color);
    };
    return m_hasColors ? std::max(0, ::alloc_pair(numberOf(palette[ink]), numberOf(palette[Ink::Background])))
                       : 0;
}

void Display::show(const Lines &rows, const Palette &wanted)
{
    const Palette palette = m_hasColors && COLORS >= 256 ? wanted : Palette::ofTerminal();
    std::array<std::optional<int>, inkNames.size()> pairs;
    std::optional<std::pair<int, int>> cursor;
    for (int y = 0; y < height(); ++y) {
        const Line cells = fitted(size_t(y) < rows.size() ? rows[size_t(y)] : Line(), width());
        std::vector<cchar_t> glyphs;
        glyphs.reserve(cells.size());
        for (const Cell &cell : cells) {
            if (cell.focus == Cell::Focus::Cursor)
                cursor = {y, int(&cell - cells.data())};
            std::optional<int> &pair = pairs[size_t(cell.style.ink)];
            pair = pair ? *pair : pairOf(cell.style.ink, palette);
            if (cell.glyph[0] != 0)
                ::setcchar(&glyphs.emplace_back(), cell.glyph.data(), attributesOf(cell.style, palette), 0,
                           &*pair);
        }
        ::wmove(stdscr, y, 0);
        ::wclrtoeol(stdscr);
        ::wadd_wchnstr(stdscr, glyphs.data(), int(glyphs.size()));
    }
    if (cursor)
        ::wmove(stdscr, cursor->first, cursor->second);
    ::wrefresh(stdscr);
    ::curs_set(cursor ? 1 : 0);
}

void Display::setTitle(const std::string &title)
{
    constexpr int longestTitle = 100;
    if (std::exchange(m_title, title) == title)
        return;
    QString shown;
    for (const Cell &cell : elided(cellsOf(Span(title)), longestTitle))
        shown += QString::fromWCharArray(cell.glyph.data());
    send(fill("\x1b]2;%1\a", shown));
}

} // namespace graft::tui
