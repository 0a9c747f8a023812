#pragma once

#include "api/nodes.h"
#include "api/tools.h"
#include "client/ink.h"
#include "client/markdown/block.h"
#include "tuikit/textbuffer.h"

// The nodes of api/nodes.h as a tree, with the few more that a whole interface needs. A tree is made afresh
// for each frame and each key, and is used at once, so its functions may borrow from their plugin.
namespace graft::tui {

struct Style
{
    enum Mark : uint8_t { Bold = 1, Italic = 2, Underlined = 4, Reversed = 8 };
    bool operator==(const Style &) const = default;

    Ink ink = Ink::Text;
    int marks = 0;
};

/// Control codes in it are shown, never obeyed.
struct Span
{
    Span(const Text &text = "", Ink ink = Ink::Text, int marks = 0)
        : text(text.value)
        , style{ink, marks}
    {}

    std::string text;
    Style style;
};

struct Words
{
    std::vector<Span> spans;
    /// Otherwise it is one line, cut short if need be.
    bool wraps = true;
};

/// Children that show nothing take no gap, here and in a Row.
struct Column
{
    int gap = 0;
};
struct Row
{
    int gap = 1;
};
/// Children of one line each, on as many lines as they need.
struct Flow
{};
struct Frame
{
    std::string title;
    Ink ink = Ink::Line;
};
/// Its child, with `first` before the first line and `rest` before the others.
struct Gutter
{
    Span first;
    Span rest;
};
/// Its child, in the middle of its place, with a margin and at most this wide.
struct Centered
{
    int width = 0;
};
struct Divider
{};
/// The last child lies over the first, and has the keys.
struct Layers
{};

/// Its child, which scrolls if it is taller than its place or than this share of the screen.
struct Scroll
{
    double share = 1;
    /// Said beside the count of hidden lines.
    std::string hint;
};

struct Button
{
    Text text = "";
    /// A key's name, which presses it from anywhere in its layer.
    std::string shortcut;
    std::function<void()> press;
    api::node::Button::Style style = api::node::Button::Style::Normal;
    /// It takes only a deliberate key, and only once the user has had time to see it.
    bool isGuarded = false;
};

/// The node's onKey does the editing.
struct Editor
{
    const TextBuffer *buffer = nullptr;
    Text placeholder = "";
    /// It has the focus until the user moves that.
    bool isHome = false;
    bool isSecret = false;
};

struct Node;

/// Something long that has no controls, and stays the same while its key and those above it do. It is made
/// and laid out once for each width, and not for each frame.
struct Fixed
{
    std::function<Node()> make;
};

/// Any number of nodes in order, of which only those in view are made. It shows its end until scrolled.
class Feed
{
public:
    using Place = std::array<int64_t, 3>;
    static constexpr Place end{INT64_MAX};
    virtual ~Feed() = default;

    /// The nearest places that exist. The given one need not.
    virtual std::optional<Place> before(Place place) = 0;
    virtual std::optional<Place> after(Place place) = 0;
    virtual Node at(Place place) = 0;
    /// The view has met one end. Returns whether more is to come there.
    virtual bool reach(bool isEnd) = 0;

    /// Kept by the painter.
    bool isFollowing = true;
};

struct Node
{
    using Kind = std::variant<std::monostate, Words, Column, Row, Flow, Frame, Gutter, Centered, Divider,
                              Layers, Scroll, Button, Editor, Fixed, Feed *, markdown::Block, api::FileDiff,
                              api::node::Markdown, api::node::Code, api::node::List, api::node::Table,
                              api::node::Form, api::node::Progress, api::node::Chart>;
    using Send = std::function<void(const std::string &handler, Json value)>;

    bool isNothing() const { return kind.index() == 0; }

    Kind kind;
    std::vector<Node> children;
    /// With the keys above it, what keeps its focus, scroll and typed text from one frame to the next.
    std::string key;
    /// In a Row; 0 for as much as it needs.
    int width = 0;
    /// It shares the room that its siblings leave.
    bool grows = false;
    /// An Editor's is asked while it has the focus. Any other's is asked about keys that the focus leaves.
    OnKey onKey;
    /// For the handlers of a list, table or form.
    Send send;
};
using Nodes = std::vector<Node>;

Node paragraph(const Text &text, Ink ink = Ink::Text, int marks = 0);
Node line(std::vector<Span> spans);
Node column(Nodes children, int gap = 0);
Node row(Nodes children, int gap = 1);
Node framed(const Text &title, Ink ink, Nodes children);
Node indented(Span first, Span rest, Node child);
Node blankLine();
Node growing(Node node = {});
Node keyed(std::string key, Node node);
Node fixed(std::string key, std::function<Node()> make);
Node sized(int width, Node node);
Node withKeys(OnKey onKey, Node node);
/// A button that grants or answers something.
Node answerButton(const Text &text, std::string shortcut, std::function<void()> press,
                  bool isPrimary = false);

Ink inkOf(api::node::Tone tone);
/// Whether an empty line goes between two blocks.
bool standsApart(const markdown::Block &before, const markdown::Block &block);

} // namespace graft::tui
