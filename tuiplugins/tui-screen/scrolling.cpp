#include "painter.h"

namespace graft::tui {
namespace {

/// How many lines a key scrolls a view of this height.
int stepOf(const Key &key, int height, bool takesArrows)
{
    constexpr int notch = 3;
    const int size = key.name.starts_with("Page")                              ? std::max(1, height - 2)
                     : key.name.starts_with("Wheel")                           ? notch
                     : takesArrows && (key.name == "Up" || key.name == "Down") ? 1
                                                                               : 0;
    return key.name.ends_with("Up") ? -size : size;
}

bool holdsFocus(const Line &cells)
{
    return std::ranges::any_of(cells, [](const Cell &cell) { return cell.focus != Cell::Focus::None; });
}

/// Moves over a feed by lines, and lays out each node once at most.
struct FeedWalk
{
    struct Spot
    {
        Feed::Place place{};
        int offset = 0;
    };

    const Lines &linesAt(const Feed::Place &place)
    {
        if (!known.contains(place))
            known[place] = layOut(place);
        return known[place];
    }

    /// Brings the offset within its node, or as near as the ends allow.
    Spot settled(Spot spot)
    {
        while (spot.offset < 0) {
            const auto earlier = feed.before(spot.place);
            if (!earlier) {
                feed.reach(false);
                return {spot.place};
            }
            spot = {*earlier, spot.offset + int(linesAt(*earlier).size())};
        }
        while (spot.offset >= std::ssize(linesAt(spot.place))) {
            const auto later = feed.after(spot.place);
            if (!later)
                break;
            spot = {*later, spot.offset - int(linesAt(spot.place).size())};
        }
        return spot;
    }

    Lines from(Spot spot, int count)
    {
        Lines lines;
        for (std::optional place = spot.place; place && std::ssize(lines) < count;
             place = feed.after(*place)) {
            const Lines &more = linesAt(*place);
            for (auto y = size_t(std::exchange(spot.offset, 0)); y < more.size() && std::ssize(lines) < count;
                 ++y)
                lines.push_back(more[y]);
        }
        return lines;
    }

    Feed &feed;
    std::function<Lines(const Feed::Place &)> layOut;
    std::map<Feed::Place, Lines> known;
};

} // namespace

Lines Painter::draw(const Scroll &scroll, const Node &node, const Place &place)
{
    const Node *child = node.children.empty() ? nullptr : &node.children.front();
    const Fixed *fixed = child ? std::get_if<Fixed>(&child->kind) : nullptr;
    const Lines fresh = fixed ? Lines() : layOutChild(node, {place.id, place.width});
    const Lines &all = fixed ? keptLines(*fixed, place.inner(*child, 0, place.width)) : fresh;
    const int share = std::min(int(all.size()), int(scroll.share * (m_screen.height - 2)));
    const int room = place.height > 0 ? place.height : std::max(2, share - m_squeeze);
    if (std::ssize(all) <= room)
        return all;
    const int shown = room - 1;
    const int most = int(all.size()) - shown;
    State &state = stateOf(place.id);
    if (const auto focus = int(std::ranges::find_if(fresh, holdsFocus) - fresh.begin());
        focus < std::ssize(fresh))
        state.offset = std::clamp(state.offset, focus - shown + 1, std::max(focus, focus - shown + 1));
    const int offset = std::clamp(state.offset, 0, most);
    const bool isFocused =
        addControl({place.id, [&state, offset, shown, most](const Key &key) {
                        const int step = stepOf(key, shown, true);
                        state.offset = key.name == "Home" ? 0 : key.name == "End" ? most : offset + step;
                        return step != 0 || key.name == "Home" || key.name == "End";
                    }});
    Lines lines(all.begin() + offset, all.begin() + offset + shown);
    const std::string count = fill(Tr::tr("Lines %1 to %2 of %3"), offset + 1, offset + shown, all.size());
    lines.push_back(
        elided(cellsOf({{"↕ " + count, isFocused ? Ink::Accent : Ink::Muted, isFocused ? Style::Bold : 0},
                        {"  " + scroll.hint, Ink::Warning}}),
               place.width));
    return lines;
}

Lines Painter::draw(const Fixed &fixed, const Node &, const Place &place)
{
    return keptLines(fixed, place);
}

const Lines &Painter::keptLines(const Fixed &fixed, const Place &place)
{
    State &state = stateOf(place.id);
    const std::pair wanted(place.width, m_screen.highlighter ? m_screen.highlighter->revision() : -1);
    if (state.linesFor != wanted) {
        Node made;
        try {
            made = fixed.make();
        } catch (const std::exception &error) {
            made = paragraph(std::string(error.what()), Ink::Error);
        }
        state.lines = layOut(made, place.inner(made, 0, place.width));
        state.linesFor = wanted;
    }
    return state.lines;
}

Lines Painter::draw(Feed *feed, const Node &, const Place &place)
{
    State &state = stateOf(place.id);
    const int height = place.height > 0 ? place.height : m_screen.height;
    FeedWalk walk{*feed, [&](const Feed::Place &at) {
                      return layOut(feed->at(at),
                                    {fill("%1/%2.%3.%4", place.id, at[0], at[1], at[2]), place.width});
                  }};
    FeedWalk::Spot top;
    Lines lines;
    if (state.anchor) {
        top = walk.settled({*state.anchor, state.offset});
        lines = walk.from(top, height + 1);
    }
    if (std::ssize(lines) <= height) {
        top = walk.settled({Feed::end, -height});
        lines = walk.from(top, height);
        state.anchor = state.anchor && feed->reach(true) ? std::optional(top.place) : std::nullopt;
    } else {
        state.anchor = top.place;
        lines.resize(size_t(height));
        const Line note = cellsOf(Span(Tr::tr(" ↓ More below (PageDown) "), Ink::Accent));
        lines.back() = repeated(L'─', place.width - int(note.size()) - 2) + note + repeated(L'─', 2);
    }
    state.offset = top.offset;
    feed->isFollowing = !state.anchor;
    m_listeners.emplace_back([&state, top, height](const Key &key) {
        const int step = stepOf(key, height, false);
        if (step != 0) {
            state.anchor = top.place;
            state.offset = top.offset + step;
        }
        return step != 0;
    });
    return lines;
}

} // namespace graft::tui
