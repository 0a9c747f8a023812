#include "dialogs.h"
#include "widgets/dialog.h"

#include <QLineEdit>
#include <QPointer>

namespace graft {

Task<std::optional<std::string>> askLogin(Context ctx, LoginQuestion question, Stop stop)
{
    using enum LoginQuestion::Kind;
    const QString title = question.kind == HostKey ? Tr::tr("Is this really %1?") : Tr::tr("Log in to %1");
    const QPointer dialog = new Dialog(ctx, title.arg(qs(question.machine)), qs(question.text), 640);
    const Promise<std::optional<std::string>> answer;
    QObject::connect(dialog, &QObject::destroyed, [answer] { answer.resolve(); });
    if (question.kind == Secret) {
        auto *field = new QLineEdit;
        field->setEchoMode(QLineEdit::Password);
        field->setAccessibleName(Tr::tr("Password or passphrase"));
        dialog->content()->addWidget(field);
        field->show();
        field->setFocus();
        const Button *send = dialog->addAnswer(Tr::tr("Log in"), Button::Primary,
                                               [=] { answer.resolve(field->text().toStdString()); });
        QObject::connect(field, &QLineEdit::returnPressed, send, &Button::click);
    } else if (question.kind != Notice) {
        dialog->addAnswer(question.kind == HostKey ? Tr::tr("Trust this key") : Tr::tr("Allow"),
                          Button::Primary, [answer] { answer.resolve("yes"); });
    }
    const auto close = qScopeGuard([&] {
        if (dialog && dialog->isVisible())
            dialog->dismiss();
    });
    co_return co_await answer.wait(stop);
}

} // namespace graft
