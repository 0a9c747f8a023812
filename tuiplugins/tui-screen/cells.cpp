#include "cells.h"

#include "client/printable.h"

#include <cwchar>

namespace graft::tui {
namespace {

constexpr size_t tabWidth = 4;

bool isSecondHalf(const Line &cells, size_t index)
{
    return index < cells.size() && cells[index].glyph[0] == 0;
}

// Terminals disagree on how wide these make an emoji, and the screen would fall out of step.
bool changesWidth(char32_t code)
{
    return code == 0x200d || code == 0xfe0e || code == 0xfe0f;
}

QString withControlPictures(std::string_view text)
{
    QString shown = qs(text).replace("\r\n", "\n");
    for (QChar &one : shown) {
        if (one.unicode() == 0x7f || (one.unicode() < ' ' && one != '\n' && one != '\t'))
            one = QChar(one.unicode() == 0x7f ? 0x2421 : 0x2400 + one.unicode());
    }
    return printable(std::move(shown));
}

} // namespace

Line cellsOf(const Span &span)
{
    Line cells;
    cells.reserve(span.text.size());
    size_t lineStart = 0;
    for (const char32_t code : withControlPictures(span.text).toStdU32String()) {
        const int width = code == '\n' ? 1 : ::wcwidth(wchar_t(code));
        if (code == '\t') {
            cells.resize(cells.size() + tabWidth - (cells.size() - lineStart) % tabWidth,
                         {{L' '}, span.style});
        } else if (width == 0 && !changesWidth(code)) {
            if (cells.size() == lineStart)
                cells.push_back({{L' '}, span.style});
            auto &glyph = cells[cells.size() - (cells.back().glyph[0] == 0 ? 2 : 1)].glyph;
            if (const size_t used = std::wcslen(glyph.data()); used + 1 < glyph.size())
                glyph[used] = wchar_t(code);
        } else if (width != 0) {
            cells.push_back({{width < 0 ? L'\ufffd' : wchar_t(code)}, span.style});
            if (width == 2)
                cells.push_back({{0}, span.style});
            lineStart = code == '\n' ? cells.size() : lineStart;
        }
    }
    return cells;
}

Line cellsOf(const std::vector<Span> &spans)
{
    Line cells;
    for (const Span &span : spans)
        cells = std::move(cells) + cellsOf(span);
    return cells;
}

Line repeated(wchar_t glyph, int count, Ink ink)
{
    return Line(size_t(std::max(0, count)), Cell{{glyph}, {ink}});
}

Line operator+(Line left, const Line &right)
{
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

Lines wrapped(const Line &cells, int width, bool breaksAnywhere)
{
    const auto room = size_t(std::max(2, width));
    const auto isSpace = [&](size_t index) {
        return cells[index].glyph[0] == ' ' && cells[index].glyph[1] == 0
               && cells[index].focus == Cell::Focus::None;
    };
    Lines lines;
    for (size_t start = 0;;) {
        size_t end = start;
        while (end < cells.size() && end - start < room && cells[end].glyph[0] != '\n')
            ++end;
        size_t next = end + 1;
        if (end < cells.size() && cells[end].glyph[0] != '\n' && (breaksAnywhere || !isSpace(end))) {
            end -= isSecondHalf(cells, end) ? 1 : 0;
            size_t between = end;
            while (between > start && !isSpace(between - 1) && !isSecondHalf(cells, between - 1))
                --between;
            next = end = between > start && !breaksAnywhere ? between : end;
        }
        lines.emplace_back(cells.begin() + ptrdiff_t(start), cells.begin() + ptrdiff_t(end));
        if (next > cells.size())
            return lines;
        start = next;
    }
}

Line elided(Line cells, int width)
{
    for (Cell &cell : cells)
        cell.glyph[0] = cell.glyph[0] == '\n' ? L' ' : cell.glyph[0];
    if (std::ssize(cells) <= width)
        return cells;
    return fitted(std::move(cells), width - 1) + repeated(L'…', std::min(1, width), Ink::Muted);
}

Line fitted(Line cells, int width)
{
    const auto size = size_t(std::max(0, width));
    if (size > 0 && isSecondHalf(cells, size))
        cells[size - 1].glyph = {L' '};
    cells.resize(size);
    if (isSecondHalf(cells, 0))
        cells[0].glyph = {L' '};
    return cells;
}

int widthOf(const Lines &lines)
{
    size_t width = 0;
    for (const Line &one : lines)
        width = std::max(width, one.size());
    return int(width);
}

void append(Lines &lines, Lines more)
{
    std::ranges::move(more, std::back_inserter(lines));
}

Lines prefixed(const Line &first, const Line &rest, Lines lines)
{
    for (Line &one : lines) {
        const Line &prefix = &one == &lines.front() ? first : rest;
        one.insert(one.begin(), prefix.begin(), prefix.end());
    }
    return lines;
}

} // namespace graft::tui
