#include "block.h"

#include "kernel/text.h"

namespace graft::markdown {
namespace {

constexpr size_t mostLines = 24;
constexpr size_t mostBytes = Block::mostBytes;

/// How much of the text goes in the next block. It depends on no text past the limits, so a cut stays where
/// it is while a stream grows.
size_t nextCut(std::string_view text)
{
    size_t lineEnd = 0;
    const std::string_view window = firstBytes(text, mostBytes);
    for (size_t lines = 0; lines < mostLines; ++lines) {
        const size_t newline = window.find('\n', lineEnd);
        if (newline != window.npos) {
            lineEnd = newline + 1;
            continue;
        }
        if (window.size() == text.size())
            return text.size();
        if (lineEnd > 0)
            break;
        const size_t space = window.rfind(' ');
        return space != window.npos && space > mostBytes / 2 ? space + 1
               : window.empty()                              ? mostBytes
                                                             : window.size();
    }
    return lineEnd;
}

void measureColumns(std::vector<Column> &columns, std::string_view text)
{
    for (size_t cell = 0, start = 0; start < text.size(); ++cell) {
        const size_t end = text.find_first_of("\t\n", start);
        int &width = columns[cell % columns.size()].width;
        width = std::max(width, int(end - start));
        start = end + 1;
    }
}

} // namespace

std::string Block::text() const
{
    std::string whole;
    for (const Span &span : spans)
        whole += span.text;
    return whole;
}

void appendCut(std::vector<Block> &blocks, Block block)
{
    const std::string text = block.text();
    size_t length = nextCut(text);
    if (block.kind == Block::Table && !block.continues)
        measureColumns(block.columns, std::string_view(text).substr(0, length));
    if (length == text.size()) {
        blocks.push_back(std::move(block));
        return;
    }

    const std::vector<Span> spans = std::exchange(block.spans, {});
    auto span = spans.begin();
    size_t taken = 0;
    for (std::string_view rest = text; !rest.empty(); length = nextCut(rest)) {
        Block &part = blocks.emplace_back(block);
        rest.remove_prefix(length);
        part.isContinued = !rest.empty();
        while (length > 0) {
            const size_t bytes = std::min(length, span->text.size() - taken);
            part.spans.push_back({span->text.substr(taken, bytes), span->styles, span->link});
            length -= bytes;
            if ((taken += bytes) == span->text.size()) {
                ++span;
                taken = 0;
            }
        }
        block.continues = true;
        block.marker.clear();
    }
}

} // namespace graft::markdown
