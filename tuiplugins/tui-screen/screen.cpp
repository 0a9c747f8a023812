#include "display.h"
#include "kernel/plugin.h"
#include "keyreader.h"
#include "loader/loader.h"
#include "painter.h"
#include "tuikit/slots.h"

#include <QSocketNotifier>
#include <deque>
#include <sys/ioctl.h>
#include <unistd.h>

// Shows the nodes of the root slot in the terminal, and gives them its keys.
namespace graft::tui {
namespace {

constexpr Milliseconds frameTime(25);
constexpr Milliseconds escapeTime(30);
// A paste whose end never comes must not hold the keyboard.
constexpr Milliseconds pasteTime(2000);
constexpr Milliseconds pauseBeforeDeliberate(120);
constexpr Milliseconds openingLimit(5000);
constexpr int hangUpCode = 129;

struct Config
{
    /// Whether the wheel scrolls. Selecting text then needs Shift.
    bool mouse = true;
};

class TerminalScreen
{
public:
    TerminalScreen(Context ctx, const Config &config, Slots &slots)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
    {
        for (QTimer *timer : {&m_frame, &m_unsure})
            timer->setSingleShot(true);
        m_ctx.connect(&m_frame, &QTimer::timeout, [this] { catchUp(); });
        m_ctx.connect(&m_unsure, &QTimer::timeout, [this] { press(m_reader.flush()); });
        m_ctx.connect(&slots, &Slots::changed, [this] { update(); });
        m_ctx.on<Redraw>([this] { update(); });
        m_ctx.spawn("holding the terminal", std::bind_front(&TerminalScreen::hold, this, config));
    }

private:
    // Until every row has loaded, keys wait in the terminal, and a failure is printed there.
    Task<> hold(Config config, Stop stop)
    {
        co_await m_ctx.get<Loader>().ready(stop);
        try {
            const Timeout patience(openingLimit, stop);
            co_await m_ctx.parallel<Opening>(patience.stop());
        } catch (const std::exception &) {
            throwIfStopped(stop);
        }
        try {
            m_display.emplace(m_ctx.get<Launch>().home / "tui.log", config.mouse);
        } catch (const Error &error) {
            logWarning(error.what());
            m_ctx.emit<AppExit>(2);
            co_return;
        }
        // At once, since unloading may take long and a second signal does not wait for it.
        const auto release = qScopeGuard([this] { m_display.reset(); });
        ::ioctl(STDIN_FILENO, FIONREAD, &m_cookedBytes);
        const QSocketNotifier keys(STDIN_FILENO, QSocketNotifier::Read);
        const QSocketNotifier news(m_display->signalDescriptor(), QSocketNotifier::Read);
        m_ctx.connect(&keys, &QSocketNotifier::activated, [this] { read(); });
        m_ctx.connect(&news, &QSocketNotifier::activated, [this] {
            m_display->takeSignals();
            paint();
        });
        paint();
        co_await Promise<>().wait(stop);
    }

    void read()
    {
        std::string bytes(1 << 16, 0);
        const ssize_t size = ::read(STDIN_FILENO, bytes.data(), bytes.size());
        if (size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN))
            m_ctx.emit<AppExit>(hangUpCode);
        if (size <= 0)
            return;
        bytes.resize(size_t(size));
        // The terminal has made a line feed of each Enter that came before this program took it over.
        std::replace(bytes.begin(), bytes.begin() + std::min<ssize_t>(size, std::exchange(m_cookedBytes, 0)),
                     '\n', '\r');
        const bool wasUnsure = m_reader.isUnsure();
        std::vector<Key> keys = m_reader.read(bytes);
        if (keys.size() == 1 && !wasUnsure && !m_reader.isUnsure())
            keys.front().isDeliberate = m_pause.hasExpired() && !keys.front().isPaste;
        m_unsure.stop();
        if (m_reader.isUnsure())
            m_unsure.start(m_reader.isPasting() ? pasteTime : escapeTime);
        press(keys);
    }

    void press(const std::vector<Key> &keys)
    {
        m_waiting.insert(m_waiting.end(), keys.begin(), keys.end());
        if (!keys.empty())
            catchUp();
    }

    // While the layout is being replaced nothing would take a key, so keys wait for the new one.
    void catchUp()
    {
        while (!m_waiting.empty() && m_display && m_ctx.isLive() && !m_slots.list<slot::Root>().empty()) {
            const Key key = std::move(m_waiting.front());
            m_waiting.pop_front();
            try {
                press(key);
            } catch (const std::exception &error) {
                toastFailure(m_ctx)(error.what());
            }
        }
        for (Key &key : m_waiting)
            key.isDeliberate = false;
        paint();
    }

    void press(const Key &key)
    {
        if (key.name == "Focus" || key.name == "Blur")
            return m_ctx.emit<FocusChange>(key.name == "Focus");
        m_pause.setRemainingTime(pauseBeforeDeliberate);
        m_ctx.emit<Toast>(std::string(), false);
        if (key.name == "Ctrl+Z")
            m_display->suspend();
        else if (key.name == "Ctrl+L")
            m_display->invalidate();
        else
            m_painter.press(root(), screen(), key);
    }

    void update()
    {
        if (m_display && !m_frame.isActive())
            m_frame.start(int(m_nextFrame.remainingTime()));
    }

    void paint()
    {
        if (!m_display || !m_ctx.isLive())
            return;
        m_frame.stop();
        Palette palette = Palette::ofTerminal();
        for (const Contribution &entry : m_slots.list<slot::Colors>())
            attempt(entry, [&] { palette = valueOf<slot::Colors>(entry)(); });
        for (const Contribution &entry : m_slots.list<slot::Title>())
            attempt(entry, [&] { m_display->setTitle(valueOf<slot::Title>(entry)().toStdString()); });
        try {
            m_display->show(m_painter.paint(root(), screen()), palette);
        } catch (const std::exception &error) {
            m_display->show(wrapped(cellsOf(Span(error.what(), Ink::Error)), m_display->width()), palette);
        }
        m_nextFrame.setRemainingTime(frameTime);
    }

    Node root() const
    {
        Nodes roots = nodesOf<slot::Root>(m_slots, m_display->width());
        return roots.empty() ? Node() : std::move(roots.front());
    }

    Painter::Screen screen() const
    {
        return {m_display->width(), m_display->height(), m_ctx.find<Highlighter>()};
    }

    Context m_ctx;
    Slots &m_slots;
    std::optional<Display> m_display;
    Painter m_painter;
    KeyReader m_reader;
    std::deque<Key> m_waiting;
    QTimer m_frame;
    QTimer m_unsure;
    QDeadlineTimer m_nextFrame;
    QDeadlineTimer m_pause;
    int m_cookedBytes = 0;
};

void apply(Context ctx, Config config, Slots &slots, Launch &, Loader &)
{
    ctx.make<TerminalScreen>(ctx, config, slots);
}

GRAFT_PLUGIN("tui-screen", apply)

} // namespace
} // namespace graft::tui
