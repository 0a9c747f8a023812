#include "arranger.h"

#include "actionstrip.h"
#include "widgets/label.h"

#include <QApplication>

namespace graft::transcript {
namespace {

constexpr int sideMargin = 24;
constexpr int topMargin = 4;
constexpr int bottomMargin = 16;
/// Rows that keep their layout or card after they have left the viewport.
constexpr size_t spareRows = 32;
/// How many pieces above a piece of code its colouring starts, when those were never on screen.
constexpr size_t codeLookBack = 8;

QWidget *makeCard(const TranscriptItem::Factory &factory)
{
    try {
        QWidget *card = factory();
        return card ? card : new QWidget;
    } catch (const std::exception &error) {
        return new Label(qs(fill(Tr::tr("This card could not be shown: %1"), error.what())), Label::Failure);
    }
}

} // namespace

Arranger::Arranger(Rows &rows, QWidget *viewport, std::function<void()> requestFrame)
    : m_rows(rows)
    , m_viewport(viewport)
    , m_requestFrame(std::move(requestFrame))
{
    rows.track(m_anchor);
}

void Arranger::arrange()
{
    const int width = std::clamp(m_viewport->width() - 2 * sideMargin, 100, TranscriptView::columnWidth);
    const QFont font = themeFont(Face::Prose);
    const bool hasNewFont = std::exchange(m_font, font) != font;
    if (std::exchange(m_width, width) != width || hasNewFont)
        relayOut();
    keepEndOfShrunkCard();
    if (!m_anchor.row || (m_isFollowing && !m_isHeld))
        anchorToEnd();
    // Rows can grow as they are placed, which is no reason to stop following.
    const bool showsEnd = place() + bottomMargin <= m_viewport->height();
    m_isFollowing = showsEnd || (m_isFollowing && !m_isHeld);
    if (m_isFollowing) {
        anchorToEnd();
        place();
    }
    m_isFollowing &= !m_hasMoreBelow;
    evict();
}

/// Keeps the same share of the top row above the viewport, and so about the same words at its edge.
void Arranger::relayOut()
{
    const bool isInsideText = m_anchor.row && m_anchor.row->layout && m_anchor.offset > 0;
    dropLayouts();
    if (!isInsideText)
        return;
    const qreal share = qreal(m_anchor.offset) / m_anchor.row->height;
    m_anchor.offset = qRound(share * measure(*m_anchor.row));
}

/// When a tall card folds with only its end in view, that end stays where it is.
void Arranger::keepEndOfShrunkCard()
{
    if (!m_anchor.row || !m_anchor.row->widget)
        return;
    const int before = m_anchor.row->height;
    if (const int now = measure(*m_anchor.row); now <= m_anchor.offset && m_anchor.offset < before)
        m_anchor.offset -= before - now;
}

void Arranger::dropLayouts()
{
    for (Row *row : m_rows.live)
        row->layout.reset();
}

void Arranger::scrollBy(int distance)
{
    m_anchor.offset += distance;
    m_isFollowing = false;
}

void Arranger::scrollTo(int value)
{
    m_anchor = m_rows.pointAt(value - topMargin);
    m_isFollowing = false;
}

void Arranger::scrollTo(Row &row)
{
    m_anchor = {&row, 0};
    m_isFollowing = false;
}

void Arranger::reveal(Point point)
{
    Row &row = *point.row;
    measure(row);
    if (row.layout && row.layout->overflow() > 0) {
        const QRect box = row.layout->box();
        if (const int x = row.layout->caretRect(point.offset).x(); x < box.left() || x > box.right() - 40)
            row.firstPiece().shift = row.layout->shift() + x - box.center().x();
        measure(row);
    }
    const int room = m_viewport->height();
    const QRect spot =
        row.layout ? row.layout->caretRect(point.offset) : QRect(0, 0, 1, std::min(row.height, room * 2 / 3));
    if (row.y && *row.y + spot.top() >= 0 && *row.y + spot.bottom() < room)
        return;
    m_anchor = {&row, spot.top() - room / 3};
    m_isFollowing = false;
}

bool Arranger::showsLastRow() const
{
    const Row *last = m_rows.last();
    return last && last->y;
}

bool Arranger::showsFirstRow() const
{
    return m_anchor.row && m_rows.indexOf(*m_anchor.row) == 0;
}

int Arranger::scrollValue() const
{
    return m_anchor.row ? topMargin + m_rows.topOf(*m_anchor.row) + m_anchor.offset : 0;
}

int Arranger::scrollMaximum() const
{
    return std::max(0, topMargin + m_rows.totalHeight() + bottomMargin - m_viewport->height());
}

Row *Arranger::rowAt(int y) const
{
    Row *nearest = nullptr;
    for (Row *row : m_rows.live) {
        if (row->y && (!nearest || *row->y <= y))
            nearest = row;
    }
    return nearest;
}

void Arranger::anchorToEnd()
{
    Row *last = m_rows.last();
    m_anchor = {last, last ? measure(*last) + bottomMargin - m_viewport->height() : 0};
}

/// Moves the anchor to the row that the viewport's top edge crosses.
void Arranger::settleAnchor()
{
    auto &[row, offset] = m_anchor;
    while (row->item->document.needsUpdate())
        m_rows.refresh(*row->item);
    for (Row *above; offset < 0 && (above = m_rows.previous(*row)); row = above)
        offset += measure(*above);
    for (Row *below; offset >= measure(*row) && (below = m_rows.next(*row)); row = below)
        offset -= row->height;
    offset = std::max(offset, -topMargin);
}

/// Returns where the last row that it placed ends. The placed rows end up last in `live`, from the top down.
int Arranger::place()
{
    if (!m_anchor.row)
        return 0;
    settleAnchor();
    for (Row *row : m_rows.live)
        row->y.reset();
    int y = -m_anchor.offset;
    for (Row *row = m_anchor.row; row && y < m_viewport->height(); row = m_rows.next(*row)) {
        row->y = y;
        y += measure(*row);
    }
    return y;
}

void Arranger::evict()
{
    auto &live = m_rows.live;
    size_t unplaced =
        size_t(std::ranges::count(live, false, [](const Row *row) { return row->y.has_value(); }));
    for (Row *row : std::vector(live)) {
        QWidget *card = row->widget;
        if (!row->y && unplaced > spareRows && !(card && card->isAncestorOf(QApplication::focusWidget()))) {
            --unplaced;
            row->layout.reset();
            row->dropWidget();
            std::erase(live, row);
        } else if (card) {
            // Out of sight rather than hidden, which would take its focus away.
            card->move(columnLeft(), row->y ? *row->y + itemGap : -card->height());
        }
    }
}

int Arranger::measure(Row &row)
{
    std::erase(m_rows.live, &row);
    m_rows.live.push_back(&row);
    if (const markdown::Block *block = row.block(); block && !row.layout) {
        row.layout = std::make_unique<RowLayout>(*block, row.part > 0 ? block - 1 : nullptr, row.item->kind,
                                                 colorsOf(row), m_width);
        ++m_layoutCount;
    }
    if (row.layout && row.layout->overflow() > 0) {
        int &shift = row.firstPiece().shift;
        row.layout->setShift(shift = std::clamp(shift, 0, row.layout->overflow()));
    }
    const int height = row.item->kind == TranscriptItem::Widget ? measureCard(row)
                       : row.layout                             ? row.layout->height()
                                                                : 0;
    const bool hasActions = row.item->actions && row.part + 1 == row.item->rows.size();
    m_rows.setHeight(row, height + (hasActions ? ActionStrip::roomNeeded() : 0));
    return row.height;
}

int Arranger::measureCard(Row &row)
{
    if (!row.widget) {
        row.widget = makeCard(row.item->factory);
        row.widget->setParent(m_viewport);
        if (!row.widget->testAttribute(Qt::WA_SetCursor))
            row.widget->setCursor(Qt::ArrowCursor);
        row.widget->resize(m_width, 0);
        row.widget->show();
        ++m_layoutCount;
    }
    QWidget &card = *row.widget;
    card.resize(m_width, std::max(0, card.hasHeightForWidth() ? card.heightForWidth(m_width)
                                                              : card.sizeHint().height()));
    return card.height() > 0 ? itemGap + card.height() : 0;
}

std::vector<Syntax::Run> Arranger::colorsOf(Row &row)
{
    if (row.block()->language.empty())
        return {};
    const Syntax syntax = Syntax::forLanguage(qs(row.block()->language));
    const auto recolor = [this] {
        dropLayouts();
        m_requestFrame();
    };
    if (!syntax.prepare(m_viewport, recolor))
        return {};

    const auto &pieces = row.item->rows;
    size_t part = row.part;
    while (pieces[part]->block()->continues && !pieces[part - 1]->endState && row.part - part < codeLookBack)
        --part;
    Syntax::State state = pieces[part]->block()->continues
                              ? pieces[part - 1]->endState.value_or(Syntax::State())
                              : Syntax::State();
    std::vector<Syntax::Run> colors;
    for (; part <= row.part; ++part) {
        const QString code = textOf(*pieces[part]->block());
        colors.clear();
        for (int start = 0; start < code.size();) {
            const qsizetype newline = code.indexOf('\n', start);
            const QString text = code.mid(start, newline < 0 ? -1 : newline - start);
            Syntax::Line line = syntax.color(text, state);
            for (const Syntax::Run &run : line.runs)
                colors.push_back({start + run.start, run.length, run.ink});
            state = std::move(line.state);
            start += int(text.size()) + 1;
        }
        pieces[part]->endState = state;
    }
    return colors;
}

} // namespace graft::transcript
