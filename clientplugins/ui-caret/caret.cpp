#include "kernel/plugin.h"

#include <QApplication>
#include <QTimer>

// Qt blinks a caret for ever, which would wake an idle window twice a second.
namespace graft {
namespace {

constexpr Milliseconds blinkingTime(8000);

class CaretRest : public QObject
{
public:
    CaretRest()
    {
        m_rest.setSingleShot(true);
        m_rest.callOnTimeout(this, [] { QApplication::setCursorFlashTime(0); });
        m_rest.start(blinkingTime);
        qApp->installEventFilter(this);
    }
    ~CaretRest() override { QApplication::setCursorFlashTime(m_flashTime); }
    Q_DISABLE_COPY_MOVE(CaretRest)

protected:
    bool eventFilter(QObject *, QEvent *event) override
    {
        const QEvent::Type type = event->type();
        if (type == QEvent::KeyPress || type == QEvent::InputMethod || type == QEvent::MouseButtonPress
            || type == QEvent::FocusIn) {
            QApplication::setCursorFlashTime(m_flashTime);
            m_rest.start();
        }
        return false;
    }

private:
    int m_flashTime = QApplication::cursorFlashTime();
    QTimer m_rest;
};

void apply(Context ctx)
{
    ctx.make<CaretRest>();
}

GRAFT_PLUGIN("ui-caret", apply)

} // namespace
} // namespace graft
