#include "lines.h"

#include "host/paths.h"
#include "host/textfile.h"

namespace graft {
namespace {

constexpr size_t maxLineBytes = 2000;
// Fits in the output of one command.
constexpr size_t continuationBytes = 20'000;
constexpr size_t maxExcerptBytes = 50 << 10;
constexpr size_t pieceBytes = 1 << 20;

// Numbers the wanted lines of a text that comes in pieces.
class LineNumberer
{
public:
    LineNumberer(int64_t first, int64_t limit)
        : m_first(first)
        , m_limit(limit)
    {}

    /// False once it has seen more than it can show.
    bool add(std::string_view piece)
    {
        while (!piece.empty()) {
            if (m_excerpt.lineCount == m_limit || m_excerpt.text.size() >= maxExcerptBytes) {
                m_excerpt.text += fill("[More follows. Continue with offset %1.]", m_number);
                return false;
            }
            const size_t end = std::min(piece.find('\n'), piece.size());
            if (m_number >= m_first && m_line.size() <= maxLineBytes)
                m_line += piece.substr(0, std::min(end, maxLineBytes + 1));
            m_lineBytes += end;
            if (end == piece.size())
                break;
            endLine();
            piece.remove_prefix(end + 1);
        }
        return true;
    }

    Excerpt finish()
    {
        if (m_lineBytes > 0)
            endLine();
        if (m_excerpt.text.empty())
            m_excerpt.text =
                m_number == 1 ? "[The file is empty.]" : fill("[The file ends at line %1.]", m_number - 1);
        return std::move(m_excerpt);
    }

private:
    void cutLine()
    {
        const std::string_view start = firstBytes(m_line, maxLineBytes);
        m_line = fill("%1 [cut; the line has %2 bytes. Continue with bash: sed -n %3p FILE | cut -b %4-%5]",
                      start, m_lineBytes, m_number, start.size() + 1, start.size() + continuationBytes);
    }

    void endLine()
    {
        if (m_number >= m_first) {
            if (m_lineBytes > maxLineBytes)
                cutLine();
            else if (m_line.ends_with('\r'))
                m_line.pop_back();
            m_excerpt.text.append(std::to_string(m_number)).append("\t").append(m_line).append("\n");
            ++m_excerpt.lineCount;
        }
        ++m_number;
        m_line.clear();
        m_lineBytes = 0;
    }

    int64_t m_first;
    int64_t m_limit;
    int64_t m_number = 1;
    std::string m_line;
    size_t m_lineBytes = 0;
    Excerpt m_excerpt;
};

} // namespace

Excerpt excerptOf(const OpenFile &file, int64_t first, int64_t limit, const Stop &stop)
{
    const bool isWhole = file.size <= maxEditableBytes;
    std::string bytes = readAt(file.descriptor, 0, isWhole ? maxEditableBytes : pieceBytes);
    const auto start = TextFile::decode(bytes);
    if (!start)
        return {fill("[%1 is a binary file of %2 bytes.]", file.shown, file.size)};

    LineNumberer numberer(first, limit);
    bool wantsMore = numberer.add(start->text);
    for (size_t offset = pieceBytes; !isWhole && wantsMore && offset < file.size; offset += pieceBytes) {
        throwIfStopped(stop);
        if (start->byteOrderMark.size() == 2)
            throw Error("Only the start of a UTF-16 file of this size can be read. Use iconv for the rest.");
        wantsMore = numberer.add(readAt(file.descriptor, offset, pieceBytes));
    }
    Excerpt excerpt = numberer.finish();
    if (isWhole)
        excerpt.version = versionOf(bytes);
    return excerpt;
}

Excerpt plainLinesOf(const OpenFile &file, int64_t first, int64_t limit)
{
    if (file.size > maxEditableBytes)
        throw Error("%1 is over the limit of %2 MiB for code. Filter it with grep or bash.", file.shown,
                    maxEditableBytes >> 20);
    const std::string bytes = readAt(file.descriptor, 0, maxEditableBytes);
    const auto decoded = TextFile::decode(bytes);
    if (!decoded)
        throw Error("%1 is a binary file.", file.shown);
    Excerpt excerpt{.version = versionOf(bytes)};
    std::string_view rest = decoded->text;
    for (int64_t number = 1; !rest.empty() && excerpt.lineCount < limit; ++number) {
        const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
        rest.remove_prefix(line.size());
        if (number < first)
            continue;
        excerpt.text += line;
        if (line.ends_with("\r\n"))
            excerpt.text.erase(excerpt.text.size() - 2, 1);
        ++excerpt.lineCount;
    }
    return excerpt;
}

} // namespace graft
