#include "linesview.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace graft {
namespace {

/// Enough to keep a tinted line clear of a Card's corners.
constexpr int linesPadding = 6;
constexpr int linesMargin = 12;
constexpr int tabColumns = 4;

/// No fewer than it takes on screen, without laying it out.
int columnsOf(const QString &text)
{
    constexpr char16_t firstWide = 0x1100;
    int columns = 0;
    for (const QChar character : text)
        columns += character == '\t' ? tabColumns : character.unicode() >= firstWide ? 2 : 1;
    return columns;
}

} // namespace

QColor matchColor(bool isCurrent)
{
    QColor color = themeColor(Ink::Warning);
    color.setAlphaF(isCurrent ? 0.55F : 0.2F);
    return color;
}

LinesView::LinesView(int maximumLines, QWidget *parent)
    : QAbstractScrollArea(parent)
    , m_maximumLines(maximumLines)
{
    setFont(themeFont(Face::Mono));
    setFrameShape(NoFrame);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    viewport()->setAutoFillBackground(false);
    viewport()->setCursor(Qt::IBeamCursor);
}

QTextLayout::FormatRange LinesView::inked(int start, int length, Ink ink)
{
    QTextCharFormat format;
    format.setForeground(themeColor(ink));
    return {start, length, format};
}

void LinesView::setMaximumLines(int lines)
{
    m_maximumLines = lines;
    updateGeometry();
}

QString LinesView::selectedText() const
{
    const auto [from, to] = std::minmax(m_selectionStart, m_selectionEnd);
    QString selected;
    for (int line = from.first; line <= to.first && line < lineCount(); ++line) {
        const QString text = line == to.first ? lineText(line).left(to.second) : lineText(line);
        if (line > from.first && !continuesLine(line))
            selected += '\n';
        selected += line == from.first ? text.mid(from.second) : text;
    }
    return selected;
}

void LinesView::setHighlight(const QString &text)
{
    if (std::exchange(m_highlight, text) == text)
        return;
    m_match.reset();
    viewport()->update();
}

std::vector<int> LinesView::matchesIn(const QString &text) const
{
    std::vector<int> starts;
    for (qsizetype at = 0;
         !m_highlight.isEmpty() && (at = text.indexOf(m_highlight, at, Qt::CaseInsensitive)) >= 0;
         at += m_highlight.size())
        starts.push_back(int(at));
    return starts;
}

std::vector<LinesView::Place> LinesView::matches() const
{
    std::vector<Place> places;
    for (int line = 0; line < lineCount(); ++line) {
        for (const int start : matchesIn(lineText(line)))
            places.emplace_back(line, start);
    }
    return places;
}

void LinesView::showMatch(int index)
{
    const std::vector<Place> places = matches();
    m_match.reset();
    if (index >= 0 && index < std::ssize(places)) {
        m_match = places[size_t(index)];
        showLine(m_match->first);
        const int x =
            columnsOf(lineText(m_match->first).left(m_match->second)) * fontMetrics().horizontalAdvance('0');
        horizontalScrollBar()->setValue(x - viewport()->width() / 2);
    }
    viewport()->update();
}

void LinesView::showLine(int line)
{
    updateScrollBars();
    verticalScrollBar()->setValue(line * lineHeight() - viewport()->height() / 3);
}

QSize LinesView::sizeHint() const
{
    const int lines = std::min(lineCount(), m_maximumLines);
    const int bar = horizontalScrollBar()->maximum() > 0 ? horizontalScrollBar()->sizeHint().height() : 0;
    return {400, lines == 0 ? 0 : lines * lineHeight() + 2 * linesPadding + bar};
}

QSize LinesView::minimumSizeHint() const
{
    return sizeHint().boundedTo({0, 3 * lineHeight()});
}

void LinesView::linesReplaced(int gutterWidth)
{
    m_gutterWidth = gutterWidth;
    m_widestLine = 0;
    m_selectionStart = m_selectionEnd = {};
    verticalScrollBar()->setRange(0, 0);
    linesAppended(0, 0);
}

void LinesView::linesAppended(int dropped, int firstChanged)
{
    const qreal columnWidth = QFontMetricsF(font()).horizontalAdvance('0');
    for (int line = firstChanged; line < lineCount(); ++line)
        m_widestLine = std::max(m_widestLine, qCeil(columnsOf(lineText(line)) * columnWidth));
    for (Place *place : {&m_selectionStart, &m_selectionEnd})
        *place = place->first < dropped ? Place() : Place(place->first - dropped, place->second);
    if (QScrollBar *bar = verticalScrollBar(); bar->value() < bar->maximum())
        bar->setValue(bar->value() - dropped * lineHeight());
    updateScrollBars();
    if (firstChanged <= m_maximumLines)
        updateGeometry();
    viewport()->update();
}

