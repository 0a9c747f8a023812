#include "painter.h"
#include "tuikit/dialogs.h"

#include <ranges>
#include <span>

// The nodes that take the focus.
namespace graft::tui {
namespace {

constexpr std::chrono::milliseconds timeToSee(400);
constexpr int usualRows = 12;

bool activates(const Key &key)
{
    return key.name == "Enter" || (key.text == " " && !key.isPaste);
}

struct ShownItem
{
    const api::node::Item *item = nullptr;
    std::vector<size_t> path;
    std::string id;
    bool isOpen = false;
};

void flatten(const std::vector<api::node::Item> &items, const ShownItem &parent,
             const std::set<std::string> &toggled, std::vector<ShownItem> &shown)
{
    for (size_t index = 0; index < items.size(); ++index) {
        const api::node::Item &item = items[index];
        ShownItem one{&item, parent.path, parent.id + '\n' + (item.key.empty() ? item.text : item.key)};
        one.path.push_back(index);
        one.isOpen = item.open != toggled.contains(one.id);
        shown.push_back(one);
        if (one.isOpen)
            flatten(item.children, one, toggled, shown);
    }
}

} // namespace

Lines Painter::draw(const Button &button, const Node &, const Place &place)
{
    using enum api::node::Button::Style;
    bool isFocused = false;
    if (button.press) {
        State &state = stateOf(place.id);
        if (m_isPainting && !state.guard)
            state.guard.emplace(timeToSee);
        const auto press = [&state, press = button.press, isGuarded = button.isGuarded](const Key &key) {
            if (isGuarded && !(key.isDeliberate && state.guard && state.guard->hasExpired()))
                return true;
            press();
            return true;
        };
        // A space is more likely the start of a message than an answer.
        const auto onKey = [press, isGuarded = button.isGuarded](const Key &key) {
            return (isGuarded ? key.name == "Enter" : activates(key)) && press(key);
        };
        isFocused = addControl({place.id, onKey, false, button.isGuarded});
        if (!button.shortcut.empty())
            m_listeners.emplace_back(
                [press, name = button.shortcut](const Key &key) { return key.name == name && press(key); });
    }
    const Ink ink = !button.press             ? Ink::Muted
                    : button.style == Primary ? Ink::Accent
                    : button.style == Danger  ? Ink::Error
                                              : Ink::Text;
    const int marks = (isFocused ? Style::Reversed : 0) | (button.style == Primary ? Style::Bold : 0);
    Line cells = elided(button.shortcut.empty()
                            ? cellsOf(Span(fill("[ %1 ]", button.text.value), ink, marks))
                            : cellsOf({{button.shortcut + ' ', Ink::Muted}, {button.text, ink, marks}}),
                        place.width);
    if (isFocused && !cells.empty())
        cells.front().focus = Cell::Focus::Control;
    return {cells};
}

Lines Painter::draw(const Editor &editor, const Node &node, const Place &place)
{
    // Text farther than this from the cursor cannot be in view.
    constexpr qsizetype reach = 8000;
    const bool isFocused = addControl({place.id, node.onKey, editor.isHome});
    const QString &text = editor.buffer->text;
    const qsizetype cursor = editor.buffer->cursor;
    const qsizetype start = std::max<qsizetype>(0, cursor / reach - 1) * reach;
    const auto cellsBetween = [&](qsizetype from, qsizetype size) {
        const QString part = text.mid(from, size);
        return cellsOf(Span(editor.isSecret ? QString(part.size(), u'•') : part));
    };
    Line cells = text.isEmpty() ? elided(cellsOf(Span(editor.placeholder, Ink::Muted)), place.width)
                                : cellsBetween(start, cursor - start + reach);
    const size_t at = std::min(cellsBetween(start, cursor - start).size(), cells.size());
    if (at == cells.size() || cells[at].glyph[0] == '\n')
        cells.emplace(cells.begin() + ptrdiff_t(at));
    cells[at].focus = Cell::Focus::Cursor;
    Lines lines = wrapped(cells, place.width);

    int cursorLine = 0;
    for (Line &one : lines) {
        if (const auto cell = std::ranges::find(one, Cell::Focus::Cursor, &Cell::focus); cell != one.end()) {
            cursorLine = int(&one - lines.data());
            cell->focus = isFocused ? Cell::Focus::Cursor : Cell::Focus::None;
        }
    }
    const int room = std::min(int(lines.size()), std::max(1, m_screen.height / 3));
    int &offset = stateOf(place.id).offset;
    offset = std::clamp(std::clamp(offset, cursorLine - room + 1, cursorLine), 0, int(lines.size()) - room);
    return {lines.begin() + offset, lines.begin() + offset + room};
}

Lines Painter::drawRows(int count, const std::function<Line(int)> &rowAt,
                        std::function<bool(int, const Key &)> onKey, const Place &place)
{
    State &state = stateOf(place.id);
    const int shownRows = place.height > 1 ? place.height - 1 : usualRows;
    state.current = std::min(state.current, count - 1);
    state.offset = std::clamp(std::clamp(state.offset, state.current - shownRows + 1, state.current), 0,
                              std::max(0, count - shownRows));
    const bool isFocused = addControl({place.id, [&state, count, onKey = std::move(onKey)](const Key &key) {
                                           RowCursor cursor{size_t(state.current)};
                                           if (!cursor.move(key, size_t(count)))
                                               return onKey(state.current, key);
                                           state.current = int(cursor.current);
                                           return true;
                                       }});
    Lines lines;
    for (int index = state.offset; index < std::min(count, state.offset + shownRows); ++index) {
        Line &cells = lines.emplace_back(fitted(rowAt(index), place.width));
        for (Cell &cell : isFocused &&index == state.current ? std::span(cells) : std::span<Cell>())
            cell = {cell.glyph, {Ink::Text, Style::Reversed}, Cell::Focus::Control};
    }
    if (count > shownRows)
        lines.push_back(cellsOf(Span(fill(Tr::tr("%1 of %2"), state.current + 1, count), Ink::Muted)));
    return lines;
}

Lines Painter::draw(const api::node::List &list, const Node &node, const Place &place)
{
    if (list.items.empty())
        return layOut(paragraph(list.empty, Ink::Muted), place);
    State &state = stateOf(place.id);
    std::vector<ShownItem> items;
    flatten(list.items, {}, state.toggled, items);
    const auto rowAt = [&](int index) {
        const auto &[item, path, id, isOpen] = items[size_t(index)];
        const Line hint =
            elided(cellsOf(Span(item->hint.empty() ? "" : ' ' + item->hint, Ink::Muted)), place.width / 2);
        const int room = place.width - int(hint.size());
        const Line words = cellsOf({{std::string(2 * (path.size() - 1), ' ')},
                                    {item->children.empty() ? ""
                                     : isOpen               ? "▾ "
                                                            : "▸ ",
                                     Ink::Muted},
                                    {item->tone == api::node::Tone::Plain ? "" : "● ", inkOf(item->tone)},
                                    {item->text},
                                    {item->detail.empty() ? "" : ' ' + item->detail, Ink::Muted}});
        return fitted(elided(words, room), room) + hint;
    };
    const auto onKey = [&state, items, send = node.send, handler = list.onSelect](int index, const Key &key) {
        const ShownItem &one = items[size_t(index)];
        const bool toggles =
            key.name == (one.isOpen ? "Left" : "Right") || (activates(key) && handler.empty());
        if (toggles && state.toggled.erase(one.id) == 0)
            state.toggled.insert(one.id);
        else if (activates(key) && !handler.empty())
            send(handler, toJson(one.path));
        return toggles || activates(key);
    };
    return drawRows(int(items.size()), rowAt, onKey, place);
}

Lines Painter::draw(const api::node::Table &table, const Node &node, const Place &place)
{
    if (table.rows.empty())
        return layOut(paragraph(table.empty, Ink::Muted), place);
    // Enough to judge the columns by.
    constexpr size_t measuredRows = 200;
    Lines header;
    std::vector<int> needed;
    std::string alignments;
    for (const auto &[text, align] : table.columns) {
        size_t widest = header.emplace_back(cellsOf(Span(text, Ink::Muted))).size();
        for (const auto &cells : table.rows | std::views::take(measuredRows))
            widest = std::max(widest,
                              needed.size() < cells.size() ? cellsOf(Span(cells[needed.size()])).size() : 0);
        needed.push_back(int(widest));
        alignments += align == api::node::Table::Column::Align::Right ? 'r' : 'l';
    }
    const Grid grid(std::move(needed), place.width);
    const auto rowAt = [&](int index) {
        Lines cells;
        for (const std::string &text : table.rows[size_t(index)])
            cells.push_back(cellsOf(Span(text)));
        return grid.rowOf(cells, alignments, false).front();
    };
    const auto onKey = [send = node.send, handler = table.onSelect](int index, const Key &key) {
        if (activates(key) && !handler.empty())
            send(handler, Json::array({index}));
        return activates(key);
    };
    Lines lines = grid.rowOf(header, alignments, false);
    append(lines, drawRows(int(table.rows.size()), rowAt, onKey, place));
    return lines;
}

} // namespace graft::tui
