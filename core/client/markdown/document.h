#pragma once

#include "parser.h"

namespace graft::markdown {

/// Text that may grow, as blocks. Changes cost nothing until update(), which parses only the tail that they
/// can affect: the last top-level block or list item, or the last pieces of a long fence, table or paragraph.
class Document
{
public:
    enum Format { Markdown, PlainText };

    explicit Document(std::string_view text = {}, Format format = Markdown);

    void append(std::string_view text);
    /// Text that extends the present text counts as an append.
    void setText(std::string_view text);
    /// Has the next update parse everything if it may hold a link's definition, which can be far from the
    /// link.
    void finish();

    bool needsUpdate() const { return m_needsUpdate; }
    /// Brings the blocks up to date, and returns how many at the start are as they were.
    size_t update();

    const std::vector<Block> &blocks() const { return m_blocks; }
    const std::string &text() const { return m_text; }
    /// How many bytes the next update will parse.
    size_t tailSize() const { return m_text.size() - m_tail.offset; }

private:
    struct Tail
    {
        size_t offset = 0;
        size_t block = 0;
        Resumption resumption;
        std::string
            opening; ///< Parsed before it: the fence that is open, or a stand-in for a table's header.
    };

    std::vector<Block> parseTail();
    void restartInParagraph(std::string_view text, const std::vector<Block> &blocks);

    Format m_format;
    std::string m_text;
    std::vector<Block> m_blocks;
    Tail m_tail;
    bool m_needsUpdate = true;
    bool m_isGrowing = false;
};

} // namespace graft::markdown
