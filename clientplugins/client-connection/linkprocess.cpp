#include "linkprocess.h"

#include "kernel/installation.h"
#include "kernel/jsonfile.h"
#include "link/silence.h"

#include <QRegularExpression>
#include <csignal>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace graft {
namespace {

constexpr size_t maxNoiseBytes = 1 << 20;
constexpr size_t keptErrorBytes = 600;
constexpr Milliseconds endingLimit(1000);
constexpr int missedBeats = 3;

QStringList commandFor(const MachineAddress &address, const std::string &clientId)
{
    const QStringList relay{"graft", "host", "--stdio", "--client", qs(clientId)};
    if (address.command.contains("--stdio"))
        return QProcess::splitCommand(qs(address.command));
    if (!address.command.empty())
        return QProcess::splitCommand(qs(address.command)) + relay;
    QStringList line{"ssh", "-T", "-x"};
    // What the user's configuration has for an interactive login would open ports, or take the pipe away.
    for (const char *option : {"ClearAllForwardings=yes", "RemoteCommand=none", "SessionType=default",
                               "StdinNull=no", "ForkAfterAuthentication=no", "ServerAliveInterval=5",
                               "ServerAliveCountMax=3", "ConnectTimeout=20"})
        line << "-o" << option;
    return line << "--" << qs(address.name) << relay;
}

std::optional<Announcement> announcementIn(std::string_view line)
{
    if (!line.contains(RelayReady::event))
        return std::nullopt;
    try {
        return fromJson<Announcement>(valueAt(parseJson(line), {"params"}));
    } catch (const Error &) {
        return std::nullopt;
    }
}

} // namespace

void checkAddress(const MachineAddress &address)
{
    // ssh hands a destination to the shell in a ProxyCommand or a Match exec.
    static const QRegularExpression destination(R"(\A[\w\[][\w.@:/%+\[\]-]{0,254}\z)");
    static const QRegularExpression label(R"(\A[^\p{C}\s-][^\p{C}]{0,59}\z)");
    if (address.command.empty() && !destination.match(qs(address.name)).hasMatch())
        throw Error(Tr::tr("“%1” is not a host name. Give one as ssh takes it, such as user@example.org."),
                    address.name);
    if (address.command.empty())
        return;
    if (!label.match(qs(address.name)).hasMatch())
        throw Error(Tr::tr("A machine's name is one line of at most 60 characters."));
    if (QProcess::splitCommand(qs(address.command)).empty())
        throw Error(Tr::tr("The command is empty."));
}

LinkProcess::LinkProcess(MachineAddress address, const std::string &clientId, const Path &askpassSocket)
    : m_address(std::move(address))
{
    QStringList line = commandFor(m_address, clientId);
    m_process.setProgram(line.takeFirst());
    m_process.setArguments(line);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("SSH_ASKPASS", qs(privateFile("graft-askpass").native()));
    environment.insert("SSH_ASKPASS_REQUIRE", "force");
    environment.insert(askpassVariable, qs(askpassSocket.native()));
    m_process.setProcessEnvironment(environment);
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.setStandardOutputFile(QProcess::nullDevice());
    QObject::connect(&m_process, &QProcess::stateChanged, [this] { m_stateChanged.notifyAll(); });
    QObject::connect(&m_process, &QProcess::readyReadStandardError, [this] {
        m_lastWords = lastBytes(m_lastWords + m_process.readAllStandardError().toStdString(), keptErrorBytes);
    });
}

Task<Descriptor> LinkProcess::open(Stop stop)
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw systemError(m_process.program());
    Descriptor socket(ends[0]);
    // With no terminal, nothing can ask a question where the user would not see it.
    m_process.setChildProcessModifier([theirs = ends[1]] {
        ::setsid();
        ::dup2(theirs, STDIN_FILENO);
        ::dup2(theirs, STDOUT_FILENO);
    });
    m_process.start();
    ::close(ends[1]);

    const std::optional<Announcement> far = co_await readAnnouncement(socket.number(), stop);
    if (!far) {
        co_await endsWithin(endingLimit);
        throw failure();
    }
    if (far->version != remoteVersion)
        throw LinkFailure(
            fill(
                Tr::tr(
                    "The machine %1 has Graft %2, which cannot work with this Graft %3. Install the same version on both."),
                m_address.name, firstBytes(far->release, 40), GRAFT_VERSION),
            false);
    m_beat = Milliseconds(std::clamp(far->beatMs, 0, int(UINT16_MAX)));
    m_watched = Descriptor(::fcntl(socket.number(), F_DUPFD_CLOEXEC, 0));
    if (!m_watched)
        throw systemError(m_process.program());
    co_return std::move(socket);
}

