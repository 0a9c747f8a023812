#pragma once

#include "blockdocument.h"
#include "widgets/transcriptview.h"

class QPainter;

namespace graft::transcript {

/// The space above an item's first row.
constexpr int itemGap = 8;

/// Characters to paint a colour behind. `to` may be past the end.
struct Tint
{
    int from;
    int to;
    QColor color;
};

/// One block laid out for one width and theme, with the gap above it. Positions count from the row's top
/// left.
class RowLayout
{
public:
    /// `above` is the block before it in the same item, if any.
    RowLayout(const markdown::Block &block, const markdown::Block *above, TranscriptItem::Kind kind,
              const std::vector<Syntax::Run> &colors, int width);

    int height() const { return m_height; }
    /// Without the gap above.
    QRect box() const { return m_box; }
    void paint(QPainter &painter, const std::vector<Tint> &tints, bool isJustCopied);

    /// How much wider than its box a table is, and how far it is scrolled sideways.
    int overflow() const { return m_overflow; }
    int shift() const { return m_shift; }
    void setShift(int shift);
    /// Under each wide table's last row; null elsewhere.
    QRect scrollTrack() const;

    int offsetAt(QPoint position) const;
    QRect caretRect(int offset) const;
    /// The offset in the line below or above; nothing if the row has no such line.
    std::optional<int> offsetBeside(int offset, bool isBelow) const;
    bool hasTextAt(QPoint position) const;
    /// Empty where there is none.
    QString linkAt(QPoint position) const;
    QRect copyButton() const;

private:
    int positionOf(int offset) const;
    void paintNesting(QPainter &painter) const;
    void paintFrame(QPainter &painter, bool isJustCopied) const;
    void paintScrollThumb(QPainter &painter) const;
    void paintInlineCode(QPainter &painter) const;

    markdown::Block m_block;
    QTextDocument m_document;
    bool m_isBubble;
    Ink m_ink;
    size_t m_sharedNesting = 0; ///< How many of its quotes and items the block above is in too.
    std::vector<int> m_indents; ///< Where each level of nesting starts, and last, where the block does.
    QRect m_box;
    QPoint m_textOrigin;
    int m_height;
    int m_overflow = 0;
    int m_shift = 0;
};

} // namespace graft::transcript
