#pragma once

#include "rows.h"

namespace graft::transcript {

/// Decides what the viewport shows. Its place is a row and an offset, so nothing moves on screen when
/// heights elsewhere change. It lays out and makes cards only around that place.
class Arranger
{
public:
    /// `requestFrame` asks for another arrange(), such as when a language's colours have loaded.
    Arranger(Rows &rows, QWidget *viewport, std::function<void()> requestFrame);

    /// Gives each row in and near the viewport its `y`, and its layout or widget.
    void arrange();
    void dropLayouts();

    /// These take effect at the next arrange().
    void scrollBy(int distance);
    void scrollTo(int value);
    void scrollTo(Row &row);
    /// Scrolls only if the character at the point is out of view.
    void reveal(Point point);
    void follow() { m_isFollowing = true; }
    void setHasMoreBelow(bool hasMore) { m_hasMoreBelow = hasMore; }
    /// Stays put even at the bottom, as while text is being selected.
    void setHeld(bool isHeld) { m_isHeld = isHeld; }

    bool isFollowing() const { return m_isFollowing; }
    bool showsFirstRow() const;
    bool showsLastRow() const;
    Row *topRow() const { return m_anchor.row; }
    int scrollValue() const;
    int scrollMaximum() const;
    int columnLeft() const { return (m_viewport->width() - m_width) / 2; }
    int columnWidth() const { return m_width; }
    qint64 layoutCount() const { return m_layoutCount; }

    /// The placed row nearest to a height in the viewport, or null.
    Row *rowAt(int y) const;

private:
    void relayOut();
    void keepEndOfShrunkCard();
    void anchorToEnd();
    void settleAnchor();
    int place();
    void evict();
    int measure(Row &row);
    int measureCard(Row &row);
    std::vector<Syntax::Run> colorsOf(Row &row);

    Rows &m_rows;
    QWidget *m_viewport;
    std::function<void()> m_requestFrame;
    Point m_anchor;
    int m_width = 0;
    QFont m_font;
    bool m_isFollowing = true;
    bool m_isHeld = false;
    bool m_hasMoreBelow = false;
    qint64 m_layoutCount = 0;
};

} // namespace graft::transcript
