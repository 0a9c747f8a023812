#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graft::markdown {

/// A run of text in one style.
struct Span
{
    enum Style {
        Bold = 1,
        Italic = 2,
        Struck = 4,
        Code = 8,
        Displayed = 16
    }; // The last is for a formula set apart.

    std::string text;
    int styles = 0;
    std::string link; ///< As written, so check it before opening it.

    bool operator==(const Span &) const = default;
};

struct Column
{
    char alignment = 0; ///< 'l', 'c', 'r' or none.
    int width = 0;      ///< The longest cell of the table's first block, in bytes.

    bool operator==(const Column &) const = default;
};

/// One row of a document, of bounded size. Lists and quotes are flattened into their leaves, and a leaf
/// that is too long is cut into several blocks whose texts add up to the whole.
struct Block
{
    enum Kind { Paragraph, Heading, Code, Table, Rule };
    static constexpr size_t deepest = 8;
    static constexpr size_t mostBytes = 3000;

    /// The text without its styles. In a table, a tab ends each cell but a row's last, which a newline ends.
    std::string text() const;

    Kind kind = Paragraph;
    std::vector<Span> spans;
    int level = 0;               ///< Of a heading.
    std::string language;        ///< Of code.
    std::vector<Column> columns; ///< Of a table.
    std::string nesting;         ///< From the outside in, '>' for a quote and '-' for a list item.
    std::string marker;          ///< On a list item's first block: "•", "3.", "☐" or "☑".
    bool continues = false;      ///< It carries on from the block before.
    bool isContinued = false;

    bool operator==(const Block &) const = default;
};

/// Appends the block to `blocks`, cut into several if it is too long. A table's rows must each fit, and its
/// columns are measured unless it continues one.
void appendCut(std::vector<Block> &blocks, Block block);

} // namespace graft::markdown
