#pragma once

#include <array>
#include <string_view>

namespace graft {

/// Every colour on screen is one of these. A theme file names them in camel case, such as "onAccent".
enum class Ink {
    Background,
    Side,
    Raised,   ///< Header strips and code.
    Selected, ///< The current or hovered row, and the user's bubble.
    Line,
    Text,
    Muted,
    Accent,
    OnAccent,
    Warning,
    Error,
    Selection, ///< Behind selected text.
    AddedLine,
    AddedWord,
    RemovedLine,
    RemovedWord,
    Keyword,
    String,
    Number,
    Comment,
    Type,
    Function,
};

inline constexpr std::array<std::string_view, size_t(Ink::Function) + 1> inkNames{
    "background", "side",    "raised", "selected",  "line",      "text",      "muted",       "accent",
    "onAccent",   "warning", "error",  "selection", "addedLine", "addedWord", "removedLine", "removedWord",
    "keyword",    "string",  "number", "comment",   "type",      "function"};

} // namespace graft
