#include "client/machines.h"
#include "tuikit/dialogs.h"

#include <QDeadlineTimer>

// Asks what ssh wants to know, for --machine.
namespace graft::tui {
namespace {

// An Enter that comes sooner was meant for a message, which must not go to a server as a password.
constexpr Milliseconds timeToSee(400);

Task<std::optional<std::string>> ask(Context ctx, LoginQuestion question, Stop stop)
{
    using enum LoginQuestion::Kind;
    const Promise<std::optional<std::string>> answer;
    const auto field = std::make_shared<TextBuffer>();
    const auto onKey = [answer, field, unseen = QDeadlineTimer(timeToSee)](const Key &key) {
        if (key.name == "Enter" && unseen.hasExpired())
            answer.resolve(field->text.toStdString());
        return key.name == "Enter" || field->edit(key);
    };
    const auto render = [=] {
        Node control =
            question.kind == Secret
                ? withKeys(onKey, {Editor{field.get(), Tr::tr("Password or passphrase"), true, true}})
            : question.kind == Notice
                ? Node()
                : answerButton(
                      question.kind == HostKey ? Tr::tr("Trust this key") : Tr::tr("Allow"), "Alt+Y",
                      [answer] { answer.resolve("yes"); }, true);
        return column({paragraph(question.text), std::move(control)}, 1);
    };
    const QString title = question.kind == HostKey ? Tr::tr("Is this really %1?") : Tr::tr("Log in to %1");
    const Effect shown =
        showOverlay(ctx, {title.arg(qs(question.machine)), render, [answer] { answer.resolve(); }});
    const auto close = qScopeGuard([&] { shown.dispose(); });
    co_return co_await answer.wait(stop);
}

void apply(Context ctx, Slots &slots, Machines &machines)
{
    ctx.on<AskLogin>(std::bind_front(ask, ctx));
    slots.fill<slot::Actions>(
        ctx, "connect",
        {Tr::tr("Connect"),
         "connect",
         {},
         [&] { machines.connect(machines.present().address.name); },
         [&] { return machines.present().isFar() && !machines.present().connection.isConnected(); }});
}

GRAFT_PLUGIN("tui-login", apply)

} // namespace
} // namespace graft::tui
