#pragma once

#include <functional>
#include <string>

namespace graft::tui {

/// One thing that the user did at the terminal.
struct Key
{
    /// As people write it: "Enter", "Ctrl+Alt+B", "Shift+Tab", "WheelUp". Empty for text.
    std::string name;
    /// What was typed or pasted.
    std::string text;
    bool isPaste = false;
    /// It came by itself, after a pause, so it is no part of a paste or of keys that were typed ahead.
    bool isDeliberate = false;
};

/// Returns whether it took the key.
using OnKey = std::function<bool(const Key &)>;

} // namespace graft::tui
