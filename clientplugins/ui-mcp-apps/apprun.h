#pragma once

#include "app.h"
#include "viewerprocess.h"

namespace graft {

/// One life of an app's page, from fetching it to its teardown, and the window's end of its protocol.
class AppRun
{
public:
    explicit AppRun(App &app);

    /// Returns after a teardown. Throws an Error for the user if the app cannot start or fails.
    Task<> run(Stop stop);
    /// Gives the page a moment to save what it must, and ends it.
    void tearDown();

    /// Tells the page what has changed of its room and the theme.
    void followWindow();
    void tell(const viewer::Input &input);
    bool isWaiting() const { return m_openRequests > 0; }

private:
    Task<> showPage(LinkedStop *life);
    void hear(const viewer::Message &message);
    void hear(const viewer::Clipboard &clipboard);
    void hear(const viewer::Focus &focus);
    void hear(const viewer::Hints &hints);
    void hear(const viewer::Failure &) {}

    Task<Json> answer(std::string method, Json params, Peer::SendItem, Stop stop);
    void note(const std::string &method, const Json &params);
    Json greet(const Json &params);
    Task<bool> askUser(std::string method, Json params, Stop stop);
    Task<bool> download(Json contents, Stop stop);
    Task<Json> askHost(std::string method, Json params, Stop stop);

    App &m_app;
    ViewerProcess m_viewer;
    Peer m_page;
    api::OpenedApp m_opened;
    api::AppCsp m_granted;
    std::stop_source m_unwanted;
    /// As the viewer and the page last heard.
    std::optional<viewer::Look> m_look;
    Json m_context;
    int m_openRequests = 0;
    bool m_isInitialized = false;
    bool m_isAsking = false;
};

} // namespace graft
