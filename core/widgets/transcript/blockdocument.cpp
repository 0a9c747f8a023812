#include "blockdocument.h"

#include "client/markdown/filelink.h"
#include "widgets/paint.h"

#include <QTextCursor>
#include <QTextTable>
#include <QUrl>

namespace graft::transcript {
namespace {

using markdown::Block;
using markdown::Span;

QFont fontOf(const Block &block)
{
    QFont font = themeFont(block.kind == Block::Code    ? Face::Mono
                           : block.kind == Block::Table ? Face::Body
                                                        : Face::Prose);
    if (block.kind == Block::Heading) {
        font.setPixelSize(font.pixelSize()
                          + (block.level == 1   ? 6
                             : block.level == 2 ? 3
                             : block.level == 3 ? 1
                                                : 0));
        font.setWeight(QFont::DemiBold);
    }
    return font;
}

QTextCharFormat formatOf(const Span &span, QTextCharFormat format)
{
    if (span.styles & Span::Code)
        format.setFont(themeFont(Face::Mono), QTextCharFormat::FontPropertiesSpecifiedOnly);
    if (span.styles & Span::Bold)
        format.setFontWeight(QFont::DemiBold);
    if (span.styles & Span::Italic)
        format.setFontItalic(true);
    if (span.styles & Span::Struck)
        format.setFontStrikeOut(true);
    if (const QString link = linkOf(span); !link.isEmpty()) {
        format.setAnchor(true);
        format.setAnchorHref(link);
        format.setForeground(themeColor(Ink::Accent));
        format.setFontUnderline(!(span.styles & Span::Code));
    }
    return format;
}

void insertSpan(QTextCursor &cursor, const Span &span, std::string_view text, const QTextCharFormat &plain)
{
    // Inline code gets room for its box without gaining characters, which would shift offsets.
    const auto padLastCharacter = [&] {
        if (!(span.styles & Span::Code) || text.empty() || cursor.atBlockStart())
            return;
        QTextCharFormat spaced;
        spaced.setFontLetterSpacingType(QFont::AbsoluteSpacing);
        spaced.setFontLetterSpacing(inlineCodePadding);
        // Only ASCII is sure not to be part of a larger glyph.
        QTextCursor last = cursor;
        last.setPosition(cursor.position() - 1, QTextCursor::KeepAnchor);
        if (last.selectedText().front().unicode() < 0x80)
            last.mergeCharFormat(spaced);
    };
    padLastCharacter();
    cursor.insertText(printable(qs(text)), formatOf(span, plain));
    padLastCharacter();
}

/// Narrow columns get what they need and wide ones share the rest. Rather than squeeze them past reading, the
/// table grows wider than its room.
QList<QTextLength> columnWidths(const std::vector<markdown::Column> &columns, qreal byteWidth, qreal room)
{
    const qreal narrowest = 12 * byteWidth + 2 * cellSidePadding;
    std::multimap<qreal, qsizetype> needs;
    for (const markdown::Column &column : columns)
        needs.emplace((column.width + 1) * byteWidth + 2 * cellSidePadding, needs.size());
    std::vector<qreal> widths(columns.size());
    for (size_t left = columns.size(); const auto &[need, column] : needs)
        room -= widths[size_t(column)] = std::min(need, std::max(narrowest, room / qreal(left--)));
    room = std::max(0.0, room);
    QList<QTextLength> lengths;
    for (const qreal width : widths)
        lengths.emplace_back(QTextLength::FixedLength, std::floor(width + room / qreal(widths.size())));
    return lengths;
}

void fillTable(QTextCursor &cursor, const Block &block, const QTextCharFormat &plain, int width)
{
    const int columns = int(block.columns.size());
    QTextTableFormat grid;
    grid.setBorder(0);
    grid.setCellSpacing(0);
    grid.setCellPadding(cellPadding);
    grid.setColumnWidthConstraints(columnWidths(block.columns, 0.6 * fontOf(block).pixelSize(), width));
    QTextBlockFormat line = cursor.blockFormat();
    line.setLeftMargin(cellSidePadding - cellPadding);
    line.setRightMargin(cellSidePadding - cellPadding);
    cursor.insertTable(int(std::ranges::count(block.text(), '\n')), columns, grid);

    int cell = 0;
    QTextCharFormat header = plain;
    header.setFontWeight(QFont::Medium);
    for (const Span &span : block.spans) {
        for (std::string_view rest = span.text; !rest.empty();) {
            const size_t end = rest.find_first_of("\t\n");
            const bool isHeader = cell < columns && !block.continues;
            insertSpan(cursor, span, rest.substr(0, end), isHeader ? header : plain);
            if (end == rest.npos)
                break;
            const char alignment = block.columns[size_t(cell++ % columns)].alignment;
            line.setAlignment(alignment == 'r'   ? Qt::AlignRight
                              : alignment == 'c' ? Qt::AlignHCenter
                                                 : Qt::AlignLeft);
            cursor.setBlockFormat(line);
            cursor.setPosition(cursor.position() + 1);
            rest.remove_prefix(end + 1);
        }
    }
}

void fillCode(QTextCursor &cursor, const QString &code, const std::vector<Syntax::Run> &colors,
              const QTextCharFormat &plain)
{
    QTextCharFormat colored;
    int done = 0;
    for (const auto &[start, length, ink] : colors) {
        colored.setForeground(themeColor(ink));
        cursor.insertText(code.mid(done, start - done), plain);
        cursor.insertText(code.mid(start, length), colored);
        done = start + length;
    }
    cursor.insertText(code.mid(done), plain);
}

} // namespace

QString textOf(const Block &block)
{
    QString text;
    for (const Span &span : block.spans)
        text += qs(span.text);
    if (!block.isContinued && text.endsWith('\n'))
        text.chop(1);
    return text;
}

int firstPosition(const Block &block)
{
    return block.kind == Block::Table ? 1 : 0;
}

int lineHeightOf(const Block &block)
{
    return qRound(fontOf(block).pixelSize() * 1.55);
}

void fillDocument(QTextDocument &document, const Block &block, const std::vector<Syntax::Run> &colors,
                  Ink ink, int width)
{
    document.setUndoRedoEnabled(false);
    document.setDocumentMargin(0);
    document.setDefaultFont(fontOf(block));
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setTabStopDistance(4 * 0.6 * fontOf(block).pixelSize());
    if (block.kind == Block::Code)
        option.setTextDirection(Qt::LeftToRight);
    document.setDefaultTextOption(option);

    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    QTextBlockFormat line;
    line.setLineHeight(lineHeightOf(block), QTextBlockFormat::FixedHeight);
    if (block.spans.size() == 1 && block.spans.front().styles & Span::Displayed)
        line.setAlignment(Qt::AlignHCenter);
    cursor.setBlockFormat(line);
    QTextCharFormat plain;
    plain.setForeground(themeColor(ink));
    if (block.kind == Block::Table) {
        fillTable(cursor, block, plain, width);
    } else {
        if (block.kind == Block::Code) {
            fillCode(cursor, printable(qs(block.text())), colors, plain);
        } else {
            for (const Span &span : block.spans)
                insertSpan(cursor, span, span.text, plain);
        }
        if (cursor.atBlockStart())
            cursor.deletePreviousChar();
    }
    cursor.endEditBlock();
    document.setTextWidth(width);
}

bool isOutsideLink(const QString &link)
{
    const QUrl url(link);
    return url.isValid() && (url.scheme() == "https" || url.scheme() == "http" || url.scheme() == "mailto");
}

QString linkOf(const Span &span)
{
    if (span.link.empty())
        return span.styles & Span::Code && markdown::looksLikeFile(span.text) ? qs(span.text) : QString();
    return isOutsideLink(qs(span.link)) || markdown::linkedFile(span.link) ? qs(span.link) : QString();
}

} // namespace graft::transcript
