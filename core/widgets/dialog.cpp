#include "dialog.h"

#include "layouts.h"

namespace graft {

Dialog::Dialog(const Context &ctx, const QString &title, const QString &text, int cardWidth)
    : Overlay(ctx, title, cardWidth)
    , m_buttons(row({stretch}))
{
    setAccessibleDescription(text);
    Label *heading = paragraph({}, Label::Title);
    Label *detail = paragraph();
    body()->addLayout(column({heading, detail, m_content, 4, m_buttons}, 10, {20, 18, 20, 18}));
    showText(heading, title);
    showText(detail, text);
    addAnswer(Tr::tr("Cancel"), Button::Normal, {})->setFocus();
}

Button *Dialog::addAnswer(const QString &text, Button::Kind kind, std::function<void()> answer)
{
    auto *button = new Button(text, kind);
    // So that Enter presses the one that has the focus.
    button->setAutoDefault(true);
    m_buttons->addWidget(button);
    // At once, or it could not take the focus before the next key.
    button->show();
    connect(button, &Button::clicked, this, [this, answer = std::move(answer)] { finish(answer); });
    return button;
}

Dialog *askToConfirm(const Context &ctx, const DialogWords &words, std::function<void()> confirmed)
{
    auto *dialog = new Dialog(ctx, words.title, words.text);
    dialog->addAnswer(words.accept, words.isDestructive ? Button::Danger : Button::Primary,
                      std::move(confirmed));
    return dialog;
}

Dialog *askForText(const Context &ctx, const DialogWords &words, const QString &initial,
                   std::function<void(const QString &)> entered)
{
    auto *dialog = new Dialog(ctx, words.title, words.text);
    auto *field = new QLineEdit;
    field->setAccessibleName(words.title);
    dialog->content()->addWidget(field);
    field->show();
    Button *accept = dialog->addAnswer(words.accept, Button::Primary, [field, entered = std::move(entered)] {
        entered(field->text().trimmed());
    });
    accept->setEnabled(false);
    QObject::connect(field, &QLineEdit::textChanged, accept,
                     [accept](const QString &text) { accept->setEnabled(!text.trimmed().isEmpty()); });
    QObject::connect(field, &QLineEdit::returnPressed, accept, &Button::click);
    field->setText(initial);
    field->selectAll();
    field->setFocus();
    return dialog;
}

} // namespace graft
