#include "selection.h"

#include "widgets/wordmarks.h"

#include <QTextBoundaryFinder>

namespace graft::transcript {
namespace {

/// The items of both points must be up to date.
QString textBetween(Rows &rows, Point from, Point to)
{
    QString text;
    for (Row *row = from.row; row; row = row == to.row ? nullptr : rows.next(*row)) {
        const markdown::Block *block = row->block();
        const int start = row == from.row ? from.offset : 0;
        const int end = row == to.row ? to.offset : pastTheEnd;
        if (start >= end || (block && block->kind == markdown::Block::Rule))
            continue;
        if (!block) {
            // A card is selected whole or not at all.
            if (const QString card = start == 0 ? row->text() : QString(); !card.isEmpty())
                text += (text.isEmpty() ? "" : "\n\n") + card;
            continue;
        }
        if (!text.isEmpty() && !block->continues)
            text += row->part > 0 && !block->marker.empty() ? "\n" : "\n\n";
        if (!block->marker.empty() && start == 0 && (from.row != to.row || end == pastTheEnd)) {
            const qsizetype depth = std::ranges::count(block->nesting, '-');
            text += QString(2 * std::max<qsizetype>(0, depth - 1), ' ') + qs(block->marker) + ' ';
        }
        text += textOf(*block).left(end).mid(start);
    }
    return text;
}

} // namespace

Selection::Selection(Rows &rows)
    : m_rows(rows)
{
    rows.track(m_start);
    rows.track(m_end);
}

void Selection::extend(Point point)
{
    if (m_start.row && point.row)
        m_end = point;
    else
        start(point);
}

void Selection::selectWord(Point point)
{
    start(point);
    if (!point.row || !point.row->block())
        return;
    std::tie(m_start.offset, m_end.offset) = wordAround(point.row->text(), point.offset);
}

void Selection::selectAll()
{
    m_start = {m_rows.first(), 0};
    m_end = {m_rows.last(), m_start.row ? pastTheEnd : 0};
}

std::pair<Point, Point> Selection::ordered() const
{
    const auto rank = [this](Point point) { return std::pair(m_rows.indexOf(*point.row), point.offset); };
    return rank(m_start) < rank(m_end) ? std::pair(m_start, m_end) : std::pair(m_end, m_start);
}

std::pair<int, int> Selection::rangeIn(Row &row) const
{
    if (isEmpty())
        return {};
    const auto [from, to] = ordered();
    const size_t index = m_rows.indexOf(row);
    if (index < m_rows.indexOf(*from.row) || index > m_rows.indexOf(*to.row))
        return {};
    return {&row == from.row ? from.offset : 0, &row == to.row ? to.offset : pastTheEnd};
}

QString Selection::text() const
{
    if (isEmpty())
        return {};
    // A refresh may move a point into the next item.
    for (const Point *point : {&m_start, &m_end}) {
        while (point->row->item->document.needsUpdate())
            m_rows.refresh(*point->row->item);
    }
    const auto [from, to] = ordered();
    return textBetween(m_rows, from, to);
}

QString wholeText(Rows &rows)
{
    return textBetween(rows, {rows.first(), 0}, {rows.last(), pastTheEnd});
}

QString itemText(Rows &rows, Item &item)
{
    rows.refresh(item);
    return textBetween(rows, {item.rows.front().get(), 0}, {item.rows.back().get(), pastTheEnd});
}

Point stepFrom(Rows &rows, Point point, bool isForward, bool isByWord)
{
    if (point.row->block()) {
        const QString text = point.row->text();
        QTextBoundaryFinder steps(isByWord ? QTextBoundaryFinder::Word : QTextBoundaryFinder::Grapheme, text);
        steps.setPosition(point.offset);
        if (const qsizetype next = isForward ? steps.toNextBoundary() : steps.toPreviousBoundary(); next >= 0)
            return {point.row, int(next)};
    } else if (isForward == (point.offset == 0)) {
        return {point.row, isForward ? pastTheEnd : 0};
    }
    Row *beside = isForward ? rows.next(*point.row) : rows.previous(*point.row);
    return beside ? Point{beside, isForward ? 0 : pastTheEnd} : point;
}

QString codeFrom(const Row &row)
{
    const markdown::Block *block = row.block();
    QString code = textOf(*block);
    while (block->isContinued)
        code += textOf(*++block);
    return code;
}

} // namespace graft::transcript
