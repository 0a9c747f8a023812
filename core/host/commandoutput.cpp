#include "host/commandoutput.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/timerfd.h>
#include <unistd.h>

namespace graft {
namespace {

constexpr size_t headBytes = 8 << 10;
constexpr size_t tailBytes = 20 << 10;
constexpr size_t recentBytes = 4 << 10;
constexpr size_t floodBytes = 256 << 10;
constexpr size_t shortestPauseNs = 20'000;
constexpr size_t longestPauseNs = 1'000'000;
// Kept beyond each limit, so that a cut can move to the start of a character.
constexpr size_t slack = 4;

void appendKeepingEnd(std::string &text, std::string_view more, size_t limit)
{
    limit += slack;
    more.remove_prefix(more.size() - std::min(more.size(), limit));
    text.erase(0, text.size() - std::min(text.size(), limit - more.size()));
    text.append(more);
}

// The place of its last byte. One that cannot be in it ends it and is kept, so a broken code costs no text.
size_t endOfEscape(std::string_view text, size_t at)
{
    if (text.substr(++at, 1).find_first_of("]PX^_") == 0) {
        const size_t end = std::min(text.find_first_of("\a\x1b\n", at), text.size());
        return text.substr(end).starts_with('\a') ? end : end - 1;
    }
    const char firstFinal = text.substr(at, 1) == "[" ? (++at, '@') : '0';
    while (at < text.size() && text[at] >= ' ' && text[at] < firstFinal)
        ++at;
    return at < text.size() && text[at] >= firstFinal && text[at] <= '~' ? at : at - 1;
}

size_t unfinishedCharacter(std::string_view text)
{
    for (size_t size = 1; size <= 3 && size <= text.size(); ++size) {
        if (const size_t length = std::countl_one(uint8_t(text[text.size() - size])); length != 1)
            return length > size ? size : 0;
    }
    return 0;
}

} // namespace

std::string plainOutput(std::string_view text)
{
    std::string plain;
    size_t lineStart = 0;
    bool overwrites = false;
    for (size_t at = 0; at < text.size(); ++at) {
        const char next = text[at];
        if (next == '\x1b') {
            at = endOfEscape(text, at);
        } else if (next == '\r') {
            overwrites = true;
        } else {
            if (std::exchange(overwrites, false) && next != '\n')
                plain.resize(lineStart);
            plain += next == '\0' ? "\\0" : std::string_view(&next, 1);
            lineStart = next == '\n' ? plain.size() : lineStart;
        }
    }
    return plain;
}

CommandOutput::CommandOutput(ProcessPtr process, Path spillFolder)
    : m_process(std::move(process))
    , m_notifier(m_process->output.number(), QSocketNotifier::Read)
    , m_buffer(16 << 10)
    , m_spillFolder(std::move(spillFolder))
{
    QObject::connect(&m_notifier, &QSocketNotifier::activated, [this] {
        if (readSome() < floodBytes && m_isOpen && m_pauseTimer)
            pause();
    });
    QObject::connect(&m_pauseEnded, &QSocketNotifier::activated, [this] {
        m_pauseEnded.setEnabled(false);
        m_notifier.setEnabled(m_isOpen);
    });
}

std::string CommandOutput::take()
{
    // All that is in the pipe now, but no more: something may still be writing.
    for (size_t drained = 0, size = 1; size > 0 && drained <= 4 * floodBytes; drained += size)
        size = readSome();

    const std::string kept = m_head + m_tail;
    const size_t held = m_isOpen ? unfinishedCharacter(kept) : 0;
    std::string_view end(kept.data(), kept.size() - held);
    std::string text;
    if (m_untaken > kept.size()) {
        const std::string_view start = firstBytes(m_head, headBytes);
        end = lastBytes(end, tailBytes - held);
        text = fill("%1\n[%2 bytes left out%3]\n", plainOutput(start),
                    m_untaken - held - start.size() - end.size(), m_spill ? m_spill->remark() : "");
    }
    text += plainOutput(end);
    m_head = kept.substr(kept.size() - held);
    m_tail.clear();
    m_untaken = held;
    return text;
}

std::string CommandOutput::recent() const
{
    const std::string_view text = lastBytes(m_recent, recentBytes);
    return std::string(text.substr(0, text.size() - unfinishedCharacter(text)));
}

size_t CommandOutput::readSome()
{
    const int pipe = m_process->output.number();
    if (m_spill && m_spill->isClosed() && m_head.size() > headBytes)
        skipToTail();
    const ssize_t size = ::read(pipe, m_buffer.data(), m_buffer.size());
    if (size <= 0) {
        m_isOpen = size < 0 && errno == EAGAIN;
        m_notifier.setEnabled(m_isOpen);
        return 0;
    }
    add({m_buffer.data(), size_t(size)});
    if (m_size > floodBytes && m_buffer.size() < floodBytes) {
        m_buffer.resize(floodBytes);
        ::fcntl(pipe, F_SETPIPE_SZ, int(4 * floodBytes));
        m_pipeBytes = ::fcntl(pipe, F_GETPIPE_SZ);
        m_pauseTimer = Descriptor(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC));
        m_discard = Descriptor(::open("/dev/null", O_WRONLY | O_CLOEXEC));
        m_pauseEnded.setSocket(m_pauseTimer.number());
    }
    return size;
}

// What nothing would keep is dropped in the kernel, uncopied. The read that follows refills the whole tail.
void CommandOutput::skipToTail()
{
    const int pipe = m_process->output.number();
    int waiting = 0;
    if (::ioctl(pipe, FIONREAD, &waiting) != 0 || size_t(waiting) <= tailBytes + slack || !m_discard)
        return;
    const ssize_t skipped =
        ::splice(pipe, nullptr, m_discard.number(), nullptr, waiting - tailBytes - slack, SPLICE_F_NONBLOCK);
    m_size += std::max<ssize_t>(skipped, 0);
    m_untaken += std::max<ssize_t>(skipped, 0);
}

// Waking for each small write of a flood takes the processor from the command. A pause is as long as
// the command takes to fill most of the pipe. Qt's timers are too coarse.
void CommandOutput::pause()
{
    const size_t printed = std::max<size_t>(m_size - std::exchange(m_sizeAtPause, m_size), 1);
    m_pauseNs = std::clamp(m_pauseNs * (m_pipeBytes * 3 / 4) / printed, shortestPauseNs, longestPauseNs);
    const itimerspec once{.it_value = {.tv_nsec = long(m_pauseNs)}};
    ::timerfd_settime(m_pauseTimer.number(), 0, &once, nullptr);
    m_notifier.setEnabled(false);
    m_pauseEnded.setEnabled(true);
}

void CommandOutput::add(std::string_view bytes)
{
    m_size += bytes.size();
    m_untaken += bytes.size();
    if (!m_spill && m_untaken > headBytes + tailBytes && m_untaken - bytes.size() <= headBytes + tailBytes)
        m_spill.emplace(m_spillFolder).add(m_head + m_tail);
    if (m_spill)
        m_spill->add(bytes);
    appendKeepingEnd(m_recent, bytes, recentBytes);
    const size_t forHead = std::min(bytes.size(), headBytes + slack - m_head.size());
    m_head.append(bytes.substr(0, forHead));
    appendKeepingEnd(m_tail, bytes.substr(forHead), tailBytes);
}

std::string describe(const ProcessExit &exit)
{
    return exit.code ? fill("exit code %1", *exit.code) : fill("killed by signal %1", exit.signal);
}

} // namespace graft
