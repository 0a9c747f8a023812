#include "apprun.h"

#include "client/machines.h"
#include "consent.h"
#include "hostcontext.h"
#include "mcp/protocol.h"
#include "remote/connection.h"

#include <QClipboard>
#include <QScopeGuard>
#include <QScopedValueRollback>

namespace graft {
namespace {

constexpr Milliseconds teardownLimit(2000);

} // namespace

AppRun::AppRun(App &app)
    : m_app(app)
    , m_viewer(app.viewerProgram, {[&app](QImage picture, bool hasPopup) {
                                       app.scene.picture = std::move(picture);
                                       app.scene.hasPopup = hasPopup;
                                       Q_EMIT app.pictureChanged();
                                   },
                                   [this](const viewer::Output &output) {
                                       std::visit([this](const auto &one) { hear(one); }, output);
                                   }})
    , m_page([this](const Json &message) { m_viewer.tell(viewer::Message{dumpJson(message)}); },
             {.request = std::bind_front(&AppRun::answer, this),
              .notification = std::bind_front(&AppRun::note, this),
              .cancelMethod = mcp::cancelMethod})
{}

Task<> AppRun::run(Stop stop)
{
    try {
        const LinkedStop wanted(stop, m_unwanted.get_token());
        m_opened = co_await m_app.ctx.get<Connection>().call<api::OpenApp>(m_app.ref, wanted.stop());

        LinkedStop life(stop);
        Task<> viewing = m_viewer.run(life.stop());
        std::vector<Task<>> others;
        others.push_back(m_page.run(life.stop()));
        others.push_back(showPage(&life));
        std::exception_ptr end;
        try {
            co_await viewing;
        } catch (...) {
            end = std::current_exception();
        }
        life.cancel();
        co_await allSettled(std::move(others));
        std::rethrow_exception(end);
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
}

Task<> AppRun::showPage(LinkedStop *life)
{
    const LinkedStop wanted(life->stop(), m_unwanted.get_token());
    try {
        const bool isFar = !farMachineOf(m_app.ctx).empty();
        m_granted = co_await m_viewer.open({std::move(m_opened.page), m_look.emplace(m_app.look()), isFar},
                                           wanted.stop());
        co_await Promise<>().wait(wanted.stop());
    } catch (const Cancelled &) {
        throwIfStopped(life->stop());
    }
    const auto end = qScopeGuard([life] { life->cancel(); });
    const Timeout patience(teardownLimit, life->stop());
    if (m_isInitialized)
        co_await m_page.request("ui/resource-teardown", Json::object(), patience.stop());
}

void AppRun::tearDown()
{
    m_unwanted.request_stop();
}

void AppRun::followWindow()
{
    if (const viewer::Look look = m_app.look(); m_look && *m_look != look)
        m_viewer.tell(m_look.emplace(look));
    if (!m_isInitialized)
        return;
    Json changes;
    const Json context = m_app.hostContext();
    for (const auto &[key, value] : context.items()) {
        if (std::exchange(m_context[key], value) != value)
            changes[key] = value;
    }
    if (!changes.empty())
        m_page.notify("ui/notifications/host-context-changed", changes);
}

void AppRun::tell(const viewer::Input &input)
{
    if (m_look)
        m_viewer.tell(input);
}

void AppRun::hear(const viewer::Message &message)
{
    m_page.receive(message.text);
}

void AppRun::hear(const viewer::Clipboard &clipboard)
{
    if (m_app.spendGesture())
        QApplication::clipboard()->setText(qs(clipboard.text));
}

void AppRun::hear(const viewer::Focus &focus)
{
    Q_EMIT m_app.focusLeft(focus.reason == Qt::TabFocusReason);
}

void AppRun::hear(const viewer::Hints &hints)
{
    m_app.scene.hints = hints;
    Q_EMIT m_app.pictureChanged();
}

Task<Json> AppRun::answer(std::string method, Json params, Peer::SendItem, Stop stop)
{
    if (method == "ping")
        co_return Json::object();
    if (method == "ui/initialize")
        co_return greet(params);
    if (method == "ui/request-display-mode") {
        const std::string mode = mcp::textAt(params, {"mode"});
        if (mode == "inline" || (mode == "fullscreen" && m_app.spendGesture()))
            m_app.setFullScreen(mode == "fullscreen");
        co_return Json{{"mode", m_app.isFullScreen() ? "fullscreen" : "inline"}};
    }
    ++m_openRequests;
    const auto count = qScopeGuard([this] {
        if (--m_openRequests == 0)
            Q_EMIT m_app.changed();
    });
    if (method == "ui/open-link" || method == "ui/message" || method == "ui/download-file")
        co_return Json{{"isError", !co_await askUser(method, std::move(params), stop)}};
    co_return co_await askHost(std::move(method), std::move(params), stop);
}

void AppRun::note(const std::string &method, const Json &params)
{
    if (method == "ui/notifications/initialized" && !std::exchange(m_isInitialized, true)) {
        followWindow();
        m_page.notify("ui/notifications/tool-input", {{"arguments", m_opened.arguments}});
        m_page.notify("ui/notifications/tool-result", m_opened.result);
    } else if (method == "ui/notifications/size-changed") {
        if (const Json &height = mcp::at(params, {"height"}); height.is_number())
            m_app.setHeight(qCeil(std::clamp(height.get<double>(), 0.0, double(maxInlineHeight))));
    } else if (method == "ui/notifications/request-teardown") {
        m_app.setShowsText(true);
    } else if (method == "graft/scroll-room") {
        m_app.scene.scrollsUp = mcp::at(params, {"up"}) == true;
        m_app.scene.scrollsDown = mcp::at(params, {"down"}) == true;
    }
}

Json AppRun::greet(const Json &params)
{
    const Json modes = m_opened.displayModes.empty()
                           ? mcp::at(params, {"appCapabilities", "availableDisplayModes"})
                           : Json(m_opened.displayModes);
    m_app.scene.offersFullScreen = std::find(modes.begin(), modes.end(), "fullscreen") != modes.end();
    Q_EMIT m_app.changed();
    m_context = m_app.hostContext();
    return greetingFor(m_opened, m_granted, m_context);
}

/// An app can put one question for each click or key in it, so it cannot interrupt the user on its own.
Task<bool> AppRun::askUser(std::string method, Json params, Stop stop)
{
    if (m_isAsking || !m_app.spendGesture())
        co_return false;
    const QScopedValueRollback asking(m_isAsking, true);
    if (method == "ui/open-link")
        co_return co_await offerLink(m_app.ctx, m_app.name, mcp::textAt(params, {"url"}), stop);
    if (method == "ui/message")
        co_return co_await offerMessage(m_app.ctx, m_app.name, mcp::at(params, {"content"}), stop);
    co_return co_await download(mcp::at(params, {"contents"}), stop);
}

/// A link is read from the app's own server.
Task<bool> AppRun::download(Json contents, Stop stop)
{
    for (const Json &item : contents) {
        Json resource = mcp::at(item, {"resource"});
        if (resource.is_null()) {
            const Json read = co_await askHost("resources/read", item, stop);
            const Json &found = mcp::at(read, {"contents"});
            resource = found.empty() ? Json() : found.front();
        }
        if (!resource.is_object() || !co_await offerFile(std::move(resource), stop))
            co_return false;
    }
    co_return !contents.empty();
}

Task<Json> AppRun::askHost(std::string method, Json params, Stop stop)
{
    return m_app.ctx.get<Connection>().call<api::AskForApp>({m_app.ref, std::move(method), std::move(params)},
                                                            std::move(stop));
}

} // namespace graft
