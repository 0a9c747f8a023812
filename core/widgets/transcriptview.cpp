#include "transcriptview.h"

#include "announce.h"
#include "button.h"
#include "linesview.h"
#include "paint.h"
#include "transcript/accessible.h"
#include "transcript/actionstrip.h"
#include "transcript/arranger.h"
#include "transcript/finder.h"
#include "transcript/selection.h"

#include <QScrollBar>

namespace graft {
namespace {

constexpr std::chrono::milliseconds frameInterval(32);
constexpr std::chrono::milliseconds longestFrameInterval(250);

} // namespace

TranscriptView::TranscriptView(QWidget *parent)
    : QAbstractScrollArea(parent)
    , m_rows(std::make_unique<transcript::Rows>())
    , m_arranger(std::make_unique<transcript::Arranger>(*m_rows, viewport(), [this] { showFrame(); }))
    , m_selection(std::make_unique<transcript::Selection>(*m_rows))
    , m_finder(std::make_unique<transcript::Finder>(*m_rows))
    , m_strip(new transcript::ActionStrip(viewport()))
    , m_jumpButton(new Button(Tr::tr("Jump to latest"), Button::Normal, this))
{
    transcript::makeAccessible(this, *m_rows);
    setAccessibleName(Tr::tr("Conversation"));
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A bar that came and went would change the width, and with it every height.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    verticalScrollBar()->setSingleStep(32);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_Hover);

    m_jumpButton->setIcon(themeIcon("arrow-down"));
    m_jumpButton->hide();
    connect(m_jumpButton, &Button::clicked, this, &TranscriptView::jumpToEnd);

    m_frameTimer.setSingleShot(true);
    m_frameTimer.setInterval(frameInterval);
    m_frameTimer.callOnTimeout(this, &TranscriptView::showFrame);
    m_dragTimer.setInterval(frameInterval);
    m_dragTimer.callOnTimeout(this, &TranscriptView::dragSelection);
    m_copiedTimer.setSingleShot(true);
    m_copiedTimer.callOnTimeout(viewport(), qOverload<>(&QWidget::update));
    m_flash.setDuration(1200);
    m_flash.setKeyValues({{0, 0.7}, {0.5, 0.7}, {1, 0.0}});
    connect(&m_flash, &QVariantAnimation::valueChanged, viewport(), qOverload<>(&QWidget::update));
}

TranscriptView::~TranscriptView()
{
    // Hiding a card can send events here, which need the other members.
    m_rows->clear();
}

void TranscriptView::append(const std::string &id, TranscriptItem item)
{
    m_rows->put(id, std::move(item), nullptr);
    scheduleFrame();
}

void TranscriptView::insert(const std::string &id, TranscriptItem item, const std::string &before)
{
    m_rows->put(id, std::move(item), m_rows->find(before));
    scheduleFrame();
}

void TranscriptView::remove(const std::string &id)
{
    m_rows->remove(id);
    scheduleFrame();
}

void TranscriptView::clear()
{
    m_rows->clear();
    m_wasAtTop = m_wasAtBottom = false;
    m_strip->forget();
    m_arranger->follow();
    scheduleFrame();
}

bool TranscriptView::contains(const std::string &id) const
{
    return m_rows->find(id);
}

void TranscriptView::appendText(const std::string &id, std::string_view delta)
{
    editText(id, [&](markdown::Document &document) { document.append(delta); });
}

void TranscriptView::setText(const std::string &id, std::string_view text)
{
    editText(id, [&](markdown::Document &document) { document.setText(text); });
}

void TranscriptView::finish(const std::string &id)
{
    editText(id, &markdown::Document::finish);
}

void TranscriptView::editText(const std::string &id, const std::function<void(markdown::Document &)> &edit)
{
    if (transcript::Item *item = m_rows->find(id); item && item->kind != TranscriptItem::Widget) {
        edit(item->document);
        scheduleFrame();
    }
}

QWidget *TranscriptView::cardWidget(const std::string &id) const
{
    const transcript::Item *item = m_rows->find(id);
    return item ? item->rows.front()->widget : nullptr;
}

void TranscriptView::remakeCard(const std::string &id)
{
    if (const transcript::Item *item = m_rows->find(id)) {
        item->rows.front()->dropWidget();
        scheduleFrame();
    }
}

