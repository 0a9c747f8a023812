#include "shapes.h"
#include "widgets/composerslots.h"
#include "widgets/frameslots.h"
#include "widgets/modelslots.h"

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
    return {titleOf(*entry), {}, [entry](const api::SessionInfo &session) {
                entry->run(
                    {{"session", {{"id", session.id}, {"title", session.title}, {"folder", session.cwd}}}});
            }};
}

Task<> findCompletions(ScriptEntryPtr entry, slot::CompletionQuery query, slot::OfferCompletions offer,
                       Stop stop)
{
    const Json found = co_await entry->ask("complete", entry->link->props({{"query", query.text}}), stop);
    throwIfStopped(stop);
    slot::Completions completions;
    for (const auto &[text, title, detail] : fromJson<std::vector<api::Completion>>(found))
        completions.items.push_back(
            {{qs(title.empty() ? text : title), qs(detail), qs(entry->link->name())}, qs(text)});
    offer(std::move(completions));
}

slot::CompletionSource adaptCompletion(const ScriptEntryPtr &entry)
{
    const QString trigger = qs(entry->word("trigger"));
    if (trigger.size() != 1 || !(trigger[0].isPunct() || trigger[0].isSymbol()))
        throw Error(Tr::tr("a trigger is one symbol, such as #"));
    return {trigger[0], std::bind_front(findCompletions, entry)};
}

slot::ModelOptions::Value adaptModel(const ScriptEntryPtr &entry)
{
    const slot::ModelOption option{entry->word("provider"), entry->word("model"),
                                   Tr::tr("%1 (from %2)").arg(titleOf(*entry), qs(entry->link->name()))};
    return [option] { return std::vector{option}; };
}

} // namespace

void addActionShapes(const Context &ctx)
{
    addShape(ctx,
             {.name = "command",
              .needs = {"title", "run"},
              .allows = {"shortcut", "when"},
              .firstOrder = afterGraftsOwn},
             adaptAction);
    addShape(ctx, {"model", {"title", "provider", "model"}}, adaptModel);
    addShape(ctx, {"session action", {"title", "run"}}, adaptSessionAction);
    addShape(ctx, {.name = "completion", .needs = {"trigger", "complete"}, .firstOrder = afterGraftsOwn},
             adaptCompletion);
}

} // namespace graft
