#include "tuikit/nodes.h"

namespace graft::tui {

Node paragraph(const Text &text, Ink ink, int marks)
{
    return text.value.empty() ? Node() : Node{Words{{{text, ink, marks}}}};
}

Node line(std::vector<Span> spans)
{
    return {Words{std::move(spans), false}};
}

Node column(Nodes children, int gap)
{
    return {Column{gap}, std::move(children)};
}

Node row(Nodes children, int gap)
{
    return {Row{gap}, std::move(children)};
}

Node framed(const Text &title, Ink ink, Nodes children)
{
    Node frame{Frame{title.value, ink}};
    frame.children.push_back(column(std::move(children)));
    return frame;
}

Node indented(Span first, Span rest, Node child)
{
    Node gutter{Gutter{std::move(first), std::move(rest)}};
    gutter.children.push_back(std::move(child));
    return gutter;
}

Node blankLine()
{
    return line({});
}

Node growing(Node node)
{
    node.grows = true;
    return node;
}

Node keyed(std::string key, Node node)
{
    node.key = std::move(key);
    return node;
}

Node fixed(std::string key, std::function<Node()> make)
{
    return keyed(std::move(key), {Fixed{std::move(make)}});
}

Node sized(int width, Node node)
{
    node.width = width;
    return node;
}

Node withKeys(OnKey onKey, Node node)
{
    node.onKey = std::move(onKey);
    return node;
}

Node answerButton(const Text &text, std::string shortcut, std::function<void()> press, bool isPrimary)
{
    using enum api::node::Button::Style;
    return {Button{text, std::move(shortcut), std::move(press), isPrimary ? Primary : Normal, true}};
}

Ink inkOf(api::node::Tone tone)
{
    constexpr std::array inks{Ink::Text, Ink::Muted, Ink::Accent, Ink::Warning, Ink::Error};
    return inks.at(size_t(tone));
}

bool standsApart(const markdown::Block &before, const markdown::Block &block)
{
    return !block.continues && (block.marker.empty() || !before.nesting.contains('-'));
}

} // namespace graft::tui
