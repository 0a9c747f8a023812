#include "diffview.h"

#include "client/printable.h"
#include "wordmarks.h"

#include <QEvent>
#include <QPainter>

namespace graft {
namespace {

constexpr int shownDiffLines = 20;
constexpr int fewestColumns = 20;
/// How many characters above a line colouring starts, when the lines between were never on screen.
constexpr int diffLookBack = 3000;

QString shownLine(std::string_view text)
{
    text.remove_suffix(text.ends_with('\r'));
    return revealed(qs(text)).replace('\n', QChar::ReplacementCharacter);
}

} // namespace

DiffView::DiffView(QWidget *parent)
    : LinesView(shownDiffLines, parent)
{}

void DiffView::setDiff(const std::string &fileName, const std::vector<Hunk> &hunks)
{
    setAccessibleName(qs(fill(Tr::tr("Changes to %1"), fileName)));
    m_syntax = Syntax::forFile(qs(fileName));
    m_lines.clear();
    m_rows.clear();
    m_highestNumber = 1;
    for (const Hunk &hunk : hunks) {
        if (!m_lines.empty())
            m_lines.push_back({.text = "…"});
        qint64 oldNumber = hunk.oldStart;
        qint64 newNumber = hunk.newStart;
        for (const std::string &text : hunk.lines) {
            const char sign = text.empty() ? ' ' : text.front();
            if (sign != ' ' && sign != '+' && sign != '-')
                m_lines.push_back({.text = shownLine(text)});
            else
                m_lines.push_back({sign, shownLine(text.substr(!text.empty())), sign == '+' ? 0 : oldNumber++,
                                   sign == '-' ? 0 : newNumber++});
        }
        m_highestNumber = std::max({m_highestNumber, oldNumber - 1, newNumber - 1});
    }
    pairChangedLines();
    m_columns = 0;
    wrap();
}

void DiffView::wrap()
{
    const int numberWidth = fontMetrics().horizontalAdvance(QString::number(m_highestNumber)) + 8;
    const int gutterWidth = 2 * numberWidth + 2 * fontMetrics().horizontalAdvance('+');
    const int columns = std::max(fewestColumns, columnsBeside(gutterWidth));
    const bool keepsGutter = std::exchange(m_numberWidth, numberWidth) == numberWidth && m_columns > 0;
    if (std::exchange(m_columns, columns) == columns && keepsGutter)
        return;

    std::vector<Row> rows;
    for (int line = 0; line < std::ssize(m_lines); ++line) {
        const QStringView text = m_lines[size_t(line)].text;
        int start = 0;
        for (int at = 0, used = 0; at < text.size(); ++at) {
            if ((used += columnsOf(text[at])) <= columns || text[at].isLowSurrogate())
                continue;
            const int afterSpace = int(text.sliced(start, at - start).lastIndexOf(' ')) + 1;
            const int length = afterSpace > (at - start) * 2 / 3 ? afterSpace : at - start;
            rows.push_back({line, start, length});
            start += length;
            at = start - 1;
            used = 0;
        }
        rows.push_back({line, start, int(text.size()) - start});
    }
    // Unless something moves, the selection stays.
    if (rows == m_rows && keepsGutter)
        return;
    const int top = m_rows.empty() ? 0 : m_rows[size_t(topLine())].line;
    m_rows = std::move(rows);
    linesReplaced(gutterWidth);
    setTopLine(int(std::ranges::lower_bound(m_rows, top, {}, &Row::line) - m_rows.begin()));
}

void DiffView::changeEvent(QEvent *event)
{
    LinesView::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        wrap();
}

void DiffView::resizeEvent(QResizeEvent *event)
{
    wrap();
    LinesView::resizeEvent(event);
}

void DiffView::pairChangedLines()
{
    const int count = int(m_lines.size());
    const auto signAt = [&](int line) { return line < count ? m_lines[size_t(line)].sign : '\0'; };
    for (int line = 0; line < count;) {
        const int firstRemoved = line;
        while (signAt(line) == '-')
            ++line;
        const int firstAdded = line;
        while (signAt(line) == '+')
            ++line;
        // Lines pair off in order, but one is passed over if its neighbour is the better match.
        const auto score = [&](int removed, int added) {
            return removed < firstAdded && added < line
                       ? likeness(m_lines[size_t(removed)].text, m_lines[size_t(added)].text)
                       : -1;
        };
        for (int removed = firstRemoved, added = firstAdded; removed < firstAdded && added < line;) {
            const int here = score(removed, added);
            const int withNextAdded = score(removed, added + 1), withNextRemoved = score(removed + 1, added);
            if (std::max(withNextAdded, withNextRemoved) > here) {
                ++(withNextAdded > withNextRemoved ? added : removed);
            } else {
                m_lines[size_t(removed)].counterpart = added;
                m_lines[size_t(added++)].counterpart = removed++;
            }
        }
        line += line == firstRemoved;
    }
}

QString DiffView::lineText(int row) const
{
    const auto [line, start, length] = m_rows[size_t(row)];
    return m_lines[size_t(line)].text.mid(start, length);
}

const Syntax::Line &DiffView::colored(int line)
{
    // A removed line follows on from the old file, and any other from the new one.
    const char otherSide = m_lines[size_t(line)].sign == '-' ? '+' : '-';
    std::vector<int> uncolored;
    Syntax::State state;
    qsizetype passed = 0;
    for (int above = line; above >= 0 && passed < diffLookBack && m_lines[size_t(above)].sign; --above) {
        const Line &candidate = m_lines[size_t(above)];
        passed += candidate.text.size() + 10;
        if (candidate.sign == otherSide)
            continue;
        if (candidate.colored) {
            state = candidate.colored->state;
            break;
        }
        uncolored.push_back(above);
    }
    for (; !uncolored.empty(); uncolored.pop_back()) {
        Line &next = m_lines[size_t(uncolored.back())];
        next.colored = m_syntax->color(next.text, state);
        state = next.colored->state;
    }
    return *m_lines[size_t(line)].colored;
}

LinesView::Formats DiffView::lineFormats(int index)
{
    const Row row = m_rows[size_t(index)];
    Line &entry = m_lines[size_t(row.line)];
    if (!entry.sign)
        return {inked(0, row.length, Ink::Muted)};
    Formats formats;
    const auto add = [&](int start, int length, Ink ink) {
        const int from = std::max(0, start - row.start),
                  to = std::min(row.length, start + length - row.start);
        if (from < to)
            formats.append(inked(from, to - from, ink));
        return from < to;
    };
    if (entry.colored || m_syntax->prepare(this, [this] { viewport()->update(); })) {
        for (const auto &[start, length, ink] : colored(row.line).runs)
            add(start, length, ink);
    }
    if (entry.counterpart < 0)
        return formats;
    const bool isAdded = entry.sign == '+';
    const auto [removed, added] = std::minmax(row.line, entry.counterpart);
    if (!entry.marks)
        entry.marks = changedWords(m_lines[size_t(removed)].text, m_lines[size_t(added)].text, isAdded);
    for (const auto &[start, length] : *entry.marks) {
        if (add(start, length, Ink::Text))
            formats.last().format.setBackground(themeColor(isAdded ? Ink::AddedWord : Ink::RemovedWord));
    }
    return formats;
}

void DiffView::paintBehind(QPainter &painter, int row, const QRect &rect)
{
    const Line &entry = m_lines[size_t(m_rows[size_t(row)].line)];
    if (entry.sign != ' ')
        painter.fillRect(rect, themeColor(entry.sign == '+'   ? Ink::AddedLine
                                          : entry.sign == '-' ? Ink::RemovedLine
                                                              : Ink::Raised));
    if (continuesLine(row))
        return;
    painter.setFont(font());
    painter.setPen(themeColor(Ink::Muted));
    QRect cell(4, rect.top(), m_numberWidth, rect.height());
    for (const qint64 number : {entry.oldNumber, entry.newNumber}) {
        if (number > 0)
            painter.drawText(cell, Qt::AlignRight | Qt::AlignVCenter, QString::number(number));
        cell.translate(m_numberWidth, 0);
    }
    painter.setPen(themeColor(Ink::Text));
    if (entry.sign)
        painter.drawText(
            QRect(cell.topLeft(), QSize(2 * fontMetrics().horizontalAdvance('+'), rect.height())),
            Qt::AlignRight | Qt::AlignVCenter, QChar(entry.sign));
}

} // namespace graft
