#include "viewerprocess.h"

#include <QRegularExpression>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

namespace graft {
namespace {

constexpr qsizetype keptErrorBytes = 4096;

/// What it needs to find libraries, fonts and the user's language: no key, display or debugging switch.
QProcessEnvironment viewerEnvironment()
{
    static const QRegularExpression wanted(
        "^(HOME|PATH|TMPDIR|TZ|LANG|LANGUAGE|LC_.*|XDG_(DATA|CONFIG|CACHE|RUNTIME)_.*|FONTCONFIG_.*"
        "|LD_LIBRARY_PATH|QT_PLUGIN_PATH)$");
    QProcessEnvironment environment;
    for (const QString &name : QProcessEnvironment::systemEnvironment().keys().filter(wanted))
        environment.insert(name, qEnvironmentVariable(qPrintable(name)));
    return environment;
}

QString describe(viewer::Failure::Kind kind)
{
    using enum viewer::Failure::Kind;
    switch (kind) {
    case Stuck:
        return Tr::tr("It stopped responding.");
    case Flooding:
        return Tr::tr("It sent too many messages.");
    case Left:
        return Tr::tr("It tried to go to another page.");
    case Crashed:
        break;
    }
    return Tr::tr("It crashed.");
}

/// From what the program printed before it ended.
QString describe(const QByteArray &errors)
{
    if (errors.contains("error while loading shared libraries"))
        return Tr::tr("Qt WebEngine is not installed.");
    if (errors.contains("No usable sandbox"))
        return Tr::tr("This system does not let Chromium start its sandbox.");
    return describe(viewer::Failure::Kind::Crashed);
}

} // namespace

ViewerProcess::ViewerProcess(Path program, Handlers handlers)
    : m_program(std::move(program))
    , m_handlers(std::move(handlers))
    , m_pixels(::memfd_create("app-pixels", MFD_CLOEXEC))
{
    std::array<int, 2> ends{};
    if (!m_pixels || ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw systemError(m_program);
    m_farEnd = Descriptor(ends[1]);
    m_peer.emplace(Descriptor(ends[0]), Descriptor(),
                   Peer::Handlers{[this](const auto &, const Json &params, const auto &...) {
                                      return takePicture(params);
                                  },
                                  [this](const auto &, const Json &params) { hear(params); }});
}

void ViewerProcess::start()
{
    QObject::connect(&m_process, &QProcess::readyReadStandardError, [this] {
        m_lastErrors = (m_lastErrors + m_process.readAllStandardError()).right(keptErrorBytes);
    });
    QObject::connect(&m_process, &QProcess::stateChanged, [this](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning)
            m_ended.resolve();
    });
    m_process.setProcessEnvironment(viewerEnvironment());
    m_process.setWorkingDirectory("/");
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.setStandardOutputFile(QProcess::nullDevice());
    m_process.setChildProcessModifier([this] {
        ::fcntl(m_farEnd.number(), F_SETFD, 0);
        ::fcntl(m_pixels.number(), F_SETFD, 0);
    });
    m_process.start(qs(m_program.native()),
                    {QString::number(m_farEnd.number()), QString::number(m_pixels.number())});
    m_farEnd = Descriptor();
}

Task<> ViewerProcess::run(Stop stop)
{
    start();
    try {
        co_await m_peer->run(stop);
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): every end of the link means the same
    }
    m_process.kill();
    co_await m_ended.wait({});
    throwIfStopped(stop);
    throw Error("%1", m_failure.isEmpty() ? describe(m_lastErrors) : m_failure);
}

Task<api::AppCsp> ViewerProcess::open(viewer::Opening opening, Stop stop)
{
    co_return fromJson<api::AppCsp>(
        co_await m_peer->request(std::string(viewer::Open::method), toJson(opening), stop));
}

void ViewerProcess::tell(const viewer::Input &input)
{
    m_peer->notify(viewer::eventMethod, toJson(input));
}

Task<Json> ViewerProcess::takePicture(const Json &params)
{
    const auto [width, height, hasPopup] = fromJson<viewer::Picture>(params);
    if (std::max(width, height) <= viewer::maxSide) {
        QImage image(width, height, QImage::Format_RGB32);
        const qsizetype size = image.sizeInBytes();
        if (size > 0 && ::pread(m_pixels.number(), image.bits(), size_t(size), 0) == size)
            m_handlers.show(std::move(image), hasPopup);
    }
    return ready(Json::object());
}

void ViewerProcess::hear(const Json &params)
{
    const auto output = fromJson<viewer::Output>(params);
    if (const auto *failure = std::get_if<viewer::Failure>(&output)) {
        m_failure = describe(failure->kind);
        m_process.kill();
    } else {
        m_handlers.hear(output);
    }
}

} // namespace graft
