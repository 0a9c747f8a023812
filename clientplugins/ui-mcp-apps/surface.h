#pragma once

#include "app.h"

#include <QTimer>
#include <QWidget>

namespace graft {

class StateView;

/// Shows an app's pictures and sends it the user's input. The app runs while its surface can be seen.
class AppSurface : public QWidget
{
public:
    /// An app may have one of each kind, and follows the one that fits its display mode.
    AppSurface(AppPtr app, bool isFullScreen);
    ~AppSurface() override;

    QSize sizeHint() const override;
    QVariant inputMethodQuery(Qt::InputMethodQuery query) const override;

protected:
    bool event(QEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    bool isInCharge() const { return m_app->isFullScreen() == m_isFullScreen; }
    int inlineHeight() const;
    void refresh();
    void showPicture();
    void settle();
    void sendMouse(const QSinglePointEvent &event, QPoint wheel = {});
    bool sendWheel(const QWheelEvent &event);
    bool sendKey(const QKeyEvent &event);

    AppPtr m_app;
    bool m_isFullScreen;
    StateView *m_state;
    /// An app neither starts nor stops while the transcript is moving.
    QTimer m_settling;
    int m_popupHeight = 0;
    /// As the input method last heard, which puts its candidates beside it.
    QRectF m_caret;
    /// Whether the pointer has moved over it, rather than it under the pointer.
    bool m_isPointedAt = false;
};

} // namespace graft
