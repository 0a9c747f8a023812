#pragma once

#include "api/nodes.h"
#include "widgets/nodebox.h"
#include "widgets/theme.h"

namespace graft {

namespace node = api::node;

/// For a widget with `present(Node)`.
template<class Node, class Widget>
NodeWidget presenting(Widget *widget)
{
    return {widget, [widget](const Json &given) { widget->present(fromJson<Node>(given)); }};
}

Ink inkOf(node::Tone tone, Ink plain);

NodeWidget makeText(const NodePlace &place);
NodeWidget makeMarkdown(const NodePlace &place);
NodeWidget makeCode(const NodePlace &place);
NodeWidget makeDiff(const NodePlace &place);
NodeWidget makeList(const NodePlace &place);
NodeWidget makeTable(const NodePlace &place);
NodeWidget makeForm(const NodePlace &place);
NodeWidget makeButton(const NodePlace &place);
NodeWidget makeProgress(const NodePlace &place);
NodeWidget makeChart(const NodePlace &place);
NodeWidget makeImage(const NodePlace &place);

} // namespace graft
