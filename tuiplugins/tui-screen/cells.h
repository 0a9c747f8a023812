#pragma once

#include "tuikit/nodes.h"

// Text as the columns that it takes. All text reaches the terminal through cellsOf.
namespace graft::tui {

struct Cell
{
    enum class Focus : uint8_t { None, Control, Cursor };

    /// A character and its combining marks, ended by 0. The second half of a wide one has none.
    std::array<wchar_t, 5> glyph{L' '};
    Style style;
    Focus focus = Focus::None;
};
using Line = std::vector<Cell>;
using Lines = std::vector<Line>;

/// A line feed stays, as a cell. Any other control code becomes a sign for it.
Line cellsOf(const Span &span);
Line cellsOf(const std::vector<Span> &spans);
Line repeated(wchar_t glyph, int count, Ink ink = Ink::Line);
Line operator+(Line left, const Line &right);

/// Breaks at line feeds, and where a line is full: between words unless `breaksAnywhere`.
Lines wrapped(const Line &cells, int width, bool breaksAnywhere = false);
/// One line, which ends in an ellipsis if it was too long.
Line elided(Line cells, int width);
/// Exactly this wide, with a space for half of a wide character.
Line fitted(Line cells, int width);
int widthOf(const Lines &lines);
void append(Lines &lines, Lines more);
/// Puts `first` before the first line and `rest` before the others.
Lines prefixed(const Line &first, const Line &rest, Lines lines);

} // namespace graft::tui
