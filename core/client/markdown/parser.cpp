#include "parser.h"

#include "dialect.h"
#include "effort.h"
#include "kernel/text.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

namespace graft::markdown {
namespace {

constexpr size_t longestLink = 2048;
// Each span of a link has its own copy of the address.
constexpr size_t mostLinkBytes = 16 << 20;
constexpr size_t longestLanguage = 32;
constexpr size_t mostColumns = 24;

std::string_view viewOf(const char *text)
{
    return text ? text : "";
}

/// Flattens a tree from its enter and exit events, so that no depth of nesting can exhaust the stack.
class Flattener
{
public:
    explicit Flattener(Resumption resumption)
        : m_firstNumber(resumption.number)
        , m_block(std::move(resumption.block))
    {}

    void visit(cmark_node *node, bool isEntering)
    {
        if (isEntering)
            noteRestart(node);
        if ((cmark_node_get_type(node) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_INLINE)
            visitInline(node, isEntering);
        else
            visitBlock(node, isEntering);
    }

    Parsed parsed;

private:
    void visitBlock(cmark_node *node, bool isEntering)
    {
        switch (cmark_node_get_type(node)) {
        case CMARK_NODE_BLOCK_QUOTE:
            return nest('>', isEntering);
        case CMARK_NODE_LIST:
            return visitList(node, isEntering);
        case CMARK_NODE_ITEM:
            flushMarker();
            nest('-', isEntering);
            if (isEntering)
                m_marker = markerOf(node);
            return;
        case CMARK_NODE_PARAGRAPH:
            return isEntering ? void() : end(Block::Paragraph);
        case CMARK_NODE_HEADING:
            m_block.level = cmark_node_get_heading_level(node);
            return isEntering ? void() : end(Block::Heading);
        case CMARK_NODE_THEMATIC_BREAK:
            return end(Block::Rule);
        case CMARK_NODE_HTML_BLOCK:
            add(trimmed(viewOf(cmark_node_get_literal(node))));
            return end(Block::Paragraph);
        case CMARK_NODE_CODE_BLOCK:
            return visitCode(node);
        default:
            return visitTablePart(node, isEntering);
        }
    }

    void visitInline(cmark_node *node, bool isEntering)
    {
        const int step = isEntering ? 1 : -1;
        switch (cmark_node_get_type(node)) {
        case CMARK_NODE_HTML_INLINE:
            if (const std::optional<Span> formula = formulaSpan(viewOf(cmark_node_get_literal(node))))
                return add(formula->text, formula->styles);
            [[fallthrough]];
        case CMARK_NODE_TEXT:
            return add(viewOf(cmark_node_get_literal(node)));
        case CMARK_NODE_CODE:
            return add(viewOf(cmark_node_get_literal(node)), Span::Code);
        case CMARK_NODE_SOFTBREAK:
        case CMARK_NODE_LINEBREAK:
            return add("\n");
        case CMARK_NODE_STRONG:
            m_bold += step;
            return;
        case CMARK_NODE_EMPH:
            m_italic += step;
            return;
        case CMARK_NODE_LINK:
        case CMARK_NODE_IMAGE: {
            const std::string_view url = viewOf(cmark_node_get_url(node));
            if (!isEntering)
                return m_links.pop_back();
            m_links.push_back(url.size() <= longestLink ? unmarked(url) : "");
            if (!cmark_node_first_child(node))
                add(url);
            return;
        }
        default:
            if (viewOf(cmark_node_get_type_string(node)) == "strikethrough")
                m_struck += step;
        }
    }

    void visitList(cmark_node *list, bool isEntering)
    {
        if (!isEntering)
            return m_numbers.pop_back();
        const bool opensText = m_containers.empty() && !cmark_node_previous(list);
        m_numbers.push_back(opensText && m_firstNumber > 0 ? m_firstNumber : cmark_node_get_list_start(list));
    }

    std::string markerOf(cmark_node *item)
    {
        const int number = m_numbers.back()++;
        if (viewOf(cmark_node_get_type_string(item)) == "tasklist")
            return cmark_gfm_extensions_get_tasklist_item_checked(item) ? "☑" : "☐";
        return cmark_node_get_list_type(cmark_node_parent(item)) == CMARK_ORDERED_LIST ? fill("%1.", number)
                                                                                       : "•";
    }

    void visitCode(cmark_node *node)
    {
        const std::string_view info = viewOf(cmark_node_get_fence_info(node));
        m_block.language = firstBytes(info.substr(0, info.find_first_of(" \t,:{")), longestLanguage);
        add(viewOf(cmark_node_get_literal(node)));
        const size_t first = parsed.blocks.size();
        end(Block::Code);

        int length = 0, offset = 0;
        char character = 0;
        if (!m_containers.empty() || !cmark_node_get_fenced(node, &length, &offset, &character))
            return;
        const int fenceLine = cmark_node_get_start_line(node);
        int line = fenceLine + 1;
        for (size_t index = first; parsed.blocks[index].isContinued; ++index) {
            const std::string &code = parsed.blocks[index].spans.front().text;
            line += int(std::ranges::count(code, '\n'));
            if (code.ends_with('\n'))
                parsed.restarts.push_back({.line = line, .block = index + 1, .fenceLine = fenceLine});
        }
    }

    void visitTablePart(cmark_node *node, bool isEntering)
    {
        const std::string_view type = viewOf(cmark_node_get_type_string(node));
        if (type == "table_cell") {
            m_isInCell = isEntering;
            if (!isEntering)
                add(cmark_node_next(node) ? "\t" : "\n");
        } else if (type == "table_row" || type == "table_header") {
            if (isEntering)
                m_rowBytes = 0;
            m_longestRow = std::max(m_longestRow, m_rowBytes);
            if (type == "table_header" && m_block.continues)
                m_block.spans.clear();
        } else if (type == "table" && !isEntering) {
            endTable(node);
        }
    }

    void endTable(cmark_node *table)
    {
        const size_t columns = cmark_gfm_extensions_get_table_columns(table);
        // A grid that no screen could hold reads better as lines of text.
        if (std::exchange(m_longestRow, 0) > Block::mostBytes || columns > mostColumns)
            return end(Block::Paragraph);
        for (size_t column = m_block.columns.size(); column < columns; ++column)
            m_block.columns.push_back({char(cmark_gfm_extensions_get_table_alignments(table)[column])});
        const size_t first = parsed.blocks.size();
        end(Block::Table);
        if (!m_containers.empty() || !parsed.blocks[first].isContinued)
            return;
        // Each row is a line. They are counted from the end, since a header's line may be reported wrongly.
        const int nextLine = cmark_node_get_start_line(cmark_node_last_child(table)) + 1;
        const int rows = int(std::ranges::count(parsed.blocks.back().text(), '\n'));
        parsed.restarts.push_back(
            {.line = nextLine - rows, .block = parsed.blocks.size() - 1, .isInTable = true});
    }

    void noteRestart(cmark_node *node)
    {
        cmark_node *parent = cmark_node_parent(node);
        cmark_node *previous = cmark_node_previous(node);
        if (!m_containers.empty() || !previous)
            return;
        const bool isItem = cmark_node_get_type(node) == CMARK_NODE_ITEM;
        const int line = cmark_node_get_start_line(node);
        // A table that breaks off from a paragraph is given that paragraph's first line.
        const int previousLine = cmark_node_get_start_line(previous);
        if ((isItem || cmark_node_get_type(parent) == CMARK_NODE_DOCUMENT) && previousLine > 0
            && previousLine < line)
            parsed.restarts.push_back({line, parsed.blocks.size(), isItem ? m_numbers.back() : 0});
    }

    void nest(char container, bool isEntering)
    {
        if (isEntering)
            m_containers.push_back(container);
        else
            m_containers.pop_back();
    }

    /// An item that is empty, or that opens with another list, still shows its marker.
    void flushMarker()
    {
        if (!m_marker.empty())
            end(Block::Paragraph);
    }

    void add(std::string_view text, int styles = 0)
    {
        if (text.empty())
            return;
        styles |= (m_bold ? Span::Bold : 0) | (m_italic ? Span::Italic : 0) | (m_struck ? Span::Struck : 0);
        const std::string_view link =
            m_links.empty() || m_linkBytes > mostLinkBytes ? std::string_view() : m_links.front();
        auto &spans = m_block.spans;
        if (spans.empty() || spans.back().styles != styles || spans.back().link != link) {
            spans.push_back({{}, styles, std::string(link)});
            m_linkBytes += link.size();
        }
        const std::string shown = unmarked(text);
        std::string &whole = spans.back().text.append(shown);
        if (m_isInCell)
            std::replace_if(
                whole.end() - ptrdiff_t(shown.size()), whole.end(),
                [](char c) { return c == '\t' || c == '\n'; }, ' ');
        m_rowBytes += text.size();
    }

    void end(Block::Kind kind)
    {
        m_block.kind = kind;
        m_block.nesting = m_containers.substr(0, Block::deepest);
        m_block.marker = std::exchange(m_marker, {});
        appendCut(parsed.blocks, std::exchange(m_block, {}));
    }

    int m_firstNumber;
    Block m_block;
    std::string m_containers;
    std::string m_marker;
    std::vector<int> m_numbers;
    std::vector<std::string> m_links;
    size_t m_linkBytes = 0;
    int m_bold = 0;
    int m_italic = 0;
    int m_struck = 0;
    bool m_isInCell = false;
    size_t m_rowBytes = 0;
    size_t m_longestRow = 0;
};

} // namespace

Parsed parse(std::string_view text, Resumption resumption)
{
    if (isTooCostly(text)) {
        Parsed plain;
        appendCut(plain.blocks, {.spans = {{std::string(text)}}});
        return plain;
    }
    cmark_gfm_core_extensions_ensure_registered();
    const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
        cmark_parser_new(CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE), cmark_parser_free);
    for (const char *extension : {"table", "strikethrough", "autolink", "tasklist"})
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(extension));
    cmark_parser_attach_syntax_extension(parser.get(), formulaExtension());
    const std::string source = marked(text);
    cmark_parser_feed(parser.get(), source.data(), source.size());
    const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root(cmark_parser_finish(parser.get()),
                                                                       cmark_node_free);
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root.get()),
                                                                       cmark_iter_free);

    Flattener flattener(std::move(resumption));
    for (cmark_event_type event; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;)
        flattener.visit(cmark_iter_get_node(walk.get()), event == CMARK_EVENT_ENTER);
    return std::move(flattener.parsed);
}

} // namespace graft::markdown
