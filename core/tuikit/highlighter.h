#pragma once

#include "tuikit/nodes.h"

namespace graft::tui {

/// Colours code. The painter does without it while there is none.
class Highlighter
{
public:
    static constexpr std::string_view serviceName = "tuiHighlighter";
    virtual ~Highlighter() = default;

    /// `language` is a fence's word, or a slash and a file's name. The spans add up to the text. It never
    /// waits: text stays plain until its rules have loaded, and Redraw says when that is.
    virtual std::vector<Span> color(const std::string &language, const std::string &text) = 0;
    /// It changes when rules have loaded, so that what was kept can be coloured again.
    virtual int revision() const { return 0; }
};

} // namespace graft::tui
