#include "sourceview.h"

#include "paint.h"

namespace graft {
namespace {

constexpr int longestRow = 1000;
/// How far above a row its colouring begins, after a jump.
constexpr int colorLookBack = 200;

} // namespace

SourceView::SourceView()
    : LinesView(1, nullptr)
{
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void SourceView::setSource(const QString &fileName, QString text, int64_t firstLine)
{
    setAccessibleName(Tr::tr("Text of %1").arg(fileName));
    m_text = std::move(text);
    m_firstLine = firstLine;
    m_syntax = Syntax::forFile(fileName);
    m_colored.clear();
    m_rows.clear();
    int line = 0;
    for (int start = 0; start < m_text.size(); ++start, ++line) {
        const qsizetype found = m_text.indexOf('\n', start);
        const int end = int(found < 0 ? m_text.size() : found);
        do {
            int length = std::min(end - start, longestRow);
            length += int(start + length < end && m_text[start + length].isLowSurrogate());
            m_rows.push_back({start, length, line});
            start += length;
        } while (start < end);
    }
    fitGutter();
}

void SourceView::setCode(const QString &language, QString text)
{
    setSource({}, std::move(text), 1);
    setAccessibleName(Tr::tr("Code"));
    m_syntax = Syntax::forLanguage(language);
}

void SourceView::fitGutter()
{
    const int64_t last = m_firstLine + (m_rows.empty() ? 0 : m_rows.back().line);
    m_numberWidth = fontMetrics().horizontalAdvance(QString::number(last)) + 20;
    linesReplaced(m_numberWidth + 6);
}

void SourceView::changeEvent(QEvent *event)
{
    LinesView::changeEvent(event);
    if (event->type() != QEvent::FontChange)
        return;
    const int top = topLine();
    fitGutter();
    setTopLine(top);
}

void SourceView::markLine(int64_t number)
{
    m_marked = number;
    if (number > 0)
        showLine(
            int(std::ranges::lower_bound(m_rows, number - m_firstLine, {}, &Row::line) - m_rows.begin()));
    viewport()->update();
}

QString SourceView::lineText(int row) const
{
    return printable(m_text.mid(m_rows[size_t(row)].start, m_rows[size_t(row)].length));
}

bool SourceView::continuesLine(int row) const
{
    return row > 0 && m_rows[size_t(row)].line == m_rows[size_t(row) - 1].line;
}

LinesView::Formats SourceView::lineFormats(int row)
{
    // Such rows are minified code, and a screen of them would take too long.
    const auto isPlain = [this](int one) {
        return continuesLine(one) || m_rows[size_t(one)].length >= longestRow;
    };
    if (!m_syntax || isPlain(row) || !m_syntax->prepare(this, [this] { viewport()->update(); }))
        return {};
    int next = row + 1;
    while (next > std::max(0, row - colorLookBack) && !m_colored.contains(next - 1))
        --next;
    for (; next <= row; ++next) {
        const auto above = m_colored.find(next - 1);
        m_colored[next] = m_syntax->color(isPlain(next) ? QString() : lineText(next),
                                          above == m_colored.end() ? Syntax::State() : above->second.state);
    }
    Formats formats;
    for (const auto &[start, length, ink] : m_colored[row].runs)
        formats.append(inked(start, length, ink));
    return formats;
}

void SourceView::paintBehind(QPainter &painter, int row, const QRect &rect)
{
    const int64_t number = m_firstLine + m_rows[size_t(row)].line;
    if (number == m_marked)
        painter.fillRect(rect, themeColor(Ink::Selected));
    painter.setFont(font());
    painter.setPen(themeColor(Ink::Muted));
    if (!continuesLine(row))
        painter.drawText(QRect(0, rect.top(), m_numberWidth, rect.height()),
                         Qt::AlignRight | Qt::AlignVCenter, QString::number(number));
}

} // namespace graft
