#include "shapes.h"
#include "widgets/frameslots.h"

namespace graft {
namespace {

// Plainer keys are for typing, editing and answering approvals.
QKeySequence shortcutOf(const ScriptEntry &entry)
{
    const std::string words = entry.word("shortcut");
    const QKeySequence key(qs(words));
    if (!words.empty()
        && (key.count() != 1 || key[0].key() == Qt::Key_unknown
            || !(key[0].keyboardModifiers() & Qt::ControlModifier)
            || !(key[0].keyboardModifiers() & (Qt::ShiftModifier | Qt::AltModifier))))
        throw Error(Tr::tr("\"%1\" cannot be a shortcut: it needs Ctrl with Shift or Alt, as in Ctrl+Alt+B"),
                    words);
    return key;
}

slot::Action adaptAction(const ScriptEntryPtr &entry)
{
    slot::Action action{titleOf(*entry), shortcutOf(*entry), [entry] { entry->run(); }};
    if (entry->described.fields.contains("when"))
        action.isAvailable = [view = std::make_shared<ScriptView>(entry)] { return view->frame().isOffered; };
    return action;
}

slot::SessionAction adaptSessionAction(const ScriptEntryPtr &entry)
{
    return {titleOf(*entry), {}, [entry](const api::SessionInfo &session) { entry->run(propsOf(session)); }};
}

} // namespace

void addActionShapes(const Context &ctx)
{
    addShape(ctx, shapes::command, adaptAction);
    addShape(ctx, shapes::sessionAction, adaptSessionAction);
    addSharedShapes(ctx);
}

} // namespace graft
