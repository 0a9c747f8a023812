#include "entries.h"

#include "api/attachments.h"
#include "api/callsubject.h"
#include "client/turnwording.h"
#include "tuikit/dialogs.h"

#include <span>

namespace graft::tui {
namespace {

constexpr size_t shownNestedCalls = 5;

Node inset(Node node)
{
    return indented({"  "}, {"  "}, std::move(node));
}

} // namespace

std::string wordsOf(const api::Message &message)
{
    std::vector<std::string> parts;
    for (const api::ContentBlock &block : message.content) {
        if (std::holds_alternative<api::ImageBlock>(block))
            parts.push_back(fill("[%1]", Tr::tr("Image")));
        else if (const auto name = api::attachedTextIn(block); name && !parts.empty())
            parts.push_back(fill("[%1]", *name));
        else if (const auto *text = std::get_if<api::TextBlock>(&block))
            parts.push_back(text->text);
    }
    return join(parts, "\n");
}

Node userWords(Node words)
{
    const Span bar("┃ ", Ink::Accent);
    return indented(bar, bar, std::move(words));
}

Node Entries::render(const ShownTurn &turn, size_t index) const
{
    if (index == turn.entries().size())
        return turn.end() ? inset(line({{speedOf(*turn.end()), Ink::Muted}})) : Node();
    const ConversationEntry &entry = turn.entries()[index];
    Node node;
    if (const auto *use = std::get_if<ToolUse>(&entry)) {
        CallCard card = cardOf(*use);
        // Calls of one line each stand together.
        const auto *previous = index > 0 ? std::get_if<ToolUse>(&turn.entries()[index - 1]) : nullptr;
        if (previous && card.body.isNothing() && cardOf(*previous).body.isNothing())
            return callOf(*use, std::move(card));
        node = callOf(*use, std::move(card));
    } else if (const auto *reasoning = std::get_if<ModelWords>(&entry)) {
        node = aside(headingOf(*reasoning), reasoning->text);
    } else if (const auto *words = std::get_if<PluginWords>(&entry)) {
        node = aside(headingOf(*words), words->text);
    } else if (const auto *notice = std::get_if<Notice>(&entry)) {
        node = noticeOf(*notice);
    } else if (const auto *end = std::get_if<api::TurnEndReason>(&entry)) {
        node = inset(
            paragraph(api::describe(*end), end->kind == api::TurnEndKind::Aborted ? Ink::Muted : Ink::Error));
    }
    return column({blankLine(), std::move(node)});
}

CallCard Entries::cardOf(const ToolUse &use) const
{
    CallCard card;
    bool isShown = false;
    for (const Contribution &view : slots.list<slot::ResultViews>()) {
        attempt(view, [&] {
            if (const ResultView &result = valueOf<slot::ResultViews>(view);
                !isShown && use.isOver() && result.claims(use)) {
                card = result.render(use, isUnfolded);
                isShown = true;
            }
        });
    }
    if (const Contribution view = isShown ? nullptr : slots.find<slot::ToolViews>(use.name))
        isShown = attempt(view, [&] { card = valueOf<slot::ToolViews>(view)(use, isUnfolded); }).empty();
    if (!isShown)
        card.body = use.diff() ? Node{*use.diff()}
                               : excerpt(use.isOver() ? use.result : use.output, isUnfolded, !use.isOver());
    if (card.verb.value.empty()) {
        card.verb = use.name;
        card.subject = api::subjectOfCall(use.arguments);
    }
    if (const auto unfinished = unfinishedOf(use))
        card.body = excerpt(unfinished->rest, isUnfolded, true);
    return card;
}

Node Entries::callOf(const ToolUse &use, CallCard card) const
{
    const bool saysFailure = !card.details.empty() && card.details.front().style.ink == Ink::Error
                             && !card.details.front().text.empty();
    if (!saysFailure)
        card.details.emplace(card.details.begin(), failureWordOf(use), Ink::Error);
    if (!use.isOver())
        card.details.emplace_back(use.state == ToolUse::State::Queued ? Tr::tr("waiting") : Tr::tr("running"),
                                  Ink::Muted);
    Nodes heading{line({{card.verb, Ink::Text, Style::Bold}, {' ' + card.subject}})};
    for (Span &detail : card.details)
        heading.push_back(line({std::move(detail)}));

    Nodes parts{row(std::move(heading), 2), std::move(card.body)};
    const size_t hidden = isUnfolded ? 0 : use.calls.size() - std::min(use.calls.size(), shownNestedCalls);
    parts.push_back(moreLines(int(hidden)));
    for (const ToolUse &inner : std::span(use.calls).subspan(hidden)) {
        CallCard brief = cardOf(inner);
        brief.body = isUnfolded ? std::move(brief.body) : Node();
        parts.push_back(keyed(inner.callId, callOf(inner, std::move(brief))));
    }
    parts.push_back(column(nodesOf<slot::CallSubagents>(slots, use.callId)));
    const Ink ink = !use.isOver()                                        ? Ink::Warning
                    : saysFailure || use.state == ToolUse::State::Failed ? Ink::Error
                                                                         : Ink::Accent;
    return indented({use.isOver() ? "● " : "○ ", ink}, {"  "}, column(std::move(parts)));
}

Node Entries::noticeOf(const Notice &notice) const
{
    Nodes views = nodesOf<slot::NoticeView>(slots, notice);
    if (views.empty())
        views.push_back(paragraph(notice.text, notice.isFailure ? Ink::Error : Ink::Muted));
    return column({userWords(paragraph(notice.command)), inset(std::move(views.front()))});
}

Node Entries::aside(const QString &heading, const std::string &text) const
{
    return indented({isUnfolded ? "▾ " : "▸ ", Ink::Muted}, {"  "},
                    column({line({{heading, Ink::Muted}}),
                            isUnfolded ? paragraph(trimmed(text), Ink::Muted, Style::Italic) : Node()}));
}

} // namespace graft::tui
