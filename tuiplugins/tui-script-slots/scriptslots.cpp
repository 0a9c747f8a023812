#include "client/scriptshapes.h"
#include "client/sessionlist.h"
#include "scriptnodes.h"
#include "tuikit/dialogs.h"

#include <ranges>

// Lets client scripts fill the terminal's slots, with the entries that they give the window.
namespace graft::tui {
namespace {

/// An entry's views, one for each call or the like that has lately been on show.
class ViewsByProps
{
public:
    explicit ViewsByProps(ScriptEntryPtr entry)
        : m_entry(std::move(entry))
    {}

    Node operator()(const std::string &id, Json props) const
    {
        constexpr size_t kept = 100;
        auto found = std::ranges::find(*m_views, id, &Views::value_type::first);
        if (found == m_views->end())
            found =
                m_views->emplace(m_views->begin(), id, watched(std::make_shared<ScriptView>(m_entry, props)));
        m_views->splice(m_views->begin(), *m_views, found);
        m_views->resize(std::min(m_views->size(), kept));
        found->second->setProps(std::move(props));
        return nodeOf(found->second, Fit::Body);
    }

private:
    using Views = std::list<std::pair<std::string, ScriptViewPtr>>;

    ScriptEntryPtr m_entry;
    std::shared_ptr<Views> m_views = std::make_shared<Views>();
};

Panel panelOf(const ScriptEntryPtr &entry, Fit fit)
{
    return std::bind_front(nodeOf, watched(std::make_shared<ScriptView>(entry)), fit);
}

Panel adaptPanel(const ScriptEntryPtr &entry)
{
    const std::string &slot = entry->described.slot;
    const bool isInBar = slot == slot::InputLeft::name || slot == slot::InputRight::name
                         || slot == "sidebar.brand" || slot.starts_with("conversation.session.header");
    return panelOf(entry, isInBar                                             ? Fit::Bar
                          : api::isScriptSlot(slot) || slot == "conversation" ? Fit::Body
                                                                              : Fit::Inline);
}

Tab adaptTab(const ScriptEntryPtr &entry)
{
    return {titleOf(*entry), panelOf(entry, Fit::Page)};
}

Page adaptPage(const ScriptEntryPtr &entry)
{
    const auto page = std::make_shared<ScriptPage>(entry);
    const auto render = [page, view = watched(page)] {
        const Node close{Button{Tr::tr("Close"), "Esc", [page] { page->close(); }}};
        return column({row({line({{page->title(), Ink::Text, Style::Bold}}), growing(), close}),
                       growing(nodeOf(view, Fit::Page))},
                      1);
    };
    return {[page] { return page->claims(); }, render};
}

Overlay adaptOverlay(const ScriptEntryPtr &entry)
{
    return {titleOf(*entry), panelOf(entry, Fit::Body), [entry] { tellClosed(*entry); }};
}

Theme adaptTheme(const ScriptEntryPtr &entry)
{
    return {titleOf(*entry),
            Palette::builtIn(entry->word("base")).with(entry->described.fields.value("colors", Json()))};
}

// Plainer keys are for typing, editing and answering approvals.
std::string shortcutOf(const ScriptEntry &entry)
{
    const QStringList parts = qs(entry.word("shortcut")).toUpper().split('+');
    if (!parts.contains("CTRL") || !(parts.contains("ALT") || parts.contains("SHIFT")))
        return {};
    return fill("Ctrl+%1%2%3", parts.contains("ALT") ? "Alt+" : "", parts.contains("SHIFT") ? "Shift+" : "",
                parts.last().left(1) + parts.last().mid(1).toLower());
}

Command adaptCommand(const ScriptEntryPtr &entry)
{
    Command command{titleOf(*entry), {}, shortcutOf(*entry), [entry] { entry->run(); }};
    if (entry->described.fields.contains("when"))
        command.isAvailable = [view = std::make_shared<ScriptView>(entry)] {
            return view->frame().isOffered;
        };
    return command;
}

/// It is available while `props` gives any.
Command commandOn(const ScriptEntryPtr &entry, const std::function<Json()> &props)
{
    return {titleOf(*entry),
            {},
            {},
            [entry, props] { entry->run(props()); },
            [props] { return !props().is_null(); }};
}

SessionCommand adaptSessionAction(const ScriptEntryPtr &entry)
{
    return {commandOn(entry, [link = entry->link] {
        const SessionList *sessions = link->ctx.find<SessionList>();
        const api::SessionInfo *session = sessions ? sessions->find(link->current.id()) : nullptr;
        return session ? propsOf(*session) : Json();
    })};
}

MessageCommand adaptMessageAction(const ScriptEntryPtr &entry)
{
    return {commandOn(entry, [link = entry->link, role = roleOf(*entry)] {
        const ShownTurnPtr turn = link->current.conversation().lastTurn();
        if (const auto &answer = turn->answer(); role == api::Role::Assistant)
            return answer ? propsOf(turn->seqOf(answer->index), role, answer->message) : Json();
        for (size_t index = turn->entries().size(); index-- > 0;) {
            if (const auto *words = std::get_if<UserWords>(&turn->entries()[index]))
                return propsOf(turn->seqOf(index), role, words->message);
        }
        return Json();
    })};
}

CallCommand adaptCallAction(const ScriptEntryPtr &entry)
{
    return {commandOn(entry, [link = entry->link, fits = toolFilterOf(*entry)] {
        for (const ConversationEntry &one : link->current.conversation().entries() | std::views::reverse) {
            if (const auto *use = std::get_if<ToolUse>(&one); use && use->isOver() && fits(*use))
                return propsOf(*use);
        }
        return Json();
    })};
}

// The heading is Graft's, so that no script can hide or misname a call.
CallView adaptCard(const ScriptEntryPtr &entry)
{
    return [views = ViewsByProps(entry)](const ToolUse &use, bool) {
        return CallCard{.body = views(use.callId, propsOf(use))};
    };
}

// It can take the place of any tool's card, so what the model was told stays on show.
ResultView adaptResultCard(const ScriptEntryPtr &entry)
{
    return {toolFilterOf(*entry), [card = adaptCard(entry)](const ToolUse &use, bool isUnfolded) {
                return CallCard{
                    .body = column({card(use, isUnfolded).body, excerpt(use.result, isUnfolded, false)})};
            }};
}

slot::CallSubagents::Value adaptCallPanel(const ScriptEntryPtr &entry)
{
    return [views = ViewsByProps(entry)](const std::string &callId) {
        return views(callId, {{"callId", callId}});
    };
}

slot::NoticeView::Value adaptNotice(const ScriptEntryPtr &entry)
{
    return [views = ViewsByProps(entry)](const Notice &notice) {
        return views(dumpJson(toJson(notice)), {{"notice", toJson(notice)}});
    };
}

slot::QuestionViews::Value adaptQuestion(const ScriptEntryPtr &entry)
{
    return [views = ViewsByProps(entry)](const api::Question &question) {
        return views(question.id, {{"question", toJson(question)}});
    };
}

void apply(Context ctx, ClientScripts &, Slots &)
{
    addSharedShapes(ctx);
    addShape(ctx, shapes::panel, adaptPanel);
    addShape(ctx, shapes::tab, adaptTab);
    addShape(ctx, shapes::page, adaptPage);
    addShape(ctx, shapes::overlay, adaptOverlay);
    addShape(ctx, shapes::theme, adaptTheme);
    addShape(ctx, shapes::command, adaptCommand);
    addShape(ctx, shapes::sessionAction, adaptSessionAction);
    addShape(ctx, shapes::messageAction, adaptMessageAction);
    addShape(ctx, shapes::callAction, adaptCallAction);
    addShape(ctx, shapes::card, adaptCard);
    addShape(ctx, shapes::resultCard, adaptResultCard);
    addShape(ctx, shapes::callPanel, adaptCallPanel);
    addShape(ctx, shapes::notice, adaptNotice);
    addShape(ctx, shapes::question, adaptQuestion);
    ctx.on<ClientScriptFault>([ctx](const std::string &name, const std::string &fault) {
        ctx.emit<Toast>(fill(Tr::tr("The plugin %1 failed: %2"), name, firstBytes(fault, 300)), true);
    });
}

GRAFT_PLUGIN("tui-script-slots", apply)

} // namespace
} // namespace graft::tui
