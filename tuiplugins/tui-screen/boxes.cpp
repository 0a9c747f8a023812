#include "painter.h"

#include <numeric>
#include <ranges>

// The nodes that arrange others.
namespace graft::tui {

Lines Painter::draw(std::monostate, const Node &, const Place &)
{
    return {};
}

Lines Painter::draw(const Words &words, const Node &, const Place &place)
{
    Line cells = cellsOf(words.spans);
    return words.wraps ? wrapped(cells, place.width) : Lines{elided(std::move(cells), place.width)};
}

Lines Painter::draw(const Column &column, const Node &node, const Place &place)
{
    const auto grows = [&](const Node &child) { return child.grows && place.height > 0; };
    std::vector<Lines> parts(node.children.size());
    int room = place.height + column.gap;
    // What lies above the first child with a guarded button may be cut off.
    std::optional<int> aboveGuarded;
    for (size_t index = 0; index < parts.size(); ++index) {
        const Node &child = node.children[index];
        const ptrdiff_t known = std::ssize(m_controls);
        if (!grows(child))
            parts[index] = layOut(child, place.inner(child, index, place.width));
        if (!aboveGuarded && std::ranges::any_of(m_controls | std::views::drop(known), &Control::isGuarded))
            aboveGuarded = place.height + column.gap - room;
        room -= int(parts[index].size()) + (grows(child) || !parts[index].empty() ? column.gap : 0);
    }
    auto growers = int(std::ranges::count_if(node.children, grows));
    const bool keepsEnd = growers > 0;
    if (keepsEnd && aboveGuarded)
        m_lacking = std::max(m_lacking, -room - *aboveGuarded);
    Lines lines;
    for (size_t index = 0; index < parts.size(); ++index) {
        if (const Node &child = node.children[index]; grows(child)) {
            const int height = std::max(0, room / growers--);
            room -= height;
            parts[index] = layOut(child, place.inner(child, index, place.width, std::max(1, height)));
            parts[index].resize(size_t(height));
        }
        if (!lines.empty() && !parts[index].empty())
            lines.resize(lines.size() + size_t(column.gap));
        append(lines, std::move(parts[index]));
    }
    if (keepsEnd && std::ssize(lines) > place.height)
        lines.erase(lines.begin(), lines.end() - place.height);
    return lines;
}

Lines Painter::draw(const Row &row, const Node &node, const Place &place)
{
    const Nodes &children = node.children;
    // Controls get their room first, and then words, so that it is the longest text that is cut.
    const auto turnOf = [&](size_t index) {
        const Node &child = children[index];
        const auto *words = child.width > 0 ? nullptr : std::get_if<Words>(&child.kind);
        return child.grows ? SIZE_MAX : words ? 1 + cellsOf(words->spans).size() : 0;
    };
    std::vector<size_t> order(children.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t index) { return std::pair(turnOf(index), index); });

    std::vector<Lines> parts(children.size());
    std::vector<int> widths(children.size());
    auto growers = int(std::ranges::count(children, true, &Node::grows));
    int room = place.width;
    size_t height = 0;
    for (const size_t index : order) {
        const Node &child = children[index];
        const int offered = child.grows       ? (room + row.gap) / growers-- - row.gap
                            : child.width > 0 ? std::min(child.width, room)
                                              : room;
        parts[index] = layOut(child, place.inner(child, index, offered, place.height));
        widths[index] = std::max(0, child.grows || child.width > 0 ? offered : widthOf(parts[index]));
        room -= widths[index] > 0 ? widths[index] + row.gap : 0;
        height = std::max(height, parts[index].size());
    }
    Lines lines(height);
    for (size_t index = 0, left = 0; index < children.size(); ++index) {
        for (size_t y = 0; y < parts[index].size() && widths[index] > 0; ++y)
            lines[y] =
                fitted(std::move(lines[y]), int(left)) + elided(std::move(parts[index][y]), widths[index]);
        left += size_t(widths[index] > 0 ? widths[index] + row.gap : 0);
    }
    return lines;
}

Lines Painter::draw(const Flow &, const Node &node, const Place &place)
{
    constexpr int gap = 2;
    Lines lines;
    for (size_t index = 0; const Node &child : node.children) {
        for (Line &one : layOut(child, place.inner(child, index++, place.width))) {
            if (lines.empty() || std::ssize(lines.back()) + gap + std::ssize(one) > place.width)
                lines.push_back(std::move(one));
            else
                lines.back() = std::move(lines.back()) + repeated(' ', gap) + one;
        }
    }
    return lines;
}

Lines Painter::draw(const Frame &frame, const Node &node, const Place &place)
{
    const int inside = place.width - 4;
    const Line title = frame.title.empty()
                           ? Line()
                           : repeated(' ', 1)
                                 + elided(cellsOf(Span(frame.title, Ink::Text, Style::Bold)), inside - 2)
                                 + repeated(' ', 1);
    const auto edge = [&](wchar_t glyph, int count = 1) { return repeated(glyph, count, frame.ink); };
    Lines lines{edge(L'╭') + edge(L'─') + title + edge(L'─', inside + 1 - int(title.size())) + edge(L'╮')};
    for (Line &one : layOutChild(node, place, 4, 2))
        lines.push_back(edge(L'│') + edge(' ') + fitted(std::move(one), inside) + edge(' ') + edge(L'│'));
    lines.push_back(edge(L'╰') + edge(L'─', inside + 2) + edge(L'╯'));
    return lines;
}

Lines Painter::draw(const Gutter &gutter, const Node &node, const Place &place)
{
    const Line first = cellsOf(gutter.first);
    Lines lines = layOutChild(node, place, int(first.size()));
    lines.resize(std::max(lines.size(), size_t(place.height)));
    return prefixed(first, cellsOf(gutter.rest), std::move(lines));
}

Lines Painter::draw(const Centered &centered, const Node &node, const Place &place)
{
    const int margin = std::max(2, place.width - std::max(20, centered.width));
    const Line left = repeated(' ', margin / 2);
    return prefixed(left, left, layOutChild(node, place, margin));
}

Lines Painter::draw(const Divider &, const Node &, const Place &place)
{
    return {repeated(L'─', place.width)};
}

Lines Painter::draw(const Layers &, const Node &node, const Place &place)
{
    // A guarded button has not been seen while something lies over it.
    const bool isPainting = std::exchange(m_isPainting, m_isPainting && node.children.size() < 2);
    Lines lines = layOutChild(node, place);
    m_isPainting = isPainting;
    if (node.children.size() < 2)
        return lines;
    m_controls.clear();
    m_listeners.clear();
    m_lacking = 0;
    const Node &top = node.children.back();
    const int width = std::min(top.width, place.width - 2);
    const Lines cover = layOut(top, place.inner(top, 1, width));
    const int left = (place.width - width) / 2;
    const int first = std::clamp(place.height - int(cover.size()), 0, 2 * (place.height / 6)) / 2;
    lines.resize(std::max(size_t(place.height), size_t(first) + cover.size()));
    for (Line &one : lines) {
        for (Cell &cell : one)
            cell = {cell.glyph, {Ink::Line}};
    }
    for (size_t y = 0; y < cover.size(); ++y) {
        Line &under = lines[size_t(first) + y];
        under = fitted(std::move(under), place.width);
        const int right = std::min(left + width + 1, place.width);
        under = fitted(fitted(under, left - 1), left) + fitted(cover[y], right - left)
                + fitted(Line(under.begin() + std::max(0, right), under.end()), place.width - right);
    }
    return lines;
}

} // namespace graft::tui
