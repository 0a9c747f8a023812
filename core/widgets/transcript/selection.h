#pragma once

#include "rows.h"

namespace graft::transcript {

/// Two points in the model, so it spans items and outlives the layouts that it was made on.
class Selection
{
public:
    explicit Selection(Rows &rows);

    void start(Point point) { m_start = m_end = point; }
    void extend(Point point);
    void selectWord(Point point);
    void selectAll();

    /// The end that moves.
    Point caret() const { return m_end; }
    bool isEmpty() const { return m_start == m_end; }
    /// The offsets that are selected in the row; the second may be past its end.
    std::pair<int, int> rangeIn(Row &row) const;
    QString text() const;

private:
    std::pair<Point, Point> ordered() const;

    Rows &m_rows;
    Point m_start;
    Point m_end;
};

/// The text of every row.
QString wholeText(Rows &rows);

QString itemText(Rows &rows, Item &item);

/// The point one character or word away, which may be in the next row.
Point stepFrom(Rows &rows, Point point, bool isForward, bool isByWord);

/// All of the code of which this row is the first piece.
QString codeFrom(const Row &row);

} // namespace graft::transcript
