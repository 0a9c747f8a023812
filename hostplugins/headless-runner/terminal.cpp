#include "terminal.h"

#include "api/approvaltext.h"
#include "loader/commandline.h"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

namespace graft {
namespace {

constexpr size_t maxInputBytes = size_t(4) << 20;

// Empty at the end. A terminal gives a line at a time.
Task<std::string> readSome(int descriptor, Stop stop)
{
    co_await untilReadable(descriptor, std::move(stop));
    std::string bytes(size_t(64) << 10, '\0');
    bytes.resize(size_t(std::max<ssize_t>(::read(descriptor, bytes.data(), bytes.size()), 0)));
    co_return bytes;
}

std::string promptFor(const api::ApprovalAsked &asked)
{
    std::vector<std::string> lines{"", api::describe(asked)};
    lines.push_back(fill(Tr::tr("y: allow once")));
    if (asked.rule)
        lines.push_back(
            fill(Tr::tr("s: allow %1 for this session\na: always allow it in this workspace"), *asked.rule));
    lines.push_back(fill(Tr::tr("Enter: deny, or type what the agent should do instead\n> ")));
    return join(lines, "\n");
}

} // namespace

Task<std::string> readPipedInput(Stop stop)
{
    std::string input;
    if (::isatty(STDIN_FILENO))
        co_return input;
    for (std::string piece; !(piece = co_await readSome(STDIN_FILENO, stop)).empty();) {
        if ((input += piece).size() > maxInputBytes)
            throw Error(
                Tr::tr(
                    "the piped input is larger than %1 MiB; save it to a file and name that in the prompt"),
                maxInputBytes >> 20);
    }
    co_return QTextStream(QByteArray::fromStdString(input)).readAll().toStdString();
}

Task<std::optional<std::string>> askForLine(std::string prompt, Stop stop)
{
    const Descriptor terminal(::isatty(STDERR_FILENO) ? ::open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1);
    if (!terminal)
        co_return std::nullopt;
    // What was typed before the question is no answer to it.
    ::tcflush(terminal.number(), TCIFLUSH);
    printError(prompt);
    co_return std::string(trimmed(co_await readSome(terminal.number(), stop)));
}

Task<api::ApprovalAnswer> askAtTerminal(api::ApprovalAsked asked, Stop stop)
{
    using enum api::ApprovalOutcome;
    const auto typed = co_await askForLine(promptFor(asked), std::move(stop));
    if (!typed)
        co_return api::ApprovalAnswer{Unavailable};
    const QString word = qs(*typed).toLower();
    if (word == "y" || word == "yes")
        co_return api::ApprovalAnswer{AllowedOnce};
    if (asked.rule && (word == "s" || word == "a"))
        co_return api::ApprovalAnswer{word == "s" ? AllowedForSession : AllowedAlways};
    co_return api::ApprovalAnswer{Rejected, word == "n" || word == "no" ? "" : *typed};
}

} // namespace graft
