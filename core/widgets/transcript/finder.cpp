#include "finder.h"

namespace graft::transcript {

Finder::Finder(Rows &rows)
    : m_rows(rows)
{
    rows.track(current);
}

void Finder::setText(const QString &text)
{
    if (std::exchange(m_text, text) != text)
        current = {};
}

std::vector<int> Finder::matchesIn(const Row &row) const
{
    if (m_text.isEmpty())
        return {};
    QString text = row.text();
    // A match may run over the cut in a long paragraph. It belongs to the row where it starts.
    if (const markdown::Block *block = row.block(); block && block->isContinued)
        text += textOf(block[1]).left(m_text.size() - 1);
    std::vector<int> starts;
    for (qsizetype at = 0; (at = text.indexOf(m_text, at, Qt::CaseInsensitive)) >= 0; at += m_text.size())
        starts.push_back(int(at));
    return starts;
}

std::vector<Point> Finder::matchesIn(Item &item) const
{
    m_rows.refresh(item);
    std::vector<Point> points;
    for (const auto &row : item.rows) {
        for (const int start : matchesIn(*row))
            points.push_back({row.get(), start});
    }
    return points;
}

} // namespace graft::transcript
