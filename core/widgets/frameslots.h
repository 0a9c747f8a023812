#pragma once

#include "client/currentsession.h"
#include "client/sessionlist.h"
#include "windowslots.h"

// The slots around a session: the ends of its header, and what can be done to it.
namespace graft::slot {

// ui-conversation
using HeaderStart = Slot<"conversation.session.header.start", SlotKind::List, WidgetFactory>;
using HeaderEnd = Slot<"conversation.session.header.end", SlotKind::List, WidgetFactory>;

struct SessionAction
{
    QString text;
    QKeySequence shortcut;
    std::function<void(const api::SessionInfo &)> run;
    /// Without it, the action applies to every stored session.
    std::function<bool(const api::SessionInfo &)> applies;
};

// ui-workspace and ui-session-actions
using SessionMenu = Slot<"session.menu", SlotKind::List, SessionAction>;

/// Puts the action in every session's menu, and among the Actions for the open session. `ctx` has injected
/// Slots, SessionList and CurrentSession.
void offerSessionAction(const Context &ctx, const std::string &key, const SessionAction &action, int order);
void fillSessionMenu(QMenu &menu, const Slots &slots, const api::SessionInfo &session);

/// False also if its plugin is unloading, or the action throws when asked.
bool isAvailable(const Contribution &action);
/// Runs an entry of Actions if it is available, and logs what it throws.
void run(const Contribution &action);

/// A shortcut as a hint shows it, such as "Ctrl K".
QString hintOf(const QKeySequence &key);
/// A button with only an icon, whose name and tool tip are the action's.
Button *iconButtonFor(const Action &action, const QString &icon);

struct TitleEdit
{
    std::string sessionId;
    std::function<void(const QString &title)> commit;
};
/// Answered by a view that shows the session's title and lets the user edit it there.
using EditTitleInPlace = Bail<"client/edit-title", bool, TitleEdit>;

} // namespace graft::slot
