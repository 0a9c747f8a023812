#pragma once

#include "rows.h"

namespace graft::transcript {

/// The text that is being looked for, in any case, and the one match that stands out.
class Finder
{
public:
    explicit Finder(Rows &rows);

    const QString &text() const { return m_text; }
    void setText(const QString &text);

    /// Where each match starts in the row's text.
    std::vector<int> matchesIn(const Row &row) const;
    /// It parses the item.
    std::vector<Point> matchesIn(Item &item) const;

    Point current;

private:
    Rows &m_rows;
    QString m_text;
};

} // namespace graft::transcript