void TranscriptView::setActions(const std::string &id, TranscriptItem::Actions actions)
{
    if (transcript::Item *item = m_rows->find(id)) {
        item->actions = std::move(actions);
        m_strip->forget();
        scheduleFrame();
    }
}

void TranscriptView::announce(const std::string &id)
{
    if (transcript::Item *item = m_rows->find(id))
        graft::announce(this, transcript::itemText(*m_rows, *item));
}

void TranscriptView::setHighlight(const QString &text)
{
    m_finder->setText(text);
    showFrame();
}

int TranscriptView::matchCount(const std::string &id) const
{
    transcript::Item *item = m_rows->find(id);
    return item ? int(m_finder->matchesIn(*item).size()) : 0;
}

void TranscriptView::showMatch(const std::string &id, int index)
{
    transcript::Item *item = m_rows->find(id);
    if (!item)
        return;
    showFrame();
    const std::vector<transcript::Point> matches = m_finder->matchesIn(*item);
    const int last = int(matches.size()) - 1;
    index = std::max(0, std::min(index, last));
    m_finder->current =
        matches.empty() ? transcript::Point{item->rows.front().get(), -1} : matches[size_t(index)];
    m_arranger->reveal({m_finder->current.row, std::max(0, m_finder->current.offset)});
    showFrame();
    // A card's lines are the end of its text.
    if (const QWidget *card = cardWidget(id); auto *lines = card ? card->findChild<LinesView *>() : nullptr)
        lines->showMatch(lines->matchCount() - 1 - (last - index));
}

void TranscriptView::flash(const std::string &id)
{
    m_flashedId = id;
    m_flash.stop();
    m_flash.start();
}

void TranscriptView::scrollTo(const std::string &id)
{
    if (const transcript::Item *item = m_rows->find(id)) {
        m_arranger->scrollTo(*item->rows.front());
        showFrame();
    }
}

void TranscriptView::scrollToEnd()
{
    m_arranger->follow();
    showFrame();
}

void TranscriptView::holdPlace()
{
    m_arranger->scrollBy(0);
}

bool TranscriptView::isFollowing() const
{
    return m_arranger->isFollowing();
}

void TranscriptView::setHasMoreBelow(bool hasMore)
{
    m_arranger->setHasMoreBelow(hasMore);
    scheduleFrame();
}

std::string TranscriptView::topId() const
{
    const transcript::Row *row = m_arranger->topRow();
    return row ? row->item->id : "";
}

std::string TranscriptView::currentId() const
{
    const transcript::Row *row = m_selection->caret().row;
    return row ? row->item->id : "";
}

void TranscriptView::selectAll()
{
    m_selection->selectAll();
    showFrame();
}

QString TranscriptView::selectedText() const
{
    return m_selection->text();
}

QString TranscriptView::plainText() const
{
    return transcript::wholeText(*m_rows);
}

qint64 TranscriptView::layoutCount() const
{
    return m_arranger->layoutCount();
}

void TranscriptView::scheduleFrame()
{
    if (!m_frameTimer.isActive())
        m_frameTimer.start();
}

void TranscriptView::showFrame()
{
    m_frameTimer.stop();
    if (!isVisible() || std::exchange(m_isShowingFrame, true))
        return;
    const auto start = std::chrono::steady_clock::now();
    m_arranger->arrange();
    // One huge paragraph or table is parsed whole on every frame, so costly frames come less often.
    const auto cost = std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    m_frameTimer.setInterval(std::clamp(12 * cost, frameInterval, longestFrameInterval));
    QScrollBar *bar = verticalScrollBar();
    bar->setRange(0, m_arranger->scrollMaximum());
    bar->setPageStep(viewport()->height() * 9 / 10);
    bar->setValue(m_arranger->scrollValue());
    // One item alone is a document, which has no latest.
    m_jumpButton->setHidden(isFollowing() || m_rows->items().size() < 2);
    for (LinesView *lines : viewport()->findChildren<LinesView *>())
        lines->setHighlight(m_finder->text());
    showActions();
    viewport()->update();
    m_isShowingFrame = false;

    const bool isAtTop = m_arranger->showsFirstRow();
    if (!std::exchange(m_wasAtTop, isAtTop) && isAtTop)
        QMetaObject::invokeMethod(this, &TranscriptView::reachedTop, Qt::QueuedConnection);
    const bool isAtBottom = m_arranger->showsLastRow();
    if (!std::exchange(m_wasAtBottom, isAtBottom) && isAtBottom)
        QMetaObject::invokeMethod(this, &TranscriptView::reachedBottom, Qt::QueuedConnection);
}

