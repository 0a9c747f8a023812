#include "scriptnodes.h"

#include "client/unifieddiff.h"
#include "kernel/jsontext.h"

namespace graft::tui {
namespace {

namespace node = api::node;

constexpr size_t deepestSlot = 3;

/// Makes the tree of a frame, which the host has checked.
struct FrameReader
{
    Node read(const Json &given, bool isInRow = false) const
    {
        const std::string type = textAt(given, {"type"});
        Node made = readKind(given, type, isInRow);
        made.key = textAt(given, {"key"});
        made.send = send;
        // These fill any width, so they share what the others leave.
        made.grows =
            isInRow && !isInBar && type != "text" && type != "button" && type != "image" && type != "row";
        return made;
    }

    Nodes childrenOf(const Json &given, bool isInRow) const
    {
        Nodes nodes;
        std::map<std::string, int> counts;
        for (const Json &child : valueAt(given, {"children"})) {
            const std::string type = textAt(child, {"type"});
            if (std::string &key = nodes.emplace_back(read(child, isInRow)).key; key.empty())
                key = fill("%1#%2", type, counts[type]++);
        }
        return nodes;
    }

    Node readKind(const Json &given, const std::string &type, bool isInRow) const
    {
        if (type == "row" || (type == "column" && isInBar))
            return row(childrenOf(given, true));
        if (type == "column")
            return column(childrenOf(given, false), 1);
        if (type == node::Text::type)
            return textOf(fromJson<node::Text>(given), isInRow);
        if (type == node::Button::type)
            return buttonOf(fromJson<node::Button>(given));
        if (isInBar)
            return line({{textAt(given, {"text"})}});
        if (type == node::Card::type)
            return framed(fromJson<node::Card>(given).title, Ink::Line, childrenOf(given, false));
        if (type == node::Slot::type)
            return slotOf(fromJson<node::Slot>(given).name);
        if (type == node::Diff::type)
            return {
                api::FileDiff{.path = textAt(given, {"path"}), .hunks = hunksOf(textAt(given, {"text"}))}};
        if (const std::string label = textAt(given, {"label"}); type == node::Image::type)
            return line({{fill("[%1]", label.empty() ? fill(Tr::tr("Image")) : label), Ink::Muted}});
        if (type == "divider")
            return {Divider()};
        return plainKind<node::Markdown, node::Code, node::List, node::Table, node::Form, node::Progress,
                         node::Chart>(given, type == "tree" ? node::List::type : type);
    }

    template<class... Kinds>
    static Node plainKind(const Json &given, std::string_view type)
    {
        Node made;
        ((type == Kinds::type ? void(made.kind = fromJson<Kinds>(given)) : void()), ...);
        return made;
    }

    static Node textOf(const node::Text &text, bool isInRow)
    {
        using enum node::Text::Style;
        const Ink ink = text.style == Small && text.tone == node::Tone::Plain ? Ink::Muted : inkOf(text.tone);
        return {Words{{{text.text, ink, text.style == Title || text.style == Strong ? Style::Bold : 0}},
                      !isInRow}};
    }

    Node buttonOf(const node::Button &button) const
    {
        Button shown{.text = button.text, .style = button.style};
        if (!button.disabled)
            shown.press = std::bind_front(send, button.onClick, Json());
        return {std::move(shown)};
    }

    Node slotOf(const std::string &name) const
    {
        // The slots that are being filled, which one script may have put inside one another.
        static std::set<std::string> open;
        if (open.size() >= deepestSlot || !open.insert(name).second)
            return {};
        Nodes nodes;
        for (const Contribution &entry : slots.inOrder(name))
            nodes.push_back(renderFor(entry, [&] { return valueOf<slot::DetailsFooter>(entry)(); }));
        open.erase(name);
        return column(std::move(nodes), 1);
    }

    const Slots &slots;
    Node::Send send;
    bool isInBar = false;
};

} // namespace

ScriptViewPtr watched(ScriptViewPtr view)
{
    ScriptLink *link = view->entry().link.get();
    const auto redraw = [link] {
        if (link->ctx.isLive())
            link->ctx.emit<Redraw>();
    };
    QObject::connect(view.get(), &ScriptView::changed, view.get(), redraw);
    QObject::connect(link, &ScriptLink::changed, view.get(), redraw);
    return view;
}

Node nodeOf(const ScriptViewPtr &view, Fit fit)
{
    const std::shared_ptr<ScriptLink> link = view->entry().link;
    if (!link->ctx.isLive())
        return {};
    const api::ViewFrame &frame = view->frame();
    const bool hasStopped = link->phase == api::ClientScriptState::Phase::Failed;
    const std::string &problem = hasStopped ? link->problem : frame.problem;
    Node content;
    if (!problem.empty())
        content = column({{Words{{{problem, Ink::Error}}, fit != Fit::Bar}},
                          hasStopped && fit != Fit::Bar
                              ? Node{Button{Tr::tr("Restart"), {}, [link] { link->restart(); }}}
                              : Node()});
    else if (!frame.node.is_null())
        content =
            FrameReader{link->slots, std::bind_front(&ScriptView::send, view, frame.number), fit == Fit::Bar}
                .read(frame.node, fit == Fit::Bar);
    else if (fit == Fit::Page)
        content = paragraph(view->isCurrent() ? Tr::tr("Nothing to show") : Tr::tr("Loading…"), Ink::Muted);
    else
        return {};

    if (fit == Fit::Bar)
        return row({line({{"◇", Ink::Muted}}), std::move(content)});
    Node scroll{Scroll{fit == Fit::Inline ? 0.3 : 0.7}};
    scroll.children.push_back(std::move(content));
    scroll.grows = fit == Fit::Page;
    return column({std::move(scroll), line({{"◇ " + fill(Tr::tr("Plugin: %1"), link->name()), Ink::Muted}})});
}

} // namespace graft::tui
