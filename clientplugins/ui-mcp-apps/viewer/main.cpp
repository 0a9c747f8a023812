// Shows one MCP App for the window, which passes a socket and a file for pixels by their numbers. It ends
// with that socket.

#include "loopback/server.h"
#include "screen.h"

#include <QApplication>
#include <QWebEngineProfile>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace graft::viewer {
namespace {

constexpr std::string_view framingHtml =
    "<!doctype html><style>body { margin: 0; overflow: hidden } "
    "iframe { position: fixed; width: 100%; height: 100%; border: 0 }</style>";

void configureChromium(const Policy &policy)
{
    // WebRTC may use only TCP, which passes the resolver. A proxy would resolve names past the rules.
    std::string flags = fill("--host-resolver-rules=\"%1\" --no-proxy-server --disable-gpu "
                             "--force-webrtc-ip-handling-policy=disable_non_proxied_udp "
                             "--disable-site-isolation-trials --disable-logging",
                             policy.resolverRules());
    // The holder has nothing to paint, for which Chromium would wait half a second and drop the input.
    flags += " --disable-features=PaintHolding,PaintHoldingCrossOrigin";
    // Chromium refuses to run its sandbox as root.
    if (::geteuid() == 0)
        flags += " --no-sandbox";
    qputenv("QTWEBENGINE_CHROMIUM_FLAGS", flags.c_str());
}

class Viewer
{
public:
    Viewer(Descriptor link, Descriptor pixels)
        : m_pixels(std::move(pixels))
        , m_window(std::move(link), Descriptor(),
                   {std::bind_front(&Viewer::open, this), std::bind_front(&Viewer::hear, this)})
        , m_server({}, std::bind_front(&Viewer::serve, this))
    {
        m_tasks.push_back(exitAfter(m_window.run({})));
        m_tasks.push_back(exitAfter(m_server.run({})));
    }

private:
    /// Nothing is kept, so nothing need be unwound.
    static Task<> exitAfter(Task<> task)
    {
        try {
            co_await task;
        } catch (const std::exception &error) {
            logWarning(error.what());
        }
        std::_Exit(0);
    }

    Task<Json> open(const std::string &, const Json &params, const Peer::SendItem &, const Stop &)
    {
        auto opening = fromJson<Opening>(params);
        Policy &policy = m_policy.emplace(opening.page, opening.isFar, m_server.port());
        m_html = std::move(opening.page.html);
        configureChromium(policy);
        const Tell tell = std::bind_front(&Viewer::tell, this);
        Screen &screen = m_screen.emplace(m_page.emplace(m_profile.emplace(), policy, tell), tell);
        screen.take(opening.look);
        m_tasks.push_back(exitAfter(screen.broadcast(&m_window, std::move(m_pixels), {})));
        return ready(toJson(policy.granted()));
    }

    void hear(const std::string &, const Json &params)
    {
        if (m_screen)
            std::visit([this](const auto &input) { m_screen->take(input); }, fromJson<Input>(params));
    }

    void tell(const Output &output)
    {
        if (m_hasFailed)
            return;
        try {
            m_window.notify(eventMethod, toJson(output));
            m_hasFailed = std::holds_alternative<Failure>(output);
        } catch (const Error &) {
            tell(Failure{Failure::Kind::Flooding});
        }
    }

    Task<> serve(LoopbackRequest request, LoopbackReplyPtr reply, Stop)
    {
        const QUrl url(qs("http://" + request.header("host") + request.path));
        const auto header = m_policy ? m_policy->headerOf(url) : std::nullopt;
        if (!header)
            co_return reply->send(404);
        reply->send(200,
                    {{"Content-Type", "text/html; charset=utf-8"},
                     {"Content-Security-Policy", *header},
                     {"Referrer-Policy", "no-referrer"},
                     {"X-DNS-Prefetch-Control", "off"}},
                    url == m_policy->appUrl() ? m_html : framingHtml);
    }

    Descriptor m_pixels;
    Peer m_window;
    LoopbackServer m_server;
    std::string m_html;
    std::optional<Policy> m_policy;
    /// Having no name, it is off the record.
    std::optional<QWebEngineProfile> m_profile;
    std::optional<Page> m_page;
    std::optional<Screen> m_screen;
    std::vector<Task<>> m_tasks;
    bool m_hasFailed = false;
};

/// Chromium keeps drop-down lists on the screen, so that must be as large as any page.
Descriptor describeScreen()
{
    Descriptor file(::memfd_create("screen", MFD_CLOEXEC));
    const std::string text = fill(R"({"screens": [{"name": "app", "width": %1, "height": %1}]})", maxSide);
    if (::write(file.number(), text.data(), text.size()) < 0)
        throw systemError("describing the screen");
    return file;
}

Descriptor inherited(const QString &number)
{
    if (::fcntl(number.toInt(), F_SETFD, FD_CLOEXEC) != 0)
        throw systemError("descriptor " + number);
    return Descriptor(number.toInt());
}

} // namespace
} // namespace graft::viewer

#if __has_feature(address_sanitizer)
// WebEngine 6.4 deletes an object of its own as its base class.
extern "C" const char *__asan_default_options()
{
    return "new_delete_type_mismatch=0";
}
#endif

int main(int argc, char **argv)
{
    using namespace graft;
    try {
        const Descriptor screen = viewer::describeScreen();
        qputenv("QT_QPA_PLATFORM", fill("offscreen:configfile=/proc/self/fd/%1", screen.number()).c_str());
        qputenv("QT_QUICK_BACKEND", "software");
        const QApplication application(argc, argv);
        const QStringList arguments = QApplication::arguments();
        if (arguments.size() != 3)
            throw Error("graft-app-viewer is for Graft's window to start");
        const viewer::Viewer viewer(viewer::inherited(arguments[1]), viewer::inherited(arguments[2]));
        return QApplication::exec();
    } catch (const std::exception &error) {
        logWarning(error.what());
        return 1;
    }
}
