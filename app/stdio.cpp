#include "kernel/digest.h"
#include "link/announcement.h"
#include "link/hoststarter.h"
#include "link/silence.h"
#include "loader/boot.h"
#include "loader/language.h"
#include "loader/profile.h"
#include "remote/socket.h"

#include <QCommandLineParser>
#include <csignal>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

// `graft host --stdio`: joins its input and output to this machine's host, which it starts if there is none,
// and which outlives it.
using namespace graft;

namespace {

Task<> writeAll(int to, std::string bytes, Stop stop)
{
    while (!bytes.empty()) {
        const ssize_t count = ::write(to, bytes.data(), bytes.size());
        if (count >= 0)
            bytes.erase(0, size_t(count));
        else if (errno == EAGAIN || errno == EINTR)
            co_await untilWritable(to, stop);
        else
            throw Cancelled();
    }
}

// It holds one piece at a time, so a slow link slows the host's streams down as a slow window does. Unless
// `beat` is zero, it fills each silence of that length between two messages with a blank line.
Task<> copy(int from, int to, Milliseconds beat, Stop stop)
{
    bool isBetweenMessages = true;
    for (std::string piece(64 << 10, '\0');;) {
        if (beat == Milliseconds(0) || !isBetweenMessages)
            co_await untilReadable(from, stop);
        else
            while (co_await isSilentFor(from, beat, stop))
                co_await writeAll(to, "\n", stop);
        const ssize_t count = ::read(from, piece.data(), piece.size());
        if (count > 0) {
            isBetweenMessages = piece[size_t(count) - 1] == '\n';
            co_await writeAll(to, piece.substr(0, size_t(count)), stop);
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            co_return;
        }
    }
}

Task<> copyRequests(int host, Stop stop)
{
    co_await copy(STDIN_FILENO, host, {}, stop);
    ::shutdown(host, SHUT_WR);
}

// This side may not notice a dead link for hours, and until then the host would count it as a user who is
// watching. So a client's next relay ends its last.
Task<> untilReplaced(Path address, Stop stop)
{
    std::unique_ptr<SocketListener> listener;
    while (!(listener = SocketListener::listen(address))) {
        connectToSocket(address);
        co_await sleep(Milliseconds(10), stop);
    }
    const auto tidy = qScopeGuard([&] { ::unlink(address.replace_extension("lock").c_str()); });
    co_await listener->accept(stop);
}

Task<> thenCancel(Task<> task, LinkedStop *link)
{
    const auto cancel = qScopeGuard([link] { link->cancel(); });
    co_await task;
}

Task<> relay(Launch launch, std::string clientId, uint16_t beatMs)
{
    HostStarter starter(canonical(Path(fill("%1/../../bin/graft", QCoreApplication::applicationDirPath()))),
                        launch.home, {"--linger"});
    // The event loop must be running before it can be told to exit.
    co_await nextTurn();
    try {
        const Descriptor host = co_await starter.reach(launch, {});
        for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO})
            ::fcntl(descriptor, F_SETFL, ::fcntl(descriptor, F_GETFL) | O_NONBLOCK);
        const Json ready{{"jsonrpc", "2.0"},
                         {"method", RelayReady::event},
                         {"params", toJson(Announcement{.release = GRAFT_VERSION, .beatMs = beatMs})}};
        // A login script may have left its last line open.
        co_await writeAll(STDOUT_FILENO, '\n' + dumpJson(ready) + '\n', {});

        LinkedStop link(Stop{});
        std::vector<Task<>> parts;
        parts.push_back(copyRequests(host.number(), link.stop()));
        parts.push_back(
            thenCancel(copy(host.number(), STDOUT_FILENO, Milliseconds(beatMs), link.stop()), &link));
        if (!clientId.empty())
            parts.push_back(thenCancel(
                untilReplaced(launch.home / "run" / fill("relay-%1.sock", digestName(clientId)), link.stop()),
                &link));
        co_await allSettled(std::move(parts));
        QCoreApplication::exit(0);
    } catch (const std::exception &error) {
        logWarning(fill(Tr::tr("its host did not start: %1"), error.what()) + starter.lastWords());
        QCoreApplication::exit(hostFailedCode);
    }
}

} // namespace

int main(int argc, char **argv)
{
    return reportingErrors([&] {
        const QCoreApplication application(argc, argv);
        useLanguage(systemLanguage());
        // A handler, since the host would inherit an ignored signal.
        std::signal(SIGPIPE, [](int) {});
        const Launch launch = Launch::fromCommandLine({argv + 1, argv + argc});
        QStringList words;
        std::ranges::transform(launch.arguments, std::back_inserter(words), qs);
        QCommandLineParser parser;
        parser.addOptions({{"stdio", QString()}, {"client", {}, "ID"}, {"beat", {}, "MS", "5000"}});
        if (!parser.parse(words))
            throw Error("%1", parser.errorText());
        bool isNumber = false;
        const uint16_t beatMs = parser.value("beat").toUShort(&isNumber);
        if (!isNumber)
            throw Error(Tr::tr("--beat takes milliseconds, from 0 to 65535"));
        createHome(launch);
        const Task<> running = relay(launch, parser.value("client").toStdString(), beatMs);
        return QCoreApplication::exec();
    });
}
