#pragma once

#include "host/spillfile.h"
#include "host/subprocess.h"

#include <QSocketNotifier>

namespace graft {

/// Reads a process's output as it comes, in bounded memory. What does not fit also goes to a file of bounded
/// size in `spillFolder`.
class CommandOutput
{
public:
    CommandOutput(ProcessPtr process, Path spillFolder);

    Process &process() const { return *m_process; }

    /// For the model: what was printed since the last call, without terminal codes, and with a note in place
    /// of the middle if it is long.
    std::string take();
    /// The last few kilobytes as printed.
    std::string recent() const;
    /// How many bytes it has printed.
    size_t size() const { return m_size; }

private:
    size_t readSome();
    void skipToTail();
    void pause();
    void add(std::string_view bytes);

    ProcessPtr m_process;
    QSocketNotifier m_notifier;
    bool m_isOpen = true;
    Descriptor m_discard;
    Descriptor m_pauseTimer;
    QSocketNotifier m_pauseEnded{QSocketNotifier::Read};
    size_t m_pauseNs = 0;
    size_t m_sizeAtPause = 0;
    size_t m_pipeBytes = 0;
    std::vector<char> m_buffer;
    size_t m_size = 0;
    std::string m_recent;
    /// The start and the end of what has not been taken, and how much lay between.
    std::string m_head;
    std::string m_tail;
    size_t m_untaken = 0;
    Path m_spillFolder;
    std::optional<SpillFile> m_spill;
};

/// As a terminal would leave it: no codes, and only the last state of a progress line.
std::string plainOutput(std::string_view text);

/// For the model, such as "exit code 2".
std::string describe(const ProcessExit &exit);

} // namespace graft
