#include "document.h"

#include "kernel/text.h"

#include <QHashFunctions>
#include <ranges>

namespace graft::markdown {
namespace {

/// Where each whole line starts, and last, where the unfinished one does.
std::vector<size_t> lineStarts(std::string_view text)
{
    std::vector<size_t> starts{0};
    for (size_t index = 0; index < text.size(); ++index) {
        if (text[index] == '\n' || (text[index] == '\r' && !text.substr(index).starts_with("\r\n")))
            starts.push_back(index + 1);
    }
    return starts;
}

std::string standInHeader(size_t columns)
{
    const auto line = [&](const char *cell) {
        return join(std::vector<std::string>(columns, cell), "") + "|\n";
    };
    return line("|x") + line("|-");
}

std::vector<Block> plainBlocks(std::string text)
{
    std::erase(text, '\r');
    std::vector<Block> blocks;
    if (!text.empty())
        appendCut(blocks, {.spans = {{std::move(text)}}});
    return blocks;
}

} // namespace

Document::Document(std::string_view text, Format format)
    : m_format(format)
    , m_text(text)
{}

void Document::append(std::string_view text)
{
    m_text += text;
    m_needsUpdate |= !text.empty();
    m_isGrowing |= !text.empty();
}

void Document::setText(std::string_view text)
{
    if (text.starts_with(m_text))
        return append(text.substr(m_text.size()));
    m_text = text;
    m_tail = {};
    m_needsUpdate = true;
}

void Document::finish()
{
    if (std::exchange(m_isGrowing, false) && m_text.contains("]:")) {
        m_tail = {};
        m_needsUpdate = true;
    }
}

size_t Document::update()
{
    if (!std::exchange(m_needsUpdate, false))
        return m_blocks.size();
    const Block resumed = m_tail.resumption.block;
    auto first = m_blocks.begin() + ptrdiff_t(m_tail.block);
    std::vector<Block> tail = m_format == Markdown ? parseTail() : plainBlocks(m_text);
    // What came later may have changed the whole of the block, as a line of "=" makes a heading.
    if (resumed.continues && (tail.empty() || tail.front().kind != resumed.kind)) {
        m_tail = {};
        first = m_blocks.begin();
        tail = parseTail();
    }
    const auto [stale, fresh] = std::mismatch(first, m_blocks.end(), tail.begin(), tail.end());
    m_blocks.erase(stale, m_blocks.end());
    const size_t unchanged = m_blocks.size();
    std::move(fresh, tail.end(), std::back_inserter(m_blocks));
    return unchanged;
}

std::vector<Block> Document::parseTail()
{
    const std::string text = m_tail.opening + m_text.substr(m_tail.offset);
    Parsed parsed = parse(text, m_tail.resumption);

    const std::vector<size_t> starts = lineStarts(text);
    const auto startOf = [&](int line) { return starts[size_t(line - 1)]; };
    for (const Restart &restart : parsed.restarts | std::views::reverse) {
        if (size_t(restart.line) >= starts.size())
            continue;
        m_tail = {.offset = m_tail.offset + startOf(restart.line) - m_tail.opening.size(),
                  .block = m_tail.block + restart.block,
                  .resumption = {restart.number}};
        if (const int fence = restart.fenceLine) {
            m_tail.opening = text.substr(startOf(fence), startOf(fence + 1) - startOf(fence));
            m_tail.resumption.block = {.kind = Block::Code, .continues = true};
        } else if (restart.isInTable) {
            const std::vector<Column> &columns = parsed.blocks[restart.block].columns;
            m_tail.opening = standInHeader(columns.size());
            m_tail.resumption.block = {.kind = Block::Table, .columns = columns, .continues = true};
        }
        return std::move(parsed.blocks);
    }
    if (m_isGrowing && m_tail.opening.empty())
        restartInParagraph(text, parsed.blocks);
    return std::move(parsed.blocks);
}

/// A paragraph has no place where it is sure to be safe to start, so this tries one inside a word and keeps
/// it if the blocks come out the same. Emphasis that closes thousands of bytes after it opens can be missed.
void Document::restartInParagraph(std::string_view text, const std::vector<Block> &blocks)
{
    constexpr size_t longTail = 6 * Block::mostBytes;
    if (text.size() < longTail || blocks.empty() || blocks.back().kind != Block::Paragraph
        || !blocks.back().nesting.empty())
        return;
    const auto isLetter = [&](size_t at) { return std::isalpha(uchar(text[at])) || uchar(text[at]) >= 0x80; };
    const auto startsCharacter = [&](size_t at) { return (text[at] & 0xc0) != 0x80; };
    // The distance varies, so that a failure is not repeated on text that repeats.
    size_t cut = text.size() - Block::mostBytes - qHash(text.size()) % 256;
    while (cut > longTail / 2 && !(isLetter(cut - 1) && isLetter(cut) && startsCharacter(cut)))
        --cut;

    std::vector<Block> before = parse(text.substr(0, cut), m_tail.resumption).blocks;
    if (before.empty() || !before.back().continues)
        return;
    const Resumption resumption{.block = before.back()};
    const size_t kept = before.size() - 1;
    before.pop_back();
    std::ranges::move(parse(text.substr(cut), resumption).blocks, std::back_inserter(before));
    if (before == blocks)
        m_tail = {m_tail.offset + cut, m_tail.block + kept, resumption};
}

} // namespace graft::markdown
