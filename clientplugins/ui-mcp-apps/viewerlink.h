#pragma once

#include "api/mcpapps.h"

// What the window and graft-app-viewer say to each other. Lengths are in the screen's pixels, and Qt's enums
// are their numbers.
namespace graft::viewer {

/// The longest side of a picture.
inline constexpr int maxSide = 8192;

struct Look
{
    static constexpr std::string_view type = "look";
    bool operator==(const Look &) const = default;

    int width = 0;
    int height = 0;
    /// Screen pixels to a CSS pixel.
    double scale = 1;
    bool isDark = false;
    uint32_t background = 0;
};

struct Opening
{
    api::AppPage page;
    Look look;
    /// Whether another machine's host gave the page, which must then not reach this computer's networks.
    bool isFar = false;
};
/// The window's first call. The answer is the part of the page's CSP that is granted.
using Open = Method<"open", Opening, api::AppCsp>;

struct Picture
{
    int width = 0;
    int height = 0;
    /// Whether a drop-down list is open, which may make the picture taller than was asked.
    bool hasPopup = false;
};
/// The viewer has written RGB32 pixels to the shared file, and leaves that alone until the answer.
using Show = Method<"show", Picture>;

/// A JSON-RPC message of the app's protocol, in either direction.
struct Message
{
    static constexpr std::string_view type = "message";
    std::string text;
};

struct Mouse
{
    static constexpr std::string_view type = "mouse";
    int event = 0;
    double x = 0;
    double y = 0;
    int button = 0;
    int buttons = 0;
    int modifiers = 0;
    int wheelX = 0;
    int wheelY = 0;
};

struct Key
{
    static constexpr std::string_view type = "key";
    int event = 0;
    int key = 0;
    int modifiers = 0;
    uint32_t scanCode = 0;
    uint32_t virtualKey = 0;
    std::string text;
    bool isRepeat = false;
};

/// From an input method.
struct Composition
{
    static constexpr std::string_view type = "composition";
    std::string preedit;
    std::string commit;
};

/// To the viewer just before a paste, and from it after a copy.
struct Clipboard
{
    static constexpr std::string_view type = "clipboard";
    std::string text;
};

/// From the viewer, it says that Tab has passed the page's first or last control.
struct Focus
{
    static constexpr std::string_view type = "focus";
    bool hasFocus = false;
    int reason = 0;
};

/// What the window shows for the page, besides its picture.
struct Hints
{
    static constexpr std::string_view type = "hints";
    bool operator==(const Hints &) const = default;

    int cursor = 0;
    std::string toolTip;
    int caretX = 0;
    int caretY = 0;
    int caretHeight = 0;
};

/// The viewer's last word.
struct Failure
{
    static constexpr std::string_view type = "failure";
    enum class Kind { Crashed, Stuck, Flooding, Left };
    Kind kind = Kind::Crashed;
};

/// Each is the parameters of a notification with this method.
inline constexpr std::string_view eventMethod = "event";
using Input = std::variant<Look, Message, Mouse, Key, Composition, Clipboard, Focus>;
using Output = std::variant<Message, Clipboard, Focus, Hints, Failure>;

} // namespace graft::viewer
