#include "linesview.h"

#include "wordmarks.h"

#include <QAccessibleWidget>
#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>

namespace graft {
namespace {

/// Enough to keep a tinted line clear of a Card's corners.
constexpr int linesPadding = 6;
constexpr int linesMargin = 12;
constexpr int tabColumns = 4;

class AccessibleLines final : public QAccessibleWidget
{
public:
    explicit AccessibleLines(QWidget *view)
        : QAccessibleWidget(view, QAccessible::StaticText)
    {}

    QString text(QAccessible::Text kind) const override
    {
        const auto *view = qobject_cast<LinesView *>(object());
        return view && kind == QAccessible::Description ? view->text() : QAccessibleWidget::text(kind);
    }
};

QAccessibleInterface *accessibleLines(const QString &, QObject *object)
{
    auto *view = qobject_cast<LinesView *>(object);
    return view ? new AccessibleLines(view) : nullptr;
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
    QAccessible::installFactory(accessibleLines);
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
    if (std::exchange(m_maximumLines, lines) != lines)
        updateGeometry();
}

QString LinesView::selectedText() const
{
    return textBetween(std::min(m_selectionStart, m_selectionEnd),
                       std::max(m_selectionStart, m_selectionEnd));
}

QString LinesView::text() const
{
    return textBetween({}, {lineCount(), 0});
}

QString LinesView::textBetween(Place from, Place to) const
{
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
        const int x = qRound(m_match->second * columnWidth());
        const int end =
            x + qRound(qreal(m_highlight.size()) * columnWidth()) + m_gutterWidth + 2 * linesMargin;
        horizontalScrollBar()->setValue(end <= viewport()->width() ? 0 : x - viewport()->width() / 2);
    }
    viewport()->update();
}

void LinesView::showLine(int line)
{
    updateScrollBars();
    verticalScrollBar()->setValue(line * lineHeight() - viewport()->height() / 3);
}

int LinesView::topLine() const
{
    return std::min(verticalScrollBar()->value() / verticalScrollBar()->singleStep(), lineCount() - 1);
}

void LinesView::setTopLine(int line)
{
    verticalScrollBar()->setValue(line * lineHeight());
}

int LinesView::columnsOf(QChar character)
{
    constexpr char16_t firstWide = 0x1100;
    return character == '\t' ? tabColumns : character.unicode() >= firstWide ? 2 : 1;
}

int LinesView::columnsBeside(int gutterWidth) const
{
    const int room = width() - gutterWidth - 2 * linesMargin - verticalScrollBar()->sizeHint().width();
    return int(room / columnWidth());
}

qreal LinesView::columnWidth() const
{
    return QFontMetricsF(font()).horizontalAdvance('0');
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

void LinesView::keepingPlace(const std::function<void()> &replace)
{
    const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
    const auto selection = std::pair(m_selectionStart, m_selectionEnd);
    replace();
    horizontalScrollBar()->setValue(scrolled.x());
    verticalScrollBar()->setValue(scrolled.y());
    const auto isThere = [this](Place place) {
        return place.first < lineCount() && place.second <= lineText(place.first).size();
    };
    if (isThere(selection.first) && isThere(selection.second))
        std::tie(m_selectionStart, m_selectionEnd) = selection;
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
    for (int line = firstChanged; line < lineCount(); ++line) {
        const QString text = lineText(line);
        m_widestLine = std::max(m_widestLine,
                                std::transform_reduce(text.begin(), text.end(), 0, std::plus(), columnsOf));
    }
    for (Place *place : {&m_selectionStart, &m_selectionEnd})
        *place = place->first < dropped ? Place() : Place(place->first - dropped, place->second);
    if (QScrollBar *bar = verticalScrollBar(); bar->value() < bar->maximum())
        bar->setValue(bar->value() - dropped * lineHeight());
    updateScrollBars();
    if (firstChanged <= m_maximumLines)
        updateGeometry();
    viewport()->update();
    Q_EMIT linesChanged();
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
    fit(horizontalScrollBar(), m_gutterWidth + qCeil(m_widestLine * columnWidth()) + 2 * linesMargin,
        viewport()->width());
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
    option.setTabStopDistance(tabColumns * columnWidth());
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

void LinesView::changeEvent(QEvent *event)
{
    QAbstractScrollArea::changeEvent(event);
    // The constructor's own change of font comes before there are any lines to ask for.
    if (event->type() != QEvent::FontChange || !testAttribute(Qt::WA_WState_Polished))
        return;
    const int top = topLine();
    const bool isAtEnd = verticalScrollBar()->value() == verticalScrollBar()->maximum();
    updateScrollBars();
    if (!isAtEnd)
        setTopLine(top);
}

void LinesView::paintEvent(QPaintEvent *event)
{
    QPainter painter(viewport());
    const int top = linesPadding - verticalScrollBar()->value();
    const int last = std::min(lineCount() - 1, (event->rect().bottom() - top) / lineHeight());
    const auto [from, to] = std::minmax(m_selectionStart, m_selectionEnd);
    for (int line = std::max(0, (event->rect().top() - top) / lineHeight()); line <= last; ++line) {
        const QRect rect(0, top + line * lineHeight(), viewport()->width(), lineHeight());
        // With no bar to scroll by, a part of a line would only look broken.
        if (verticalScrollBarPolicy() == Qt::ScrollBarAlwaysOff && !viewport()->rect().contains(rect))
            continue;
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
    } else if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End) {
        setTopLine(event->key() == Qt::Key_Home ? 0 : lineCount());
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

void LinesView::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (lineCount() == 0)
        return;
    const auto [line, column] = placeAt(event->pos());
    const auto [start, end] = wordAround(lineText(line), column);
    m_selectionStart = {line, start};
    m_selectionEnd = {line, end};
    viewport()->update();
}

void LinesView::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(Tr::tr("Copy"), this, [this] { QApplication::clipboard()->setText(selectedText()); })
        ->setDisabled(m_selectionStart == m_selectionEnd);
    menu->addAction(Tr::tr("Copy all"), this, [this] { QApplication::clipboard()->setText(text()); });
    menu->popup(event->globalPos());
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
