#pragma once

#include "kernel/context.h"
#include "kernel/files.h"
#include "viewerlink.h"

#include <QDeadlineTimer>
#include <QImage>

namespace graft {

class AppRun;

/// The app of one call, as the window shows it. It runs only while it is wanted, and keeps its last picture
/// and its height in between.
class App : public QObject, public std::enable_shared_from_this<App>
{
    Q_OBJECT

public:
    /// What its card remembers for as long as the window is open.
    struct Memory
    {
        /// In CSS pixels.
        int height = 200;
        bool showsText = false;
    };
    /// What a run shows.
    struct Scene
    {
        QImage picture;
        bool hasPopup = false;
        viewer::Hints hints;
        /// Whether what is under the pointer has room to scroll.
        bool scrollsUp = false;
        bool scrollsDown = false;
        bool offersFullScreen = false;
    };

    App(Context ctx, Path viewerProgram, api::AppRef ref, QString name, Memory &memory);

    /// Starts it, or has it tear down. After a failure it starts only on `reload`.
    void setWanted(bool isWanted);
    void reload();
    bool isRunning() const { return m_run != nullptr; }
    /// Whether it has a request open, such as a call that awaits approval.
    bool isWaiting() const;
    const QString &problem() const { return m_problem; }

    /// The room that it has, in Qt's pixels. Also call this when the theme changes.
    void setRoom(QSize size, double pixelRatio);
    viewer::Look look() const;
    Json hostContext() const;
    void tell(const viewer::Input &input);

    void setHeight(int height);
    void setShowsText(bool showsText);
    void setFullScreen(bool isFullScreen);
    bool isFullScreen() const { return m_isFullScreen; }

    /// The user clicked or typed in it.
    void noteGesture();
    /// True once for each gesture, if that was a moment ago.
    bool spendGesture();

    const Context ctx;
    const Path viewerProgram;
    const api::AppRef ref;
    const QString name;
    Memory &memory;
    Scene scene;
    int surfaces = 0;
    /// For the surface that shows it next.
    bool takesFocus = false;

Q_SIGNALS:
    /// Anything but the picture.
    void changed();
    void pictureChanged();
    void focusLeft(bool isForward);

private:
    Task<> runWhileWanted(Stop stop);

    AppRun *m_run = nullptr;
    QString m_problem;
    QSize m_room;
    double m_pixelRatio = 1;
    QDeadlineTimer m_gesture;
    bool m_isWanted = false;
    bool m_isFullScreen = false;
};
using AppPtr = std::shared_ptr<App>;

} // namespace graft
