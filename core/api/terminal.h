#pragma once

#include "remote/declare.h"

// Terminals. The host emulates each, so a client gets only the lines on show, however much is printed.
namespace graft::api {

/// Neighbouring cells that look alike. Text other than ASCII comes a character to a run.
struct TerminalRun
{
    /// A colour is this, one of the 16 of the theme, or `rgbColor` with 0xRRGGBB.
    static constexpr int usualColor = -1;
    static constexpr int rgbColor = 1 << 24;
    enum Style { Bold = 1, Italic = 2, Underlined = 4, Struck = 8, Reversed = 16 };
    bool operator==(const TerminalRun &) const = default;

    int column = 0;
    int width = 0;
    std::string text;
    int color = usualColor;
    int background = usualColor;
    int style = 0;
};
using TerminalLine = std::vector<TerminalRun>;

/// Lines are numbered from the terminal's start, so a number stays with its line as that scrolls.
struct TerminalPlace
{
    auto operator<=>(const TerminalPlace &) const = default;

    int64_t line = 0;
    int column = 0;
};

struct TerminalFrame
{
    struct Change
    {
        int row = 0;
        TerminalLine line;
    };

    /// The numbers of the first line that is kept, the first on show and the first of the screen.
    int64_t oldest = 0;
    int64_t top = 0;
    int64_t screenTop = 0;
    int rows = 0;
    /// The rows that differ from the stream's last frame.
    std::vector<Change> changes;
    std::optional<TerminalPlace> cursor;
    bool wantsMouse = false;
    /// A program such as a pager has the whole screen.
    bool isAlternate = false;
    /// In the last frame. After a signal, it is 128 more than that.
    std::optional<int> exitCode;
};

struct TerminalViewport
{
    std::string terminalId;
    /// Absent to show the screen.
    std::optional<int64_t> top;
};
using FollowTerminal = Stream<"terminal/follow", TerminalViewport, TerminalFrame>;

struct TerminalInput
{
    enum class Kind {
        /// `text`, with `modifiers`.
        Text,
        Paste,
        /// `key`, with `modifiers`.
        Key,
        /// Of the button `number` (from 1; 4 and 5 are the wheel), at `row` and `column`.
        Press,
        Release,
        Move,
        /// To `row` rows and `column` columns.
        Resize,
    };
    enum class Key {
        Enter,
        Tab,
        Backspace,
        Escape,
        Up,
        Down,
        Left,
        Right,
        Insert,
        Delete,
        Home,
        End,
        PageUp,
        PageDown,
        Function
    };
    enum Modifier { Shift = 1, Alt = 2, Control = 4 };

    std::string terminalId;
    Kind kind = Kind::Text;
    std::string text;
    Key key = Key::Enter;
    /// Of a function key or a mouse button.
    int number = 0;
    int modifiers = 0;
    int row = 0;
    int column = 0;
};
using SendToTerminal = Method<"terminal/input", TerminalInput>;

struct TerminalRange
{
    std::string terminalId;
    TerminalPlace from;
    /// Not included.
    TerminalPlace to;
};
/// A line that fills its row is taken to go on in the next.
using ReadTerminal = Method<"terminal/text", TerminalRange, std::string>;

struct ShellParams
{
    std::string folder;
    /// Ends the folder's shell, if it has one, and starts another.
    bool isAfresh = false;
};
/// Gives the id of the terminal with the user's shell in a folder. It has the user's full rights.
using OpenShell = Method<"terminal/shell", ShellParams, std::string>;

} // namespace graft::api
