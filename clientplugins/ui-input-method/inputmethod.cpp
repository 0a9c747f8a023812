#include "kernel/plugin.h"

#include <QPointer>

// While an input method composes, the keys that choose or cancel a candidate are its own. Some input methods
// pass them on all the same, where they would send a message or close a dialog.
namespace graft {
namespace {

bool belongsToComposing(const QKeyEvent &key)
{
    constexpr std::array keys{Qt::Key_Return, Qt::Key_Enter, Qt::Key_Escape, Qt::Key_Tab,
                              Qt::Key_Up,     Qt::Key_Down,  Qt::Key_PageUp, Qt::Key_PageDown};
    return std::ranges::count(keys, Qt::Key(key.key())) > 0;
}

class ComposingGuard : public QObject
{
protected:
    bool eventFilter(QObject *watched, QEvent *event) override
    {
        if (event->type() == QEvent::InputMethod && watched->isWidgetType())
            m_composing =
                static_cast<QInputMethodEvent *>(event)->preeditString().isEmpty() ? nullptr : watched;
        if (watched != m_composing)
            return false;
        if (event->type() == QEvent::FocusOut)
            m_composing = nullptr;
        if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
            return false;
        const auto &key = *static_cast<QKeyEvent *>(event);
        if (belongsToComposing(key)) {
            event->accept();
            return true;
        }
        // A letter gets this far only if the input method has gone without a word.
        if (!key.text().isEmpty() && key.text().front().isLetter())
            m_composing = nullptr;
        return false;
    }

private:
    QPointer<QObject> m_composing;
};

void apply(const Context &ctx)
{
    qApp->installEventFilter(&ctx.make<ComposingGuard>());
}

GRAFT_PLUGIN("ui-input-method", apply)

} // namespace
} // namespace graft