void TranscriptView::showActions()
{
    const transcript::Row *row = m_showsCurrent ? m_selection->caret().row
                                 : m_hover      ? m_arranger->rowAt(m_hover->y())
                                                : nullptr;
    m_strip->showFor(row ? row->item : nullptr, columnRect());
}

QRect TranscriptView::columnRect() const
{
    return {m_arranger->columnLeft(), 0, m_arranger->columnWidth(), viewport()->height()};
}

bool TranscriptView::viewportEvent(QEvent *event)
{
    // This is how a card says that its size hint has changed.
    if (event->type() == QEvent::LayoutRequest)
        showFrame();
    // Unlike the mouse's own events, these also come while it is over a card.
    if (event->type() == QEvent::HoverMove || event->type() == QEvent::HoverLeave) {
        m_hover.reset();
        if (event->type() == QEvent::HoverMove)
            m_hover = static_cast<QHoverEvent *>(event)->position().toPoint();
        showActions();
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void TranscriptView::changeEvent(QEvent *event)
{
    QAbstractScrollArea::changeEvent(event);
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::FontChange) {
        m_strip->forget();
        m_arranger->dropLayouts();
        showFrame();
    }
}

void TranscriptView::showEvent(QShowEvent *)
{
    showFrame();
}

void TranscriptView::resizeEvent(QResizeEvent *)
{
    m_jumpButton->adjustSize();
    m_jumpButton->move((viewport()->width() - m_jumpButton->width()) / 2,
                       height() - m_jumpButton->height() - 12);
    showFrame();
}

void TranscriptView::scrollContentsBy(int, int dy)
{
    if (m_isShowingFrame)
        return;
    // The bar's values rest on estimates, so a short move goes by its distance, which is exact.
    const QScrollBar *bar = verticalScrollBar();
    if (bar->value() == bar->maximum())
        m_arranger->follow();
    else if (bar->value() > 0 && std::abs(dy) <= viewport()->height())
        m_arranger->scrollBy(-dy);
    else
        m_arranger->scrollTo(bar->value());
    showFrame();
}

void TranscriptView::paintEvent(QPaintEvent *event)
{
    QPainter painter(viewport());
    for (transcript::Row *row : m_rows->live) {
        if (row->y && event->rect().intersects({0, *row->y, width(), row->height + transcript::itemGap}))
            paintRow(painter, *row);
    }
}

void TranscriptView::paintRow(QPainter &painter, transcript::Row &row)
{
    painter.setTransform(QTransform::fromTranslate(m_arranger->columnLeft(), *row.y));
    const int width = m_arranger->columnWidth();
    if (row.item->id == m_flashedId && m_flash.state() == QAbstractAnimation::Running) {
        QColor tint = themeColor(Ink::Selection);
        tint.setAlphaF(m_flash.currentValue().toFloat());
        painter.fillRect(-10, transcript::itemGap / 2, width + 20, row.height, tint);
    }
    if (m_showsCurrent && hasFocus() && row.item->id == currentId())
        painter.fillRect(-12, transcript::itemGap / 2, 2, row.height, themeColor(Ink::Accent));

    const auto [from, to] = m_selection->rangeIn(row);
    if (row.widget) {
        const QRect halo = QRect(0, transcript::itemGap, width, row.widget->height()).adjusted(-3, -3, 3, 3);
        if (from == 0 && to > 0 && row.item->describe)
            paintBox(painter, halo, cardRadius + 3, Ink::Selection);
        if (m_finder->current.row == &row)
            paintBox(painter, halo, cardRadius + 3, {}, Ink::Warning);
    } else if (row.layout) {
        std::vector<transcript::Tint> tints{{from, to, themeColor(Ink::Selection)}};
        for (const int start : m_finder->matchesIn(row))
            tints.push_back({start, start + int(m_finder->text().size()),
                             matchColor(m_finder->current == transcript::Point{&row, start})});
        row.layout->paint(painter, tints, &row == m_copiedRow && m_copiedTimer.isActive());
    }
}

} // namespace graft
