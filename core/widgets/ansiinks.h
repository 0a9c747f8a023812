#pragma once

#include "theme.h"

namespace graft {

/// For a terminal's black, red, green, yellow, blue, magenta, cyan and white.
inline constexpr std::array ansiInks{Ink::Muted,    Ink::Error,   Ink::Accent, Ink::Warning,
                                     Ink::Function, Ink::Keyword, Ink::Type,   Ink::Text};

} // namespace graft
