#pragma once

#include "cells.h"
#include "tuikit/highlighter.h"

#include <QDeadlineTimer>

namespace graft::tui {

/// Lays out a tree of nodes, and gives keys to them. It keeps what a tree does not hold: the focus,
/// scrolling, and what is typed into forms.
class Painter
{
public:
    struct Screen
    {
        int width = 0;
        int height = 0;
        /// May be null.
        Highlighter *highlighter = nullptr;
    };

    /// For a frame that the user will see.
    Lines paint(const Node &root, Screen screen);
    void press(const Node &root, Screen screen, const Key &key);

private:
    /// Where a node goes. A height of 0 is as much as it needs.
    struct Place
    {
        Place inner(const Node &child, size_t index, int width, int height = 0) const;

        std::string id;
        int width = 0;
        int height = 0;
    };
    struct Control
    {
        std::string id;
        OnKey onKey;
        bool isHome = false;
        bool isGuarded = false;
    };
    struct State
    {
        bool isUsed = true;
        /// Until a guarded button works. Nothing before it has been on the screen.
        std::optional<QDeadlineTimer> guard;
        int offset = 0;
        int current = 0;
        /// The items of a tree that the user has folded or unfolded.
        std::set<std::string> toggled;
        /// The top of a feed that does not follow its end.
        std::optional<Feed::Place> anchor;
        /// A form's values, and those that its node last gave.
        Json values;
        Json given;
        std::optional<TextBuffer> field;
        bool isEdited = false;
        std::string fault;
        /// A Fixed node's lines, and the width and the highlighter's revision that they are for.
        Lines lines;
        std::optional<std::pair<int, int>> linesFor;
    };

    Lines layOutRoot(const Node &root, Screen screen);
    Lines layOutOnce(const Node &root, int squeeze);
    Lines layOut(const Node &node, const Place &place);
    Lines layOutChild(const Node &node, const Place &place, int margin = 0, int padding = 0);
    State &stateOf(const std::string &id);
    /// Returns whether it has the focus.
    bool addControl(Control control);
    void moveFocus(int step);

    // boxes.cpp
    Lines draw(std::monostate, const Node &, const Place &);
    Lines draw(const Words &words, const Node &, const Place &place);
    Lines draw(const Column &column, const Node &node, const Place &place);
    Lines draw(const Row &row, const Node &node, const Place &place);
    Lines draw(const Flow &, const Node &node, const Place &place);
    Lines draw(const Frame &frame, const Node &node, const Place &place);
    Lines draw(const Gutter &gutter, const Node &node, const Place &place);
    Lines draw(const Centered &centered, const Node &node, const Place &place);
    Lines draw(const Divider &, const Node &, const Place &place);
    Lines draw(const Layers &, const Node &node, const Place &place);
    // scrolling.cpp
    Lines draw(const Scroll &scroll, const Node &node, const Place &place);
    Lines draw(const Fixed &fixed, const Node &, const Place &place);
    const Lines &keptLines(const Fixed &fixed, const Place &place);
    Lines draw(Feed *feed, const Node &, const Place &place);
    // prose.cpp
    Lines draw(const markdown::Block &block, const Node &, const Place &place);
    Lines draw(const api::node::Markdown &text, const Node &, const Place &place);
    Lines draw(const api::node::Code &code, const Node &, const Place &place);
    Lines draw(const api::FileDiff &diff, const Node &, const Place &place);
    Line colored(const std::string &language, const std::string &text) const;
    // controls.cpp
    Lines draw(const Button &button, const Node &, const Place &place);
    Lines draw(const Editor &editor, const Node &node, const Place &place);
    Lines draw(const api::node::List &list, const Node &node, const Place &place);
    Lines draw(const api::node::Table &table, const Node &node, const Place &place);
    Lines drawRows(int count, const std::function<Line(int)> &rowAt,
                   std::function<bool(int, const Key &)> onKey, const Place &place);
    // forms.cpp
    Lines draw(const api::node::Form &form, const Node &node, const Place &place);
    // figures.cpp
    Lines draw(const api::node::Progress &progress, const Node &, const Place &place);
    Lines draw(const api::node::Chart &chart, const Node &, const Place &place);

    Screen m_screen;
    std::map<std::string, State> m_states;
    /// These two are of the top layer.
    std::vector<Control> m_controls;
    std::vector<OnKey> m_listeners;
    std::string m_focus;
    bool m_isPainting = false;
    /// How many lines are cut from the top of something that has guarded buttons.
    int m_lacking = 0;
    /// How many lines each Scroll gives up for that.
    int m_squeeze = 0;
};

/// Lines of cells under one another, with columns as wide as they need while there is room.
struct Grid
{
    Grid(std::vector<int> needed, int room);
    Lines rowOf(const Lines &cells, const std::string &alignments, bool wraps) const;
    Line rule() const;

    std::vector<int> widths;
};

} // namespace graft::tui
