#pragma once

#include "support/scratch.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace graft::test {

/// `graft run` at a terminal of its own, where a line is typed at each prompt. Returns what it showed.
inline std::string runAtTerminal(const Scratch &scratch, const QStringList &flags,
                                 const std::vector<std::string> &lines)
{
    const Descriptor terminal(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    ::unlockpt(terminal.number());
    const Descriptor side(::open(::ptsname(terminal.number()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    Program program;
    program.setWorkingDirectory(qs(scratch.work.native()));
    program.setChildProcessModifier([&] {
        ::setsid();
        ::ioctl(side.number(), TIOCSCTTY, 0);
        ::dup2(side.number(), STDIN_FILENO);
        ::dup2(side.number(), STDERR_FILENO);
    });
    program.start(qs(Scratch::program("graft").native()),
                  QStringList{"run", "--model", "deepseek/scripted", "Do the task."} + flags);
    std::string shown;
    for (qsizetype typed = 0; const std::string &line : lines) {
        const bool isAsked = eventually([&] {
            std::array<char, 4096> bytes{};
            shown.append(bytes.data(),
                         std::max<ssize_t>(0, ::read(terminal.number(), bytes.data(), bytes.size())));
            return qs(shown).count("\n> ") > typed;
        });
        if (!isAsked || ::write(terminal.number(), (line + "\n").data(), line.size() + 1) < 0)
            break;
        ++typed;
    }
    program.finish();
    return shown;
}

} // namespace graft::test
