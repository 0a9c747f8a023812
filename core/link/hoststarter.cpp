#include "link/hoststarter.h"

#include "kernel/unwritable.h"
#include "remote/socket.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace graft {
namespace {

constexpr Milliseconds connectInterval(3);
constexpr Milliseconds startLimit(10'000);
constexpr qint64 logLimit = 1 << 20;

} // namespace

Path socketOf(const Launch &launch)
{
    return hostSocketPath(launch.home, launch.layerArguments());
}

HostStarter::HostStarter(Path program, const Path &home, QStringList options)
    : m_program(std::move(program))
    , m_options(std::move(options))
    , m_log(qs((home / "host.log").native()))
{}

Task<Descriptor> HostStarter::reach(Launch launch, Stop stop)
{
    const Path address = socketOf(launch);
    Descriptor socket = connectToSocket(address);
    const Descriptor host = socket ? Descriptor() : start(launch);
    for (const QDeadlineTimer deadline(startLimit); !socket; socket = connectToSocket(address)) {
        if (pollfd ending{host.number(), POLLIN}; !host || ::poll(&ending, 1, 0) > 0)
            throw Error(Tr::tr("it ended as it started"));
        if (deadline.hasExpired())
            throw Error(Tr::tr("it did not open its socket"));
        co_await sleep(connectInterval, stop);
    }
    co_return std::move(socket);
}

// The descriptor becomes readable when the process ends, and is empty if it already has.
Descriptor HostStarter::start(const Launch &launch)
{
    if (::access(launch.home.c_str(), W_OK) != 0)
        throw unwritable(launch.home);
    boundLog();
    m_logStart = m_log.size();
    QStringList arguments = QStringList{"host"} + m_options;
    for (const std::string &word : launch.layerArguments())
        arguments << qs(word);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("GRAFT_HOME", qs(launch.home.native()));

    QProcess process;
    process.setProgram(qs(m_program.native()));
    process.setArguments(arguments);
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(qs(launch.home.native()));
    process.setStandardInputFile(QProcess::nullDevice());
    process.setStandardOutputFile(QProcess::nullDevice());
    process.setStandardErrorFile(m_log.fileName(), QIODevice::Append);
    qint64 id = 0;
    if (!process.startDetached(&id))
        throw Error(Tr::tr("%1 cannot be run"), m_program);
    return Descriptor(int(::syscall(SYS_pidfd_open, pid_t(id), 0)));
}

// The host appends, so the file can be emptied under it.
void HostStarter::boundLog()
{
    if (m_log.size() > logLimit)
        m_log.resize(0);
}

std::string HostStarter::lastWords() const
{
    constexpr qint64 shownBytes = 400;
    QFile log(m_log.fileName());
    const bool isReadable =
        log.open(QIODevice::ReadOnly) && log.seek(std::max(m_logStart, log.size() - shownBytes));
    const QString words = isReadable ? QString::fromUtf8(log.readAll()).trimmed() : QString();
    return words.isEmpty() ? "" : "\n" + words.toStdString();
}

} // namespace graft
