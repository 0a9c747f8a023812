#pragma once

#include "client/ink.h"
#include "kernel/json.h"

namespace graft::tui {

/// A colour for each Ink.
struct Palette
{
    /// One of the terminal's own eight, or `usual`, or `exact` plus 0xRRGGBB.
    using Color = int;
    static constexpr Color usual = -1;
    static constexpr Color exact = 1 << 24;

    /// The terminal's own colours, which suit whatever background it has.
    static Palette ofTerminal();
    /// The window's "light" or "dark". Throws for any other name.
    static Palette builtIn(const std::string &name);
    /// This with the colours of an object such as {"accent": "#2f7d4f"}. One in any other form is skipped.
    Palette with(const Json &tokens) const;

    Color operator[](Ink ink) const { return colors[size_t(ink)]; }
    bool operator==(const Palette &) const = default;

    std::array<Color, inkNames.size()> colors{};
};

} // namespace graft::tui
