#pragma once

#include "card.h"
#include "kernel/context.h"

#include <QPointer>

namespace graft {

inline constexpr char mainWindowName[] = "graft.window";
/// The top-level widget with that object name, which the layout makes. Throws Error if there is none yet.
QWidget &mainWindow();

/// Deletes the object when the plugin unloads, unless it has gone by then.
void giveTo(const Context &ctx, QObject *object);

/// A card over the dimmed window, which has the keyboard until Esc or a click outside dismisses it. It shows
/// itself and deletes itself, at the latest when the plugin of `ctx` unloads. Being no window of its own, it
/// blocks nothing, and input methods work in it.
class Overlay : public QWidget
{
    Q_OBJECT

public:
    Overlay(const Context &ctx, const QString &accessibleName, int cardWidth);
    ~Overlay() override;

    QVBoxLayout *body() const { return m_card->body(); }
    /// Gives the focus back, and deletes it later.
    void dismiss();
    /// Dismisses it and runs `action`, logging what that throws.
    void finish(const std::function<void()> &action);

protected:
    bool event(QEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;
    bool focusNextPrevChild(bool isForward) override;
    void paintEvent(QPaintEvent *event) override;

private:
    void keepFocus(QWidget *old, QWidget *now);

    Card *m_card = new Card;
    QPointer<QWidget> m_focusBefore;
};

} // namespace graft
