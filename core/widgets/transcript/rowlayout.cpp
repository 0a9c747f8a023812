#include "rowlayout.h"

#include "widgets/paint.h"

#include <QAbstractTextDocumentLayout>
#include <QTextBlock>
#include <QTextTable>

namespace graft::transcript {
namespace {

using markdown::Block;

constexpr int quoteIndent = 14;
constexpr int trackHeight = 12;

int codeHeader()
{
    return themeFont(Face::Small).pixelSize() + 18;
}

int listIndent()
{
    return themeFont(Face::Prose).pixelSize() * 2 - 2;
}

int gapAbove(const Block &block, const Block *above, bool isBubble)
{
    if (block.continues)
        return 0;
    if (!above)
        return isBubble ? 2 * itemGap : itemGap;
    if (block.kind == Block::Heading)
        return 18;
    return block.marker.empty() && above->kind != Block::Heading ? 10 : 4;
}

/// Between the block's box and its text.
QMargins paddingOf(const Block &block, bool isBubble)
{
    QMargins padding = isBubble                    ? QMargins(14, 7, 14, 9)
                       : block.kind == Block::Code ? QMargins(13, codeHeader() + 7, 13, 9)
                                                   : QMargins(0, 0, 0, block.kind == Block::Table ? 2 : 0);
    if (block.continues)
        padding.setTop(0);
    if (block.isContinued)
        padding.setBottom(0);
    return padding;
}

} // namespace

RowLayout::RowLayout(const Block &block, const Block *above, TranscriptItem::Kind kind,
                     const std::vector<Syntax::Run> &colors, int width)
    : m_block(block)
    , m_isBubble(kind == TranscriptItem::Bubble)
    , m_ink(kind == TranscriptItem::Reasoning || block.nesting.contains('>') ? Ink::Muted : Ink::Text)
    , m_indents{0}
{
    for (const char container : block.nesting)
        m_indents.push_back(m_indents.back() + (container == '>' ? quoteIndent : listIndent()));
    if (above)
        m_sharedNesting =
            size_t(std::ranges::mismatch(block.nesting, above->nesting).in1 - block.nesting.begin());

    const QMargins padding = paddingOf(block, m_isBubble);
    const int sides = padding.left() + padding.right();
    int boxWidth = m_isBubble ? width * 5 / 6 : width - m_indents.back();
    fillDocument(m_document, block, colors, m_ink, std::max(40, boxWidth - sides));
    if (m_isBubble && !block.continues && !block.isContinued) {
        boxWidth = qCeil(m_document.idealWidth()) + sides;
        m_document.setTextWidth(boxWidth - sides);
    }
    if (block.kind == Block::Table)
        m_overflow = std::max(0, int(m_document.size().width()) - boxWidth);
    const int textHeight = qCeil(m_document.size().height());
    m_box = {m_isBubble ? width - boxWidth : m_indents.back(), gapAbove(block, above, m_isBubble), boxWidth,
             padding.top() + textHeight + padding.bottom()};
    m_textOrigin = m_box.topLeft() + QPoint(padding.left(), padding.top());
    m_height =
        m_box.top() + m_box.height() + (m_isBubble && !block.isContinued ? 6 : 0) + scrollTrack().height();
}

void RowLayout::setShift(int shift)
{
    m_textOrigin.rx() -= shift - std::exchange(m_shift, shift);
}

QRect RowLayout::scrollTrack() const
{
    return m_overflow > 0 && !m_block.isContinued
               ? QRect(m_box.left(), m_box.bottom() + 1, m_box.width(), trackHeight)
               : QRect();
}

void RowLayout::paintScrollThumb(QPainter &painter) const
{
    const QRectF track = scrollTrack();
    const qreal scale = track.width() / (track.width() + m_overflow);
    if (!track.isNull())
        paintBox(painter, {track.left() + m_shift * scale, track.top() + 4, track.width() * scale, 6}, 3,
                 Ink::Line);
}

void RowLayout::paint(QPainter &painter, const std::vector<Tint> &tints, bool isJustCopied)
{
    paintNesting(painter);
    paintFrame(painter, isJustCopied);
    paintScrollThumb(painter);
    painter.save();
    if (m_overflow > 0)
        painter.setClipRect(m_box.adjusted(1, 0, -1, 0));
    painter.translate(m_textOrigin);
    paintInlineCode(painter);

    QAbstractTextDocumentLayout::PaintContext context;
    for (const Tint &tint : tints) {
        const int from = positionOf(tint.from);
        const int to = positionOf(tint.to);
        // One range a paragraph, since a range across cells would be drawn as a rectangle of them.
        for (QTextBlock line = m_document.findBlock(from);
             from < to && line.isValid() && line.position() < to; line = line.next()) {
            auto &[cursor, format] = context.selections.emplace_back(QTextCursor(line), QTextCharFormat());
            cursor.setPosition(std::max(from, line.position()));
            cursor.setPosition(std::min(to, line.position() + line.length() - 1), QTextCursor::KeepAnchor);
            format.setBackground(tint.color);
        }
    }
    m_document.documentLayout()->draw(&painter, context);
    painter.restore();
}

int RowLayout::positionOf(int offset) const
{
    const int first = firstPosition(m_block);
    return first + std::min(offset, m_document.characterCount() - 1 - 2 * first);
}

void RowLayout::paintNesting(QPainter &painter) const
{
    for (size_t level = 0; level < m_block.nesting.size(); ++level) {
        const int top = level < m_sharedNesting ? 0 : m_box.top();
        if (m_block.nesting[level] == '>')
            painter.fillRect(m_indents[level], top, 3, m_height - top, themeColor(Ink::Line));
    }
    const size_t level = m_block.nesting.rfind('-');
    if (m_block.marker.empty() || level == std::string::npos)
        return;
    const int right = m_indents[level + 1] - 6;
    const int baseline = m_box.top() + qRound(lineHeightOf(m_block) * 0.8);
    if (m_block.marker == "☐" || m_block.marker == "☑") {
        const int side = themeFont(Face::Prose).pixelSize() - 1;
        const QRect box(right - side - 2, baseline - side + 2, side, side);
        paintBox(painter, box, 3, {}, Ink::Muted);
        if (m_block.marker == "☑")
            themeIcon("check", Ink::Accent).paint(&painter, box.adjusted(1, 1, -1, -1));
        return;
    }
    const QString marker = qs(m_block.marker) + (m_block.marker == "•" ? " " : "");
    painter.setFont(themeFont(Face::Prose));
    painter.setPen(themeColor(Ink::Muted));
    painter.drawText(right - painter.fontMetrics().horizontalAdvance(marker), baseline, marker);
}

void RowLayout::paintFrame(QPainter &painter, bool isJustCopied) const
{
    const auto drawRule = [&](int y) {
        painter.fillRect(m_box.left(), y, m_box.width(), 1, themeColor(Ink::Line));
    };
    if (m_block.kind == Block::Rule)
        return drawRule(m_box.center().y());
    if (!m_isBubble && m_block.kind != Block::Code && m_block.kind != Block::Table)
        return;

    // The pieces of a long block join up, because the corners between them fall outside the clip.
    const QRect whole = m_box.adjusted(0, m_block.continues ? -2 * cardRadius : 0, 0,
                                       m_block.isContinued ? 2 * cardRadius : 0);
    painter.save();
    painter.setClipRect(m_box);
    if (m_isBubble) {
        paintBox(painter, whole, 12, Ink::Selected);
    } else {
        std::vector<int> rules;
        if (m_block.kind == Block::Table) {
            const QTextTable *table = QTextCursor(m_document.findBlock(1)).currentTable();
            for (int row = m_block.continues ? 0 : 1; row < table->rows(); ++row) {
                const QTextBlock cell = table->cellAt(row, 0).firstCursorPosition().block();
                const qreal top = m_document.documentLayout()->blockBoundingRect(cell).top();
                rules.push_back(m_box.top() + std::max(0, int(top) - cellPadding + 1));
            }
        } else if (!m_block.continues) {
            rules.push_back(m_box.top() + codeHeader());
        }
        if (!m_block.continues) {
            painter.setClipRect(QRect(m_box.topLeft(),
                                      QPoint(m_box.right(), rules.empty() ? m_box.bottom() : rules.front())));
            paintBox(painter, whole, cardRadius, Ink::Raised);
            painter.setClipRect(m_box);
        }
        std::ranges::for_each(rules, drawRule);
        paintBox(painter, whole, cardRadius, {}, Ink::Line);
    }
    if (const QRect button = copyButton(); !button.isNull()) {
        painter.setFont(themeFont(Face::Small));
        painter.setPen(themeColor(Ink::Muted));
        painter.drawText(QRect(m_textOrigin.x(), m_box.top() + 1, m_box.width() / 2, codeHeader()),
                         Qt::AlignVCenter | Qt::TextSingleLine, printable(qs(m_block.language)));
        (isJustCopied ? themeIcon("check", Ink::Accent) : themeIcon("copy"))
            .paint(&painter, button.adjusted(7, 8, -8, -7));
    }
    painter.restore();
}

void RowLayout::paintInlineCode(QPainter &painter) const
{
    const int size = themeFont(Face::Mono).pixelSize();
    int end = firstPosition(m_block);
    for (const markdown::Span &span : m_block.spans) {
        const int start = std::exchange(end, end + int(qs(span.text).size()));
        if (!(span.styles & markdown::Span::Code))
            continue;
        const QTextBlock paragraph = m_document.findBlock(start);
        const QPointF origin = m_document.documentLayout()->blockBoundingRect(paragraph).topLeft();
        for (int index = 0; index < paragraph.layout()->lineCount(); ++index) {
            const QTextLine line = paragraph.layout()->lineAt(index);
            const int from = std::max(start - paragraph.position(), line.textStart());
            const int to = std::min(end - paragraph.position(), line.textStart() + line.textLength());
            if (from >= to)
                continue;
            const qreal baseline = std::round(line.y() + line.ascent());
            const QRectF box(QPointF(line.cursorToX(from), baseline - size - 1),
                             QPointF(line.cursorToX(to), baseline + qRound(size / 3.0)));
            paintBox(painter, box.normalized().adjusted(-inlineCodePadding, 0, 0, 0).translated(origin), 4,
                     Ink::Selected);
        }
    }
}

int RowLayout::offsetAt(QPoint position) const
{
    const int end = int(textOf(m_block).size());
    const QPoint inText = position - m_textOrigin;
    if (inText.y() < 0)
        return 0;
    if (inText.y() >= m_document.size().height())
        return end;
    const QPoint inside(std::clamp(inText.x(), 1, std::max(1, int(m_document.size().width()) - 1)),
                        inText.y());
    return std::clamp(m_document.documentLayout()->hitTest(inside, Qt::FuzzyHit) - firstPosition(m_block), 0,
                      end);
}

QRect RowLayout::caretRect(int offset) const
{
    const int position = positionOf(offset);
    const QTextBlock paragraph = m_document.findBlock(position);
    const QPointF origin = m_document.documentLayout()->blockBoundingRect(paragraph).topLeft() + m_textOrigin;
    const QTextLine line = paragraph.layout()->lineForTextPosition(position - paragraph.position());
    if (!line.isValid())
        return m_box;
    return QRectF(line.cursorToX(position - paragraph.position()), line.y(), 1, line.height())
        .translated(origin)
        .toRect();
}

std::optional<int> RowLayout::offsetBeside(int offset, bool isBelow) const
{
    const QRect caret = caretRect(offset);
    const QPoint step(0, (isBelow ? 1 : -1) * lineHeightOf(m_block) / 2);
    for (QPoint at = caret.center() + step; m_box.top() <= at.y() && at.y() <= m_box.bottom(); at += step) {
        if (const int found = offsetAt(at);
            std::abs(caretRect(found).top() - caret.top()) > std::abs(step.y()))
            return found;
    }
    return {};
}

bool RowLayout::hasTextAt(QPoint position) const
{
    return m_box.contains(position) && QRectF(m_textOrigin, m_document.size()).contains(position);
}

QString RowLayout::linkAt(QPoint position) const
{
    return m_document.documentLayout()->anchorAt(position - m_textOrigin);
}

QRect RowLayout::copyButton() const
{
    if (m_block.kind != Block::Code || m_block.continues)
        return {};
    const int side = codeHeader();
    return {m_box.right() - side - 3, m_box.top(), side, side};
}

} // namespace graft::transcript
