#pragma once

#include "page.h"
#include "remote/peer.h"

#include <QPointer>
#include <QWebEngineView>

namespace graft::viewer {

/// Draws a page where nobody sees it, sends its pictures to the window, and plays the window's input to it.
class Screen : public QWebEngineView
{
public:
    Screen(Page &page, Tell tell);

    /// Sends a picture after each change, no faster than the window takes them.
    Task<> broadcast(Peer *window, Descriptor pixels, Stop stop);

    void take(const Look &look);
    void take(const Message &message);
    void take(const Mouse &mouse);
    void take(const Key &key);
    void take(const Composition &composition);
    void take(const Clipboard &clipboard);
    void take(const Focus &focus);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
    bool focusNextPrevChild(bool isForward) override;

private:
    QWidget *receiver() { return focusProxy() ? focusProxy() : this; }
    QImage picture();
    QRect popupRect() const;
    void tellHints();

    Page &m_page;
    Tell m_tell;
    QPointer<QWidget> m_popup;
    Hints m_hints;
    Condition m_changed;
    bool m_hasChanged = false;
    /// A button went down on the page, and is not up yet.
    bool m_isPressed = false;
    bool m_isDrawing = false;
};

} // namespace graft::viewer