// It looks only now and then, so that a busy link costs nothing more.
Task<> LinkProcess::closeWhenSilent(Stop stop) const
{
    if (m_beat == Milliseconds(0))
        co_return;
    while (!co_await isSilentFor(m_watched.number(), missedBeats * m_beat, stop))
        co_await sleep(m_beat / 2, stop);
    ::shutdown(m_watched.number(), SHUT_RDWR);
}

Task<> LinkProcess::closeWhen(std::function<bool()> isTooMuch, Stop stop) const
{
    // Without GLib, Qt serves only one watcher of a descriptor, and closeWhenSilent is another.
    const Descriptor own(::fcntl(m_watched.number(), F_DUPFD_CLOEXEC, 0));
    do {
        co_await untilReadable(own.number(), stop);
        co_await sleep(Milliseconds(100), stop);
    } while (!isTooMuch());
    ::shutdown(m_watched.number(), SHUT_RDWR);
}

// The host sends no message until it is greeted, so nothing that matters is read past the announcement.
Task<std::optional<Announcement>> LinkProcess::readAnnouncement(int socket, Stop stop) const
{
    std::string line;
    for (size_t noise = 0; noise < maxNoiseBytes;) {
        co_await untilReadable(socket, stop);
        std::array<char, 4096> chunk{};
        const ssize_t count = ::read(socket, chunk.data(), chunk.size());
        if (count <= 0)
            co_return std::nullopt;
        noise += size_t(count);
        for (const char byte : std::span(chunk).first(size_t(count))) {
            if (byte != '\n')
                line += byte;
            else if (auto found = announcementIn(std::exchange(line, {})))
                co_return found;
        }
    }
    throw LinkFailure(
        fill(Tr::tr("The machine %1 prints without end, and Graft does not start. Check its login scripts."),
             m_address.name),
        false);
}

LinkFailure LinkProcess::failure() const
{
    constexpr int notFound = 127;
    constexpr int sshFailed = 255;
    const QString said = qs(m_lastWords).remove('\r').trimmed();
    const auto because = [&](const QString &pattern, bool mayPass = false) {
        return LinkFailure(fill(pattern, m_address.name) + (said.isEmpty() ? "" : "\n" + said.toStdString()),
                           mayPass);
    };
    const auto says = [&](const char *words) { return said.contains(QRegularExpression(words)); };
    const bool hasExited =
        m_process.state() == QProcess::NotRunning && m_process.exitStatus() == QProcess::NormalExit;
    const int code = hasExited ? m_process.exitCode() : -1;
    if (m_process.error() == QProcess::FailedToStart)
        return {fill(Tr::tr("The program %1 cannot be run on this computer. Install it, and connect again."),
                     m_process.program()),
                false};
    if (code == notFound || says("executable file.*not found"))
        return because(Tr::tr(
            "Graft is not installed on %1, or is not on its PATH. Install the graft-host package there, and connect again."));
    if (code == sshFailed && says("Host key verification failed"))
        return because(Tr::tr(
            "The host key of %1 is unknown or has changed. Check it with whoever runs that machine, and correct your known_hosts file."));
    if (code == sshFailed && says("Permission denied|Too many authentication failures"))
        return because(Tr::tr(
            "The machine %1 refused the login. Check the user name and your key or password, and connect again."));
    if (code == hostFailedCode)
        return because(Tr::tr("Graft does not start on %1. Run “graft host” there to see why."));
    if (code == 0)
        return because(Tr::tr(
            "The machine %1 answered, but not as Graft. Its Graft may be too old for remote workspaces: install the same version there."));
    return because(
        Tr::tr(
            "The machine %1 cannot be reached. Check its address, and that it is running and on the network."),
        true);
}

Task<bool> LinkProcess::endsWithin(Milliseconds limit)
{
    const Timeout timeout(limit, {});
    try {
        while (m_process.state() != QProcess::NotRunning)
            co_await m_stateChanged.wait(timeout.stop());
    } catch (const Cancelled &) {
        co_return false;
    }
    co_return true;
}

Task<> LinkProcess::end()
{
    m_watched = Descriptor();
    for (const int signal : {SIGTERM, SIGKILL}) {
        if (const auto id = pid_t(m_process.processId()); id > 0 && ::kill(-id, signal) != 0)
            ::kill(id, signal);
        if (co_await endsWithin(endingLimit))
            co_return;
    }
}

} // namespace graft
