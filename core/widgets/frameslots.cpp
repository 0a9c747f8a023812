#include "frameslots.h"

#include "label.h"
#include "paint.h"

#include <QRegularExpression>

namespace graft::slot {

void offerSessionAction(const Context &ctx, const std::string &key, const SessionAction &action, int order)
{
    const auto open = [ctx] { return ctx.get<SessionList>().find(ctx.get<CurrentSession>().id()); };
    auto &slots = ctx.get<Slots>();
    slots.fill<SessionMenu>(ctx, key, action, order);
    slots.fill<Actions>(ctx, key,
                        {action.text, action.shortcut, [=] { action.run(api::SessionInfo(*open())); },
                         [=] { return open() && (!action.applies || action.applies(*open())); }});
}

void fillSessionMenu(QMenu &menu, const Slots &slots, const api::SessionInfo &session)
{
    for (const Contribution &entry : slots.list<SessionMenu>()) {
        const SessionAction &action = valueOf<SessionMenu>(entry);
        bool applies = !action.applies;
        attempt(entry, [&] { applies = applies || action.applies(session); });
        if (!applies)
            continue;
        QAction *item =
            menu.addAction(QString(action.text).replace('&', "&&") + '\t' + hintOf(action.shortcut));
        // Queued, so that the menu has given the focus back by then.
        QObject::connect(
            item, &QAction::triggered, &slots,
            [entry, session] {
                if (entry->owner.isLive())
                    attempt(entry, [&] { valueOf<SessionMenu>(entry).run(session); });
            },
            Qt::QueuedConnection);
    }
}

bool isAvailable(const Contribution &action)
{
    const auto &ask = valueOf<Actions>(action).isAvailable;
    bool answer = false;
    attempt(action, [&] { answer = action->owner.isLive() && (!ask || ask()); });
    return answer;
}

void run(const Contribution &action)
{
    if (isAvailable(action))
        attempt(action, valueOf<Actions>(action).run);
}

QString hintOf(const QKeySequence &key)
{
    static const QRegularExpression joint(R"(\+(?=.))");
    return key.toString(QKeySequence::NativeText).replace(joint, " ");
}

Button *iconButtonFor(const Action &action, const QString &icon)
{
    auto *button = new Button({}, Button::Flat);
    button->setIcon(themeIcon(icon));
    button->setAccessibleName(action.text);
    button->setToolTip(plainToolTip(
        action.shortcut.isEmpty()
            ? action.text
            : Tr::tr("%1 (%2)").arg(action.text, action.shortcut.toString(QKeySequence::NativeText))));
    QObject::connect(button, &Button::clicked, button, action.run);
    return button;
}

} // namespace graft::slot
