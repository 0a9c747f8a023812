#pragma once

#include "button.h"
#include "overlay.h"

namespace graft {

/// A question with a Cancel button, which has the focus at first. Nothing runs if it is cancelled.
class Dialog : public Overlay
{
    Q_OBJECT

public:
    Dialog(const Context &ctx, const QString &title, const QString &text = {}, int cardWidth = 460);

    /// Between the text and the buttons.
    QVBoxLayout *content() const { return m_content; }
    /// Adds a button, right of the others, that dismisses the dialog and runs `answer`.
    Button *addAnswer(const QString &text, Button::Kind kind, std::function<void()> answer);

private:
    QVBoxLayout *m_content = new QVBoxLayout;
    QBoxLayout *m_buttons;
};

struct DialogWords
{
    QString title;
    QString text;
    /// What the button that agrees says, such as "Delete".
    QString accept;
    bool isDestructive = false;
};

Dialog *askToConfirm(const Context &ctx, const DialogWords &words, std::function<void()> confirmed);
/// Asks for one line, which is trimmed and cannot be empty.
Dialog *askForText(const Context &ctx, const DialogWords &words, const QString &initial,
                   std::function<void(const QString &)> entered);

} // namespace graft
