#pragma once

#include "remote/peer.h"
#include "viewerlink.h"

#include <QImage>
#include <QProcess>

namespace graft {

/// One run of graft-app-viewer. Whatever it says is the app's word, and is trusted no more.
class ViewerProcess
{
public:
    struct Handlers
    {
        std::function<void(QImage picture, bool hasPopup)> show;
        std::function<void(const viewer::Output &)> hear;
    };

    ViewerProcess(Path program, Handlers handlers);

    /// Starts the program and serves it until `stop`. If it fails or ends first, this throws an Error for the
    /// user. Either way the program is gone afterwards.
    Task<> run(Stop stop);

    /// Throws Unavailable if the program ends first.
    Task<api::AppCsp> open(viewer::Opening opening, Stop stop);
    void tell(const viewer::Input &input);

private:
    void start();
    Task<Json> takePicture(const Json &params);
    void hear(const Json &params);

    Path m_program;
    Handlers m_handlers;
    Descriptor m_pixels;
    Descriptor m_farEnd;
    std::optional<Peer> m_peer;
    QProcess m_process;
    Promise<> m_ended;
    QByteArray m_lastErrors;
    QString m_failure;
};

} // namespace graft
