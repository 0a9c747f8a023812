#include "client/markdown/parser.h"
#include "client/printable.h"
#include "painter.h"

#include <numeric>

// Markdown, code and diffs.
namespace graft::tui {
namespace {

constexpr int gridGap = 2;

Line cellsOfProse(const std::vector<markdown::Span> &spans, Style base)
{
    using enum markdown::Span::Style;
    std::vector<Span> shown;
    for (const markdown::Span &span : spans) {
        const int marks = base.marks | (span.styles & Bold ? Style::Bold : 0)
                          | (span.styles & Italic ? Style::Italic : 0)
                          | (span.link.empty() ? 0 : Style::Underlined);
        shown.emplace_back(span.styles & Struck ? '~' + span.text + '~' : span.text,
                           span.styles & Struck ? Ink::Muted
                           : span.styles & Code ? Ink::Type
                                                : base.ink,
                           marks);
        const bool endsLink = &span == &spans.back() || (&span + 1)->link != span.link;
        if (endsLink && !span.link.empty() && span.link != span.text)
            shown.emplace_back(fill(" (%1)", span.link), Ink::Muted);
    }
    return cellsOf(shown);
}

Lines tableOf(const markdown::Block &block, int width)
{
    std::vector<Lines> rows(1, Lines(1));
    for (markdown::Span span : block.spans) {
        for (std::string rest = span.text; !rest.empty();) {
            const size_t end = std::min(rest.find_first_of("\t\n"), rest.size());
            span.text = rest.substr(0, end);
            const bool isHeader = rows.size() == 1 && !block.continues;
            Line &cell = rows.back().back();
            cell = std::move(cell) + cellsOfProse({span}, {Ink::Text, isHeader ? Style::Bold : 0});
            if (end < rest.size())
                (rest[end] == '\n' ? rows.emplace_back() : rows.back()).emplace_back();
            rest.erase(0, end + 1);
        }
    }
    if (rows.back().size() == 1 && rows.back().front().empty())
        rows.pop_back();
    // The pieces of a long table must agree, so they go by the first one's measures.
    const bool isWhole = !block.continues && !block.isContinued;
    std::vector<int> needed;
    std::string alignments;
    for (const markdown::Column &one : block.columns) {
        int widest = isWhole ? 1 : one.width;
        for (const Lines &cells : rows)
            widest = std::max(widest,
                              isWhole && needed.size() < cells.size() ? int(cells[needed.size()].size()) : 0);
        needed.push_back(widest);
        alignments += one.alignment;
    }
    const Grid grid(std::move(needed), width);
    Lines lines;
    for (const Lines &cells : rows) {
        append(lines, grid.rowOf(cells, alignments, true));
        if (&cells == &rows.front() && !block.continues)
            lines.push_back(grid.rule());
    }
    return lines;
}

Lines codeLines(Line cells, int width)
{
    if (!cells.empty() && cells.back().glyph[0] == '\n')
        cells.pop_back();
    const Line bar = cellsOf(Span("│ ", Ink::Line));
    return prefixed(bar, bar, wrapped(cells, width - 2, true));
}

} // namespace

Grid::Grid(std::vector<int> needed, int room)
    : widths(std::move(needed))
{
    room -= gridGap * (int(widths.size()) - 1);
    for (int &width : widths)
        width = std::clamp(width, 2, std::max(2, room));
    for (int sum = std::reduce(widths.begin(), widths.end()); sum > std::max(room, 2 * int(widths.size()));
         --sum)
        --*std::ranges::max_element(widths);
}

Lines Grid::rowOf(const Lines &cells, const std::string &alignments, bool wraps) const
{
    Lines lines(1);
    int left = 0;
    for (size_t index = 0; index < std::min(cells.size(), widths.size()); ++index) {
        const int width = widths[index];
        const Lines parts = wraps ? wrapped(cells[index], width) : Lines{elided(cells[index], width)};
        lines.resize(std::max(lines.size(), parts.size()));
        for (size_t y = 0; y < parts.size(); ++y) {
            const int spare = width - int(parts[y].size());
            const int shift = alignments[index] == 'r' ? spare : alignments[index] == 'c' ? spare / 2 : 0;
            lines[y] = fitted(std::move(lines[y]), left + shift) + parts[y];
        }
        left += width + gridGap;
    }
    return lines;
}

Line Grid::rule() const
{
    Line cells;
    for (const int width : widths)
        cells = cells + repeated(' ', cells.empty() ? 0 : gridGap) + repeated(L'─', width);
    return cells;
}

Line Painter::colored(const std::string &language, const std::string &text) const
{
    return m_screen.highlighter && !language.empty() ? cellsOf(m_screen.highlighter->color(language, text))
                                                     : cellsOf(Span(text));
}

Lines Painter::draw(const markdown::Block &block, const Node &node, const Place &place)
{
    Line rest;
    for (const char level : block.nesting)
        rest = std::move(rest) + cellsOf(Span(level == '>' ? "▎ " : "  ", Ink::Line));
    Line first = rest;
    if (!block.marker.empty()) {
        first = fitted(rest, int(rest.size()) - 2) + cellsOf(Span(block.marker + ' ', Ink::Muted));
        rest = fitted(std::move(rest), int(first.size()));
    }
    const int width = place.width - int(first.size());
    Lines lines;
    if (block.kind == markdown::Block::Code) {
        lines = codeLines(colored(block.language, block.text()), width);
    } else if (block.kind == markdown::Block::Table) {
        lines = tableOf(block, width);
    } else if (block.kind == markdown::Block::Rule) {
        lines = draw(Divider(), node, {{}, width});
    } else {
        const bool isHeading = block.kind == markdown::Block::Heading;
        lines = wrapped(cellsOfProse(block.spans, {isHeading && block.level < 3 ? Ink::Accent : Ink::Text,
                                                   isHeading ? Style::Bold : 0}),
                        width);
        if (block.isContinued && lines.back().empty())
            lines.pop_back();
    }
    return prefixed(first, rest, std::move(lines));
}

Lines Painter::draw(const api::node::Markdown &text, const Node &node, const Place &place)
{
    Lines lines;
    const std::vector<markdown::Block> blocks = markdown::parse(text.text).blocks;
    for (size_t index = 0; index < blocks.size(); ++index) {
        if (index > 0 && standsApart(blocks[index - 1], blocks[index]))
            lines.emplace_back();
        append(lines, draw(blocks[index], node, place));
    }
    return lines;
}

Lines Painter::draw(const api::node::Code &code, const Node &, const Place &place)
{
    return codeLines(colored(code.language, code.text), place.width);
}

Lines Painter::draw(const api::FileDiff &diff, const Node &, const Place &place)
{
    const size_t digits =
        diff.hunks.empty()
            ? 0
            : std::to_string(size_t(std::max(diff.hunks.back().oldStart, diff.hunks.back().newStart))
                             + diff.hunks.back().lines.size())
                  .size();
    const std::string language = '/' + diff.path;
    Lines lines;
    for (const api::DiffHunk &hunk : diff.hunks) {
        if (!lines.empty())
            lines.push_back(repeated(' ', int(digits) - 1) + repeated(L'⋮', 1, Ink::Muted));
        int64_t before = hunk.oldStart;
        int64_t after = hunk.newStart;
        for (const std::string &one : hunk.lines) {
            const char sign = one.empty() ? ' ' : one[0];
            const QString whole = qs(one).mid(1);
            const std::string text = revealed(whole.chopped(whole.endsWith('\r') ? 1 : 0)).toStdString();
            const Ink ink = sign == '+' ? Ink::Accent : sign == '-' ? Ink::Error : Ink::Muted;
            const Line number =
                cellsOf(Span(QString::number(sign == '-' ? before : after).rightJustified(qsizetype(digits))
                                 + ' ' + sign + ' ',
                             ink, sign == ' ' ? 0 : Style::Bold));
            before += sign == '+' ? 0 : 1;
            after += sign == '-' ? 0 : 1;
            const Line body = sign == ' ' ? colored(language, text) : cellsOf(Span(text, ink));
            append(lines, prefixed(number, repeated(' ', int(number.size())),
                                   wrapped(body, place.width - int(number.size()), true)));
        }
    }
    if (diff.truncated)
        lines.push_back(
            elided(cellsOf(Span(Tr::tr("The rest of the change is too large to show."), Ink::Warning)),
                   place.width));
    return lines;
}

} // namespace graft::tui
