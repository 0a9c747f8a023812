#include "client/scriptshapes.h"

#include "client/completion.h"
#include "client/modelslots.h"
#include "client/printable.h"
#include "kernel/jsontext.h"

namespace graft {

namespace {

constexpr int longestTitle = 60;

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

std::function<QString()> adaptTitle(const ScriptEntryPtr &entry)
{
    const auto view = std::make_shared<ScriptView>(entry);
    QObject::connect(view.get(), &ScriptView::changed, view.get(), [entry] { redrawSlot(*entry); });
    return [view] { return printable(qs(textAt(view->frame().node, {"text"})).simplified()); };
}

} // namespace

QString titleOf(const ScriptEntry &entry)
{
    const QString title = printable(qs(entry.word("title")).simplified().left(longestTitle));
    if (title.isEmpty())
        throw Error(Tr::tr("it needs \"%1\""), "title");
    return title;
}

void addSharedShapes(const Context &ctx)
{
    addShape(ctx, {"model", {"title", "provider", "model"}}, adaptModel);
    addShape(ctx, {.name = "completion", .needs = {"trigger", "complete"}, .firstOrder = afterGraftsOwn},
             adaptCompletion);
    addShape(ctx, {"title", {"render"}}, adaptTitle);
}

Json propsOf(const ToolUse &use)
{
    Json arguments;
    try {
        arguments = parseJson(use.arguments);
    } catch (const Error &) {
        arguments = Json::object();
    }
    return {{"call",
             {{"id", use.callId},
              {"name", use.name},
              {"arguments", std::move(arguments)},
              {"state", toJson(use.state)},
              {"output", use.output},
              {"result", use.result}}}};
}

Json propsOf(const api::SessionInfo &session)
{
    return {{"session", {{"id", session.id}, {"title", session.title}, {"folder", session.cwd}}}};
}

Json propsOf(int64_t seq, api::Role role, const api::Message &message)
{
    return {{"message", {{"seq", seq}, {"role", toJson(role)}, {"text", api::textOf(message.content)}}}};
}

api::Role roleOf(const ScriptEntry &entry)
{
    return fromJson<api::Role>(entry.described.fields.value("role", Json("assistant")));
}

std::function<bool(const ToolUse &)> toolFilterOf(const ScriptEntry &entry)
{
    const auto tools =
        fromJson<std::optional<std::vector<std::string>>>(entry.described.fields.value("tools", Json()));
    return [tools](const ToolUse &use) { return !tools || std::ranges::count(*tools, use.name) > 0; };
}

void redrawSlot(const ScriptEntry &entry)
{
    if (entry.link->ctx.isLive())
        Q_EMIT entry.link->slots.changed(entry.described.slot);
}

void tellClosed(const ScriptEntry &entry)
{
    if (entry.described.id != 0)
        entry.tell("close", {});
}

} // namespace graft