void LinesView::updateScrollBars()
{
    const auto fit = [this](QScrollBar *bar, int contents, int page) {
        const bool wasAtEnd = bar->value() == bar->maximum();
        bar->setRange(0, std::max(0, contents - page));
        bar->setPageStep(page);
        bar->setSingleStep(lineHeight());
        return wasAtEnd;
    };
    const int height = sizeHint().height();
    fit(horizontalScrollBar(), m_gutterWidth + m_widestLine + 2 * linesMargin, viewport()->width());
    if (fit(verticalScrollBar(), lineCount() * lineHeight() + 2 * linesPadding, viewport()->height())
        && followsTail())
        verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
    if (height != sizeHint().height())
        updateGeometry();
}

int LinesView::lineHeight() const
{
    return fontMetrics().height() + 4;
}

int LinesView::textLeft() const
{
    return m_gutterWidth + linesMargin - horizontalScrollBar()->value();
}

void LinesView::layOut(QTextLayout &layout) const
{
    QTextOption option(Qt::AlignLeft | Qt::AlignAbsolute);
    option.setTextDirection(Qt::LeftToRight);
    option.setWrapMode(QTextOption::NoWrap);
    option.setTabStopDistance(tabColumns * QFontMetricsF(font()).horizontalAdvance('0'));
    layout.setTextOption(option);
    layout.setCacheEnabled(true);
    layout.beginLayout();
    layout.createLine();
    layout.endLayout();
}

LinesView::Place LinesView::placeAt(QPoint position) const
{
    const int y = position.y() + verticalScrollBar()->value() - linesPadding;
    if (y < 0 || lineCount() == 0)
        return {};
    const int line = std::min(y / lineHeight(), lineCount() - 1);
    QTextLayout layout(lineText(line), font());
    layOut(layout);
    return {line, layout.lineAt(0).xToCursor(position.x() - textLeft())};
}

void LinesView::paintEvent(QPaintEvent *event)
{
    QPainter painter(viewport());
    const int top = linesPadding - verticalScrollBar()->value();
    const int last = std::min(lineCount() - 1, (event->rect().bottom() - top) / lineHeight());
    const auto [from, to] = std::minmax(m_selectionStart, m_selectionEnd);
    for (int line = std::max(0, (event->rect().top() - top) / lineHeight()); line <= last; ++line) {
        const QRect rect(0, top + line * lineHeight(), viewport()->width(), lineHeight());
        painter.setClipRect(rect);
        paintBehind(painter, line, rect);

        QTextLayout layout(lineText(line), font());
        layout.setFormats(lineFormats(line));
        layOut(layout);
        Formats selection;
        if (from.first <= line && line <= to.first) {
            const int start = line == from.first ? from.second : 0;
            const int end = line == to.first ? to.second : int(layout.text().size());
            selection.append({start, end - start, {}});
            selection.last().format.setBackground(themeColor(Ink::Selection));
        }
        for (const int start : matchesIn(layout.text())) {
            selection.append({start, int(m_highlight.size()), {}});
            selection.last().format.setBackground(matchColor(m_match == Place(line, start)));
        }
        painter.setClipRect(rect.adjusted(m_gutterWidth, 0, 0, 0));
        painter.setPen(themeColor(Ink::Text));
        const qreal baseline = rect.top() + 2 + fontMetrics().ascent();
        layout.draw(&painter, QPointF(textLeft(), baseline - layout.lineAt(0).ascent()), selection);
    }
}

void LinesView::resizeEvent(QResizeEvent *)
{
    updateScrollBars();
}

void LinesView::keyPressEvent(QKeyEvent *event)
{
    if (event == QKeySequence::Copy && m_selectionStart != m_selectionEnd) {
        QApplication::clipboard()->setText(selectedText());
    } else if (event == QKeySequence::SelectAll) {
        m_selectionStart = {};
        m_selectionEnd = {lineCount(), 0};
        viewport()->update();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void LinesView::mousePressEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton)
        return;
    m_selectionStart = m_selectionEnd = placeAt(event->pos());
    viewport()->update();
}

void LinesView::mouseMoveEvent(QMouseEvent *event)
{
    if (!(event->buttons() & Qt::LeftButton))
        return;
    const int y = event->pos().y();
    verticalScrollBar()->setValue(verticalScrollBar()->value() + y - std::clamp(y, 0, viewport()->height()));
    m_selectionEnd = placeAt(event->pos());
    viewport()->update();
}

} // namespace graft
